#pragma once

#include <geokos/core/detail/arena.hpp>
#include <geokos/core/points.hpp>
#include <geokos/topology/detail/orientation_repair.hpp>

namespace geokos::impl {

/// The components in which the orientation repair flipped a triangle. The repair follows the majority by
/// area, which can change as the vertices move.
template <class MemorySpace>
class RepairedComponents {
 public:
  template <ExecutionSpace Exec>
  void build(Exec const& exec, OrientationRepair const& repair) {
    std::size_t const triangle_count = repair.roots.size();
    std::vector<int> sizes(triangle_count);  // by root
    std::vector<bool> is_repaired(triangle_count);
    for (std::size_t i = 0; i < triangle_count; ++i) {
      ++sizes[repair.roots[i]];
      if (repair.flipped[i] != 0) is_repaired[repair.roots[i]] = true;
    }
    std::vector<int> next(triangle_count);  // by root
    std::vector<int> offsets{0};
    for (std::size_t root = 0; root < triangle_count; ++root) {
      next[root] = offsets.back();
      if (is_repaired[root]) offsets.push_back(offsets.back() + sizes[root]);
    }
    if (offsets.back() == 0) return;
    std::vector<int> members(offsets.back());
    for (int i = 0; i < std::ssize(repair.roots); ++i) {
      if (is_repaired[repair.roots[i]]) members[next[repair.roots[i]]++] = repair.flipped[i] != 0 ? ~i : i;
    }
    std::tie(offsets_, members_) =
        memory_.template allocate_arrays<int, int>(exec, std::ssize(offsets), std::ssize(members));
    copy_from_host(exec, offsets, offsets_.data());
    copy_from_host(exec, members, members_.data());
  }

  /// Whether the triangles that kept their orientation are still the majority of each component, by more than
  /// rounding error. `inverse_unit` scales the surface into [-1, 1]^3.
  template <ExecutionSpace Exec, PointArray Points>
  GEOKOS_LAUNCHER bool has_same_majorities(Exec const& exec, Points const& vertices,
                                           ArrayView<TriangleIndices> triangles, double inverse_unit,
                                           Arena<MemorySpace>& scratch) const {
    int const count = members_.extent_int(0);
    if (count == 0) return true;
    auto const scope = scratch.open_scope();
    auto const sums = scratch.template allocate_array<std::int64_t>(exec, count + 1);
    auto const offsets = offsets_;
    auto const members = members_;
    // The sums are lower bounds in fixed point. A weight is below 2^4, and the margin exceeds the relative
    // error of the repair's own sums.
    double const scale = power_of_two<double, 58> / count;
    double const margin = 2 * roundoff<double> * (count + 8);
    Kokkos::parallel_scan(
        "geokos::Surface::sum_areas", make_range(exec, count + 1),
        KOKKOS_LAMBDA(int i, std::int64_t& sum, bool is_final) {
          if (is_final) sums(i) = sum;
          if (i == count) return;
          bool const is_flipped = members(i) < 0;
          TriangleIndices const corners = triangles(is_flipped ? ~members(i) : members(i));
          auto const get = [&](int vertex) { return widen(load(vertices, vertex)); };
          double const area =
              get_area_weight(get(corners.x), get(corners.y), get(corners.z), inverse_unit) * scale;
          sum += is_flipped ? -static_cast<std::int64_t>(area * (1 + margin)) - 1
                            : static_cast<std::int64_t>(area * (1 - margin));
        });
    int undecided_count = 0;
    Kokkos::parallel_reduce(
        "geokos::Surface::compare_areas", make_range(exec, offsets.extent_int(0) - 1),
        KOKKOS_LAMBDA(int i, int& partial) { partial += int{sums(offsets(i + 1)) <= sums(offsets(i))}; },
        undecided_count);
    return undecided_count == 0;
  }

  std::size_t bytes() const { return memory_.bytes(); }

 private:
  Arena<MemorySpace> memory_{"geokos::Surface::repair"};
  ArrayView<int> offsets_;  ///< of each component in `members_`
  ArrayView<int> members_;  ///< the input index of each triangle, complemented if it was flipped
};

}  // namespace geokos::impl
