#pragma once

#include <geokos/core/spaces.hpp>

// The backend-specific choices. They affect only speed, except that `sum_*` fix the order of a sum.

namespace geokos::impl {

/// Bound by cache misses and branch mispredictions.
struct CpuTuning {
  static constexpr bool prefetches = true;
  static constexpr bool exits_early = false;       ///< whether to skip work at the cost of a misprediction
  static constexpr bool culls_stack = false;       ///< after a nearest-first traversal gets its first bound
  static constexpr bool caches_candidate = false;  ///< whether the newest candidate stays in registers
  static constexpr bool batches_accepted = false;  ///< whether a leaf's certain neighbors are emitted first
  static constexpr int triangles_per_step = 1;     ///< of a nearest-triangle search, loaded together
  static constexpr int leaf_batch_size = 1;        ///< leaves that a box query lists before it visits them
  static constexpr int csr_store_width = 1;        ///< indices in one store
  static constexpr int row_sort_width = 8;         ///< indices in one load of the CSR row sort
  static constexpr int min_sorted_query_count = 128;
  static constexpr bool sorts_rays = true;
  static constexpr bool loads_before_swap = true;  ///< whether a hash table probe avoids the atomic if it can
  static constexpr bool cancels_edges = true;      ///< in a cache for each thread, ahead of the hash table
  static constexpr bool batches_roots = true;      ///< whether element-wise square roots use SIMD
  static constexpr int sum_stride = 1, sum_group_size = 128;

  /// Whether queries are dense enough to share most of a traversal, so that packets gain.
  static bool are_queries_dense(Index query_count, int triangle_count) {
    return static_cast<double>(query_count) * static_cast<double>(query_count) >= 3.0 * triangle_count;
  }

  static Index get_weld_capacity(Index vertex_count) { return vertex_count + vertex_count / 4; }

  /// The candidate pairs of cells that are clipped together. They stay in the threads' caches.
  static Index get_pair_chunk_size(int thread_count) { return Index{thread_count} << 15; }
};

/// Bound by loads, local memory, and divergence within a warp.
struct GpuTuning {
  static constexpr bool prefetches = false;
  static constexpr bool exits_early = true;
  static constexpr bool culls_stack = true;
  static constexpr bool caches_candidate = true;
  static constexpr bool batches_accepted = true;
  static constexpr int triangles_per_step = 2;
  static constexpr int leaf_batch_size = 16;
  static constexpr int csr_store_width = 4;
  static constexpr int row_sort_width = 4;
  static constexpr int min_sorted_query_count = 16384;
  static constexpr bool sorts_rays = false;
  static constexpr bool loads_before_swap = false;
  static constexpr bool cancels_edges = false;
  static constexpr bool batches_roots = false;
  static constexpr int sum_stride = 1 << 17, sum_group_size = 256;

  /// CUDA counts resident blocks per multiprocessor, and HIP wavefronts per SIMD unit.
#ifdef KOKKOS_ENABLE_HIP
  static constexpr int occupancy = 2;
#elif defined(__CUDACC_RDC__)
  // Relocatable functions allocate registers without the caller's limit, so ptxas rejects a kernel that has
  // one.
  static constexpr int occupancy = 2;
#else
  static constexpr int occupancy = 14;
#endif

  static bool are_queries_dense(Index query_count, int triangle_count) {
    return query_count >= triangle_count / 2 && query_count >= min_sorted_query_count;
  }

  /// A warp waits for its longest probe sequence, so the load factor is lower.
  static Index get_weld_capacity(Index vertex_count) {
    return vertex_count + 2 * std::min<Index>(vertex_count, 1 << 24);
  }

  static Index get_pair_chunk_size(int) { return 1 << 24; }
};

/// For code inside a kernel.
using Tuning = std::conditional_t<on_gpu, GpuTuning, CpuTuning>;

/// For code that launches a kernel on `Exec`.
template <ExecutionSpace Exec>
using TuningFor = std::conditional_t<runs_on_host<Exec>, CpuTuning, GpuTuning>;

}  // namespace geokos::impl
