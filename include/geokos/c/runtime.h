#pragma once

// NOLINTBEGIN(modernize-*,readability-identifier-naming): this is C.
#include <stdbool.h>
#include <stdint.h>

#include <geokos/c/status.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The space in which a mesh is stored and its queries run. Every array of a call must be in it too.
enum {
  GEOKOS_HOST = 0,
  GEOKOS_DEVICE = 1,
};

/// Initializes Kokkos if necessary. Calls may nest, each with a matching `geokos_finalize`.
int geokos_initialize(void);

/// The last matching call finalizes Kokkos, if `geokos_initialize` initialized it. That frees every handle,
/// and Kokkos cannot restart.
int geokos_finalize(void);

/// Whether `GEOKOS_DEVICE` can be used. This and the next may be called before `geokos_initialize`.
bool geokos_runs_on_device(void);

/// `GEOKOS_NO_DEVICE` unless `geokos_runs_on_device()`.
int geokos_require_device(void);

/// Reports the memory that geokos has allocated in `space`: a table by label, the total and its peak. Any
/// output may be null. `table` is valid until this thread's next report.
int geokos_memory_report(int space, char const** table, int64_t* bytes, int64_t* peak_bytes);

/// Makes any allocation fail that would raise the total above `bytes`. `INT64_MAX` removes the limit.
int geokos_limit_memory(int space, int64_t bytes);

/// Scratch memory that queries reuse, so that a repeated call allocates nothing. Use one per thread and
/// stream. Like every handle, it is a copyable integer that is validated at each use.
typedef struct {
  int64_t id;
} geokos_workspace;

int geokos_workspace_create(geokos_workspace* workspace);
int geokos_workspace_destroy(geokos_workspace workspace);

/// The optional arguments of a call. A zero member, or a null pointer to the struct, selects the default.
typedef struct {
  /// For distances and closest points: the magnitude of a distance is clamped to this value.
  double max_distance;
  geokos_workspace workspace;
  /// A `cudaStream_t` or `hipStream_t`. The work is enqueued in stream order, and the call may return before
  /// it completes. Without a stream, the call blocks.
  void* stream;
  /// For point location: whether `cell_ids` has, on input, a cell near each point or none.
  bool use_hints;
} geokos_options;

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*,readability-identifier-naming)
