#pragma once

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C.
#ifdef __cplusplus
extern "C" {
#endif

/// Status codes. A function that fails has written no output. The errors are those of `geokos::Errc`.
enum {
  GEOKOS_SUCCESS = 0,
  GEOKOS_WRONG_EXTENT = 1,
  GEOKOS_INDEX_OUT_OF_RANGE = 2,
  GEOKOS_NON_FINITE_VERTEX = 3,
  GEOKOS_INVALID_ARGUMENT = 4,
  GEOKOS_TOO_LARGE = 5,
  GEOKOS_NOT_ORIENTABLE = 6,
  GEOKOS_NON_MANIFOLD = 7,
  GEOKOS_UNSAFE_ARITHMETIC = 8,
  GEOKOS_FILE_ACCESS = 9,
  GEOKOS_FILE_FORMAT = 10,
  GEOKOS_OUT_OF_MEMORY = 11,
  GEOKOS_NO_DEVICE = 12,
  GEOKOS_NOT_RUNNING = 13,
  GEOKOS_INVALID_HANDLE = 14,
  GEOKOS_FREED_HANDLE = 15,
  GEOKOS_STRIDED_ARRAY = 16,
  GEOKOS_WRONG_MEMORY = 17,
  GEOKOS_WRONG_DEVICE = 18,
  GEOKOS_BACKEND_FAILURE = 19,
};

/// The fixed message of a status code.
char const* geokos_status_message(int status);

/// The message of this thread's last error, which names the argument and the cause. The next error overwrites
/// it.
char const* geokos_last_error(void);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
