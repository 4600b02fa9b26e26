#pragma once

#include <geokos/config/scalar.hpp>
#include <geokos/parallel/detail/tuning.hpp>

namespace geokos::impl {

KOKKOS_INLINE_FUNCTION void heap_sort(int* row, Index length) {
  auto const sift_down = [&](Index parent, Index end) {
    int const value = row[parent];
    for (Index child = 2 * parent + 1; child < end; parent = child, child = 2 * child + 1) {
      child += Index{child + 1 < end && row[child + 1] > row[child]};
      if (row[child] <= value) break;
      row[parent] = row[child];
    }
    row[parent] = value;
  };
  for (Index parent = length / 2; parent-- > 0;) sift_down(parent, length);
  for (Index end = length - 1; end > 0; --end) {
    Kokkos::kokkos_swap(row[0], row[end]);
    sift_down(0, end);
  }
}

/// A short row gets a rank sort, which is branch-free and which a few GPU threads can share.
template <ExecutionSpace Exec>
struct SortRows {
  static constexpr int rows_per_team = 64, max_rank_sort_length = 256,
                       group = TuningFor<Exec>::row_sort_width;
  struct alignas(16) Group {
    int values[group];
  };

  int count;
  Index const* offsets;
  int* values;

  KOKKOS_FUNCTION void operator()(typename Kokkos::TeamPolicy<Exec>::member_type const& team) const {
    auto* const copy = static_cast<Group*>(
        team.thread_scratch(0).get_shmem_aligned(max_rank_sort_length * sizeof(int), alignof(Group)));
    int const first = team.league_rank() * rows_per_team;
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, first, min(first + rows_per_team, count)), [&](int i) {
      int* const row = values + offsets[i];
      Index const length = offsets[i + 1] - offsets[i];
      if (length > max_rank_sort_length)
        return Kokkos::single(Kokkos::PerThread(team), [&] { heap_sort(row, length); });
      int const size = static_cast<int>(length), groups = (size + group - 1) / group;
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, groups * group),
                           [&](int k) { copy[k / group].values[k % group] = k < size ? row[k] : INT32_MAX; });
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, size), [&](int k) {
        int const value = copy[k / group].values[k % group];
        int rank = 0;
        for (int j = 0; j < groups; ++j) {
          Group const others = copy[j];
          for (int const other : others.values) rank += int{other < value};
        }
        row[rank] = value;
      });
    });
  }
};

/// Sorts each row of a CSR array. The values of a row are distinct.
template <ExecutionSpace Exec>
void sort_rows(Exec const& exec, int count, Index const* offsets, int* values, Index total) {
  using Kernel = SortRows<Exec>;
  int const vector_length = total > 8 * Index{count} ? 8 : 4;
  Kokkos::TeamPolicy<Exec> policy(exec, ceil_div(count, Kernel::rows_per_team),
                                  runs_on_host<Exec> ? 1 : 128 / vector_length, vector_length);
  policy.set_scratch_size(
      0, Kokkos::PerThread(Kernel::max_rank_sort_length * sizeof(int) + alignof(typename Kernel::Group)));
  Kokkos::parallel_for("geokos::Rows::sort", policy, Kernel{count, offsets, values});
}

}  // namespace geokos::impl
