#pragma once

#include <geokos/math/streams.hpp>
#include <geokos/surface/curve.hpp>
#include <geokos/surface/surface.hpp>

// Lists the boundary of a surface's solid, or of a curve's region, as triangles in world coordinates.

namespace geokos::impl {

/// A triangle that faces out of the solid.
struct BoundaryTriangle {
  Kokkos::Array<Vec3d, 3> corners;
  double weight;  ///< 0 if it is to be ignored
  int source;     ///< the input triangle or segment, or -1 for a cap
  int tag;        ///< -1 for a cap
};

struct BoundaryTriangles {
  ArrayView<BoundaryTriangle> triangles;  ///< the caps come last
  int max_tag;
};

KOKKOS_INLINE_FUNCTION BoundaryTriangle make_boundary_triangle(Vec3d a, Vec3d b, Vec3d c, double weight,
                                                               int source, TriangleTags const& tags) {
  bool const is_reversed = weight < 0;
  return {{a, is_reversed ? c : b, is_reversed ? b : c},
          is_collinear(a, b, c) ? 0 : abs(weight),
          source,
          source < 0 ? -1 : tags(source).tag};
}

/// Fences `exec`.
template <ExecutionSpace Exec, class GetTriangle, class MemorySpace>
GEOKOS_LAUNCHER BoundaryTriangles store_triangles(Exec const& exec, int count,
                                                  GetTriangle const& get_triangle,
                                                  Arena<MemorySpace>& scratch) {
  auto const triangles = scratch.template allocate_array<BoundaryTriangle>(exec, count);
  int max_tag = 0;
  Kokkos::parallel_reduce(
      "geokos::compute_cut_cells::triangles", make_range(exec, count),
      KOKKOS_LAMBDA(int i, int& highest) {
        triangles(i) = get_triangle(i);
        highest = max(highest, triangles(i).tag);
      },
      Kokkos::Max<int>(max_tag));
  return {triangles, max(max_tag, 0)};
}

/// The triangles of a resolved solid or, if `solid` has none, those of one closed shell.
struct SolidTriangleLoader {
  SolidBoundary solid;
  Vec3d const* vertices;
  TriangleIndices const* shell;
  double shell_weight;
  TriangleTags tags;
  Pose pose;

  KOKKOS_INLINE_FUNCTION BoundaryTriangle operator()(int i) const {
    WeightedTriangle const triangle =
        solid.count > 0 ? solid.triangles[i] : WeightedTriangle{shell[i], i, shell_weight};
    auto const [a, b, c] = triangle.corners;
    return make_boundary_triangle(load_vertex(a), load_vertex(b), load_vertex(c), triangle.weight,
                                  triangle.source, tags);
  }

  /// The order of rounding is fixed, so that the triangles at a vertex agree on it.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d load_vertex(int index) const {
    Vec3d const p = vertices[index];
    if (!pose.is_moved) return p;
    auto const& rows = pose.forward.linear.rows;
    return Vec3d{fused_dot(rows[0], p), fused_dot(rows[1], p), fused_dot(rows[2], p)} +
           pose.forward.translation;
  }
};

/// +1 if a closed shell faces outward, and -1 if it is inside out. Fences `exec`.
template <ExecutionSpace Exec>
GEOKOS_LAUNCHER double compute_shell_orientation(Exec const& exec, SurfaceData const& shell) {
  Vec3d const* const vertices = shell.mesh.vertices;
  TriangleIndices const* const triangles = shell.input_triangles;
  Vec3d const origin = shell.box.center();
  double const inverse_unit = shell.to_bvh.inverse_unit;
  double volume = 0;
  Kokkos::parallel_reduce(
      "geokos::compute_cut_cells::orientation", make_range(exec, shell.triangle_count),
      KOKKOS_LAMBDA(int i, double& sum) {
        auto const get_corner = [&](int k) { return (vertices[triangles[i][k]] - origin) * inverse_unit; };
        sum += dot(cross(get_corner(0), get_corner(1)), get_corner(2));
      },
      volume);
  return volume < 0 ? -1 : 1;
}

