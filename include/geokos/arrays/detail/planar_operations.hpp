#pragma once

#include <geokos/arrays/detail/gather.hpp>
#include <geokos/math/orientation.hpp>
#include <geokos/shapes/polygon.hpp>
#include <geokos/topology/detail/infer_dimension.hpp>

// The measures of the cells and the edges of a planar mesh, in double. They ignore z, except that a centroid
// gets the z of its element's first node.

namespace geokos::impl {

/// The corners of one element at z = 0, loaded on demand.
template <class Points, class Validated>
struct PlanarElement {
  TwoOrThreeColumns<Points> const& nodes;
  Validated const& elements;
  Index element;

  KOKKOS_FORCEINLINE_FUNCTION std::size_t size() const {
    return static_cast<std::size_t>(elements.corners(element));
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator[](std::size_t k) const {
    Vec3d const p = nodes(elements(element, static_cast<int>(k)));
    return {p.x, p.y, 0};
  }

  /// The vector from corner k to the next.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_edge(std::size_t k) const {
    return (*this)[k + 1 < size() ? k + 1 : 0] - (*this)[k];
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3d restore_z(Vec3d p) const {
    return {p.x, p.y, nodes(elements(element, 0)).z};
  }
};

struct PlanarArea {
  template <class Polygon>
  KOKKOS_FORCEINLINE_FUNCTION double operator()(Polygon const& polygon) const {
    return get_scaled_normal(polygon, 1.0).z / 2;
  }
};

struct PlanarCentroid {
  template <class Polygon>
  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Polygon const& polygon) const {
    return polygon.restore_z(polygon_centroid(polygon));
  }
};

/// The minimum sine of a corner's angle, over that of the regular polygon.
struct PlanarScaledJacobian {
  template <class Polygon>
  KOKKOS_INLINE_FUNCTION double operator()(Polygon const& polygon) const {
    double minimum = infinity<double>;
    double nan_sum = 0;
    Vec3d previous = normalized(polygon.get_edge(polygon.size() - 1));
    for (std::size_t k = 0; k < polygon.size(); ++k) {
      Vec3d const next = normalized(polygon.get_edge(k));
      minimum = min(minimum, cross(previous, next).z);
      nan_sum += propagate_nan(polygon[k]);
      previous = next;
    }
    return clamp(minimum / sin(2 * pi<double> / static_cast<double>(polygon.size())), -1.0, 1.0) + nan_sum;
  }
};

struct PlanarAspectRatio {
  template <class Polygon>
  KOKKOS_INLINE_FUNCTION Unbounded operator()(Polygon const& polygon) const {
    double shortest = infinity<double>;
    double longest = 0;
    double nan_sum = 0;
    for (std::size_t k = 0; k < polygon.size(); ++k) {
      double const length = norm(polygon.get_edge(k));
      shortest = min(shortest, length);
      longest = max(longest, length);
      nan_sum += propagate_nan(polygon[k]);
    }
    return Unbounded{(shortest > 0 ? longest / shortest : +infinity<double>)+nan_sum};
  }
};

/// The Jacobian of a triangle or a quadrilateral has its minimum at a corner. A polygon with more corners has
/// no Jacobian, so the sign of its area decides.
struct IsPlanarInverted {
  template <class Polygon>
  KOKKOS_INLINE_FUNCTION bool operator()(Polygon const& polygon) const {
    std::size_t const size = polygon.size();
    if (size > 4) {
      double extent = 0;
      for (std::size_t k = 1; k < size; ++k) extent = max(extent, max_norm(polygon[k] - polygon[0]));
      double const area = get_scaled_normal(polygon, get_scale(extent).factor).z;
      return !(area > 0 && is_finite(area));
    }
    auto const get_corner = [&](std::size_t k) { return drop_axis(polygon[k % size], 2); };
    for (std::size_t k = 0; k < size; ++k) {
      if (orient2d(get_corner(k), get_corner(k + 1), get_corner(k + 2)) <= 0) return true;
    }
    return false;
  }
};

/// It points to the right of the edge, and so out of a counterclockwise cell.
struct EdgeAreaVector {
  template <class Edge>
  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Edge const& edge) const {
    return {edge[1].y - edge[0].y, edge[0].x - edge[1].x, 0};
  }
};

struct EdgeLength {
  template <class Edge>
  KOKKOS_FORCEINLINE_FUNCTION double operator()(Edge const& edge) const {
    return norm(edge[1] - edge[0]);
  }
};

struct EdgeNormal {
  template <class Edge>
  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Edge const& edge) const {
    return normalized(EdgeAreaVector{}(edge));
  }
};

struct EdgeMidpoint {
  template <class Edge>
  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Edge const& edge) const {
    return edge.restore_z(edge[0] / 2 + edge[1] / 2);
  }
};

template <class Points, class Validated, class Operation, class Output>
struct PlanarKernel {
  TwoOrThreeColumns<Points> nodes;
  Validated elements;
  Output output;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index i) const {
    auto const value = Operation{}(PlanarElement<Points, Validated>{nodes, elements, i});
    if constexpr (PointArray<Output>) {
      TwoOrThreeColumns<Output>{output}.set(i, value + propagate_nan(value));
    } else {
      store_element(output, i, value);
    }
  }
};

/// Sets `output(i)` to `Operation` of element i. An output of points may have two columns.
template <class Operation, ExecutionSpace Exec, PointArray Points, class Validated, class Output>
void map_planar(char const* label, Exec const& exec, Points const& nodes, Validated const& elements,
                ElementRole role, Output const& output) {
  require_accessible<Exec, Output>();
  require_sizes(exec, elements, role);
  if constexpr (PointArray<Output>) TwoOrThreeColumns<Output>{output}.count_points("output");
  require_row_count("output", output, elements.size());
  Kokkos::parallel_for(label, make_range(exec, elements.size()),
                       PlanarKernel<Points, Validated, Operation, Output>{{nodes}, elements, output});
}

/// Sets `output(i)` to `Solid` of cell i, or to `Planar` of it in a planar mesh.
template <class Solid, class Planar, ExecutionSpace Exec, PointArray Points, AnyElements Input, class Output>
void measure_cells(char const* label, Exec const& exec, Points const& nodes, Input const& input,
                   Dimension dimension, Output const& output) {
  auto const cells = check_elements(exec, nodes, input, dimension);
  if (infer_dimension(exec, nodes, cells, dimension) == Dimension::two)
    return map_planar<Planar>(label, exec, nodes, cells, polygon_role, output);
  map_cells(label, exec, nodes, cells, Solid{}, output);
}

/// Sets `output(i)` to `Spatial` of face i, or to `Planar` of it if the faces are the edges of a planar mesh.
template <class Spatial, class Planar, ExecutionSpace Exec, PointArray Points, AnyElements Input,
          class Output>
void measure_faces(char const* label, Exec const& exec, Points const& vertices, Input const& input,
                   Dimension dimension, Output const& output) {
  auto const faces = check_elements(exec, vertices, input, dimension);
  if constexpr (static_size<std::remove_const_t<decltype(faces)>> <= 2) {
    bool const may_be_edges = dimension == Dimension::two || (faces.sizes() & ~edge_role.sizes) == 0;
    if (may_be_edges && infer_dimension(exec, vertices, faces, dimension) == Dimension::two)
      return map_planar<Planar>(label, exec, vertices, faces, edge_role, output);
  } else if (dimension == Dimension::two) {
    require_sizes(exec, faces, edge_role);
  }
  map_faces(label, exec, vertices, faces, Spatial{}, output);
}

}  // namespace geokos::impl
