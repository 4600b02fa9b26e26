#pragma once

#include <geokos/core/detail/arena.hpp>
#include <geokos/core/detail/validate_vertices.hpp>
#include <geokos/parallel/detail/spatial_order.hpp>
#include <geokos/topology/detail/triangle_indices.hpp>

// The kernels that copy and validate the input of a surface.

namespace geokos::impl {

/// What an update needs of the input of a surface.
struct SurfaceInput {
  ArrayView<Vec3d> vertices;
  ArrayView<int> representatives;  ///< of each vertex: the first at the same position
  ArrayView<TriangleIndices> triangles;
};

/// Copies the triangles to `input`, and with each vertex replaced by its representative to `welded`.
template <ExecutionSpace Exec, class Triangles>
GEOKOS_LAUNCHER PointSummary copy_welded(Exec const& exec, Triangles const& triangles,
                                         SurfaceInput const& input, ArrayView<TriangleIndices> welded) {
  double const weight = 1.0 / static_cast<double>(triangles.size());
  return reduce<PointSummary>(
      "geokos::Surface::copy_triangles", exec, static_cast<int>(triangles.size()),
      KOKKOS_LAMBDA(int i, PointSummary& summary) {
        auto const [a, b, c] = input.triangles(i) =
            vec3_cast<int>(Vec3{triangles(i, 0), triangles(i, 1), triangles(i, 2)});
        welded(i) = {input.representatives(a), input.representatives(b), input.representatives(c)};
        summary.join({make_bounding_box(input.vertices(a), input.vertices(b), input.vertices(c)),
                      input.vertices(a) * weight});
      });
}

/// Summarizes the triangles at new `vertices`, or returns nothing if welded vertices have separated. Throws
/// if a vertex is not finite.
template <ExecutionSpace Exec, PointArray Points>
GEOKOS_LAUNCHER std::optional<PointSummary> validate_update(Exec const& exec, SurfaceInput const& input,
                                                            Points const& vertices) {
  int const vertex_count = input.vertices.extent_int(0), triangle_count = input.triangles.extent_int(0);
  double const weight = 1.0 / max(triangle_count, 1);
  PointSummary summary;
  Index first_non_finite = no_index;
  Index separated_count = 0;
  Kokkos::parallel_reduce(
      "geokos::Surface::validate_update", make_range(exec, max(vertex_count, triangle_count)),
      KOKKOS_LAMBDA(int i, PointSummary& partial, Index& first, Index& separated) {
        auto const get = [&](int vertex) { return widen(load(vertices, vertex)); };
        if (i < triangle_count) {
          TriangleIndices const corners = input.triangles(i);
          partial.join(
              {make_bounding_box(get(corners.x), get(corners.y), get(corners.z)), get(corners.x) * weight});
        }
        if (i >= vertex_count) return;
        if (!is_finite(get(i))) first = min<Index>(first, i);
        int const representative = triangle_count > 0 ? input.representatives(i) : i;
        if (representative != i && get(i) != get(representative)) ++separated;
      },
      JoinReducer<PointSummary>(summary), Kokkos::Min<Index>(first_non_finite),
      Kokkos::Sum<Index>(separated_count));
  require_finite(format_label("vertices", vertices.label()), first_non_finite);
  return separated_count == 0 ? std::optional(summary) : std::nullopt;
}

/// Copies the vertices and their representatives.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER void copy_welded_vertices(Exec const& exec, SurfaceInput const& from,
                                          SurfaceInput const& to) {
  Kokkos::parallel_for(
      "geokos::Surface::copy_welded_vertices", make_range(exec, from.vertices.extent_int(0)),
      KOKKOS_LAMBDA(int i) {
        to.vertices(i) = from.vertices(i);
        to.representatives(i) = from.representatives(i);
      });
}

}  // namespace geokos::impl