template <ExecutionSpace Exec>
[[noreturn]] void throw_open_surface(Exec const& exec, SurfaceData const& surface) {
  Edge const edge = copy_to_host(exec, surface.boundary, 1)[0];
  auto const get_position = [&](int vertex) {
    return copy_to_host(exec, surface.closure.vertices + vertex, 1)[0];
  };
  throw_error(Errc::invalid_argument,
              "compute_cut_cells: the surface is open and bounds no solid; it has a boundary ",
              "edge from vertex ", edge.from, " at (", get_position(edge.from), ") to vertex ", edge.to,
              " at (", get_position(edge.to), ")");
}

inline void require_solid_rule(InsideRule rule) {
  if (rule != InsideRule::solid)
    throw_error(Errc::invalid_argument, "compute_cut_cells: the surface or curve needs InsideRule::solid");
}

template <ExecutionSpace Exec, class T, class MemorySpace>
BoundaryTriangles list_boundary_triangles(Exec const& exec, Surface<T, MemorySpace> const& surface,
                                          Arena<MemorySpace>& scratch) {
  require_solid_rule(surface.inside_rule());
  SurfaceData const input = surface.impl_data();
  SolidTriangleLoader loader{{}, input.mesh.vertices, input.input_triangles, 1, input.tags, input.pose};
  if (!surface.impl_solid().is_built()) {
    loader.shell_weight = compute_shell_orientation(exec, input);
    return store_triangles(exec, input.triangle_count, loader, scratch);
  }
  if (SurfaceData const solid = surface.impl_solid_data(); solid.boundary_size > 0)
    throw_open_surface(exec, solid);
  loader.solid = surface.impl_solid().boundary;
  loader.vertices = loader.solid.vertices;
  if (loader.solid.count == 0 && input.boundary_size > 0) throw_open_surface(exec, input);
  return store_triangles(exec, loader.solid.count, loader, scratch);
}

/// Extrudes each edge to z = 1, as two triangles. The first one has the edge itself.
struct ExtrudedEdgeLoader {
  planar::EdgeBvh walls, caps;
  TriangleTags tags;

  KOKKOS_INLINE_FUNCTION BoundaryTriangle operator()(int i) const {
    int const index = i / 2 < walls.count ? i / 2 : i / 2 - walls.count;
    planar::EdgeBvh const& list = i / 2 < walls.count ? walls : caps;
    Vec3d const start = list.mesh.vertices[2 * index];
    Vec3d const end = list.mesh.vertices[2 * index + 1];
    Vec3d const up{0, 0, 1};
    planar::CurveEdge const& edge = list.edges[index];
    return make_boundary_triangle(start, i % 2 == 0 ? end : end + up, i % 2 == 0 ? end + up : start + up,
                                  edge.weight, edge.segment, tags);
  }
};

template <ExecutionSpace Exec>
GEOKOS_LAUNCHER bool has_weighted_triangle(Exec const& exec, ArrayView<BoundaryTriangle> triangles) {
  auto const first_weighted = find_first(
      "geokos::compute_cut_cells::validate", exec, triangles.extent_int(0),
      KOKKOS_LAMBDA(int i, Index& first) {
        if (triangles(i).weight != 0) first = min<Index>(first, i);
      });
  return first_weighted.has_value();
}

template <ExecutionSpace Exec, class T, class MemorySpace>
BoundaryTriangles list_boundary_triangles(Exec const& exec, Curve<T, MemorySpace> const& curve,
                                          Arena<MemorySpace>& scratch) {
  require_solid_rule(curve.inside_rule());
  planar::CurveData const& data = curve.impl_data();
  auto const boundary = store_triangles(exec, 2 * (data.boundary.count + data.caps.count),
                                        ExtrudedEdgeLoader{data.boundary, data.caps, data.tags}, scratch);
  if (data.end_count > 0 && !has_weighted_triangle(exec, boundary.triangles)) {
    Vec3d const end = copy_to_host(exec, data.ends, 1)[0].position;
    throw_error(Errc::invalid_argument,
                "compute_cut_cells: the curve is open and bounds no region; it ends at (", end.x, ' ', end.y,
                ")");
  }
  return boundary;
}

}  // namespace geokos::impl
