#pragma once

#include <geokos/surface/detail/solid/shells.hpp>
#include <geokos/surface/detail/winding.hpp>

// The kernels that evaluate winding numbers for the host side of the solid rule.

namespace geokos::impl {

/// Returns `evaluate(sample)` for each sample, whose point is first multiplied by `unit`.
template <ExecutionSpace Exec, class Evaluate>
GEOKOS_LAUNCHER std::vector<int> evaluate_samples(Exec const& exec, std::vector<WindingSample> const& samples,
                                                  double unit, Evaluate const& evaluate) {
  auto scratch = make_scratch_arena<Exec>();
  auto const input = copy_to_arena(exec, samples, scratch);
  auto const output = scratch.template allocate_array<int>(exec, std::ssize(samples));
  Kokkos::parallel_for(
      "geokos::Surface::sample_winding", make_range(exec, output.extent_int(0)),
      KOKKOS_LAMBDA(int i) { output(i) = evaluate(WindingSample{input(i).point * unit, input(i).shell}); });
  return copy_to_host(exec, output);
}

/// The exact crossings of a ray along +z with the weighted triangles of a shell, in their input orientation.
struct ShellCrossings {
  TriangleBvh<Obb> mesh;
  BvhTransform to_bvh;
  ArrayView<int> weights, labels;

  KOKKOS_INLINE_FUNCTION int operator()(WindingSample const& sample) const {
    int count = 0;
    auto const add_crossing = [&](int sorted_index, CrossingEstimate estimate) {
      if (estimate.possible == 0) return;
      SortedTriangle const triangle = mesh.triangles[sorted_index];
      auto const index = static_cast<int>(triangle.index);
      if (weights(index) == 0 || labels(index) != sample.shell) return;
      auto const [a, b, c] = triangle.corners;
      count +=
          weights(index) * get_z_crossing(sample.point, mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]);
    };
    trace_axis_rays(OneLane{}, mesh, get_ray_origins(make_packet(sample.point), to_bvh), 1,
                    {.axis = 2, .sign = +1}, add_crossing);
    return count;
  }
};

/// The winding number of the closure or, if that has holes, 1 inside and 0 outside.
struct ClosureWinding {
  SurfaceData surface;

  KOKKOS_INLINE_FUNCTION int operator()(WindingSample const& sample) const {
    auto const packet = make_packet(sample.point);
    if (surface.boundary_size > 0) return static_cast<int>(classify_by_winding(surface, packet, 1, 0.0F));
    // A sample is too near its triangle for a traversal in float to decide.
    auto const origin = get_ray_origins(packet, surface.to_bvh);
    return count_exactly(surface.closure, sample.point, origin, find_exit_direction(surface, origin.point))
        .count[0];
  }
};

}  // namespace geokos::impl
