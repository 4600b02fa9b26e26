#pragma once

/// Marks a C function that kernels may call.
#if defined(__CUDACC__) || defined(__HIPCC__)
#define GEOKOS_ENTRY_POINT __attribute__((host)) __attribute__((device))
#elif defined(_OPENACC)
#define GEOKOS_ENTRY_POINT _Pragma("acc routine seq")
#else
#define GEOKOS_ENTRY_POINT
#endif
