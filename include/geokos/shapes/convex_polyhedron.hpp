#pragma once

#include <geokos/math/norm.hpp>
#include <geokos/shapes/box.hpp>
#include <geokos/shapes/detail/half_space.hpp>

// The representation and the clipping follow Sugihara (1994) and Powell and Abel (2015): the result is a
// valid graph for any classification of the vertices.

namespace geokos {

/// A convex polyhedron in fixed storage. The default is empty. Each vertex has three edges, so one with more
/// is stored several times. A polyhedron with F faces needs a capacity of 2F - 4.
template <Real T, int Capacity>
struct ConvexPolyhedron {
  static_assert(Capacity >= 4 && 4 * Capacity <= UINT16_MAX);

  Vec3<T> vertices[Capacity];
  /// The half-edges 4v, 4v + 1 and 4v + 2 leave vertex v, counterclockwise as seen from outside. This is the
  /// opposite half-edge of each.
  std::uint16_t twins[4 * Capacity];
  int count = 0;

  /// The vertex at which a half-edge ends.
  KOKKOS_FORCEINLINE_FUNCTION constexpr int get_end(int half_edge) const { return twins[half_edge] >> 2; }

  /// The half-edge before `half_edge` around the vertex that it leaves.
  KOKKOS_FORCEINLINE_FUNCTION static constexpr int rotate_clockwise(int half_edge) {
    return half_edge + ((half_edge & 3) == 0 ? 2 : -1);
  }

  /// The next half-edge of the face on its left.
  KOKKOS_FORCEINLINE_FUNCTION constexpr int get_next(int half_edge) const {
    return rotate_clockwise(twins[half_edge]);
  }

  KOKKOS_FORCEINLINE_FUNCTION constexpr void set_twins(int first, int second) {
    twins[first] = static_cast<std::uint16_t>(second);
    twins[second] = static_cast<std::uint16_t>(first);
  }
};

namespace impl {

/// Makes `polyhedron` the tetrahedron whose corners have `orient3d(a, b, c, d) > 0`.
template <Real T, int Capacity>
KOKKOS_FORCEINLINE_FUNCTION void set_polytope(ConvexPolyhedron<T, Capacity>& polyhedron, Vec3<T> a, Vec3<T> b,
                                              Vec3<T> c, Vec3<T> d) {
  constexpr std::uint16_t twins[] = {9, 4, 12, 0, 1, 8, 13, 0, 5, 0, 14, 0, 2, 6, 10, 0};
  GEOKOS_UNROLL_ALL
  for (int half_edge = 0; half_edge < 16; ++half_edge) polyhedron.twins[half_edge] = twins[half_edge];
  polyhedron.vertices[0] = a;
  polyhedron.vertices[1] = b;
  polyhedron.vertices[2] = c;
  polyhedron.vertices[3] = d;
  polyhedron.count = 4;
}

template <Real T, int Capacity>
KOKKOS_INLINE_FUNCTION void set_polytope(ConvexPolyhedron<T, Capacity>& polyhedron, Box<T> const& box) {
  static_assert(Capacity >= 8);
  // The order of the axes is a reflection at neighboring corners.
  auto const get_half_edge = [](int corner, int axis) {
    bool const is_even = (corner ^ corner >> 1 ^ corner >> 2) % 2 == 0;
    return 4 * corner + (is_even ? 2 - axis : axis);
  };
  GEOKOS_UNROLL
  for (int corner = 0; corner < 8; ++corner) {
    for (int axis = 0; axis < 3; ++axis) {
      polyhedron.vertices[corner][axis] = ((corner >> axis & 1) == 0 ? box.low : box.high)[axis];
      polyhedron.set_twins(get_half_edge(corner, axis), get_half_edge(corner ^ 1 << axis, axis));
    }
  }
  polyhedron.count = 8;
}

/// Removes a vertex to which no edge leads, and moves the last one to its index.
template <Real T, int Capacity>
KOKKOS_FORCEINLINE_FUNCTION void remove_vertex(ConvexPolyhedron<T, Capacity>& polyhedron, int vertex) {
  int const last = --polyhedron.count;
  if (vertex == last) return;
  polyhedron.vertices[vertex] = polyhedron.vertices[last];
  for (int k = 0; k < 3; ++k) polyhedron.set_twins(4 * vertex + k, polyhedron.twins[4 * last + k]);
}

/// Clips in place. It at most doubles the vertex count, even if rounding has made the polyhedron concave.
template <Real T, int Capacity, class HalfSpace>
KOKKOS_INLINE_FUNCTION bool clip_polytope(ConvexPolyhedron<T, Capacity>& polyhedron,
                                          HalfSpace const& half_space) {
  int const count = polyhedron.count;
  T heights[Capacity];
  T lowest = 0;
  T highest = 0;
  // Both lists are filled without branches.
  std::uint16_t outer_vertices[Capacity];
  int outer_count = 0;
  for (int vertex = 0; vertex < count; ++vertex) {
    T const height = half_space.get_height(polyhedron.vertices[vertex]);
    heights[vertex] = height;
    lowest = min(height, lowest);
    highest = max(height, highest);
    outer_vertices[outer_count] = static_cast<std::uint16_t>(vertex);
    outer_count += int{!(height < 0)};
  }
  if (highest <= half_space.tolerance) return true;
  if (lowest >= -half_space.tolerance) {
    polyhedron.count = 0;
    return true;
  }
  auto const ends_inside = [&](int half_edge) { return heights[polyhedron.get_end(half_edge)] < 0; };
  std::uint16_t entering_edges[3 * Capacity / 2 + 1];
  int new_count = 0;
  for (int i = 0; i < outer_count; ++i) {
    for (int k = 0; k < 3; ++k) {
      entering_edges[new_count] = static_cast<std::uint16_t>(4 * outer_vertices[i] + k);
      new_count += int{ends_inside(4 * outer_vertices[i] + k)};
    }
  }
  if (count - outer_count + new_count > Capacity) return false;

  // Each entering half-edge gets a new vertex. The face on its right enters again at the next new vertex.
  struct NewVertex {
    Vec3<T> position;
    std::uint16_t inner_edge;
    std::uint16_t next_inner_edge;
  } new_vertices[Capacity];
  for (int i = 0; i < new_count; ++i) {
    int const outer = entering_edges[i] >> 2;
    int const inner = polyhedron.get_end(entering_edges[i]);
    int next = polyhedron.rotate_clockwise(entering_edges[i]);
    while (!ends_inside(next)) next = polyhedron.get_next(next);
    new_vertices[i] = {interpolate_crossing(polyhedron.vertices[inner], heights[inner],
                                            polyhedron.vertices[outer], heights[outer]),
                       polyhedron.twins[entering_edges[i]], polyhedron.twins[next]};
  }
  for (int i = 0; i < new_count; ++i) {
    int const vertex = i < outer_count ? outer_vertices[i] : count + i - outer_count;
    polyhedron.vertices[vertex] = new_vertices[i].position;
    polyhedron.set_twins(new_vertices[i].inner_edge, 4 * vertex);
  }
  for (int i = 0; i < new_count; ++i)
    polyhedron.set_twins(polyhedron.twins[new_vertices[i].inner_edge] + 2,
                         polyhedron.twins[new_vertices[i].next_inner_edge] + 1);
  polyhedron.count += max(new_count - outer_count, 0);
  for (int i = outer_count - 1; i >= new_count; --i) remove_vertex(polyhedron, outer_vertices[i]);
  return true;
}

/// Calls `visit(first, b, c)` for the triangles of a fan in each face, with the half-edge that starts the fan
/// and its other two vertices. The faces at vertex 0 come first.
template <Real T, int Capacity, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_fan_triangle(ConvexPolyhedron<T, Capacity> const& polyhedron,
                                                       Visit const& visit) {
  // Each bit is a half-edge that has not been visited.
  std::uint64_t pending[(Capacity + 15) / 16];
  int const word_count = (polyhedron.count + 15) / 16;
  for (int word = 0; word < word_count; ++word)
    pending[word] = std::uint64_t{0x7777'7777'7777'7777} >> 4 * max(16 * (word + 1) - polyhedron.count, 0);
  for (int word = 0; word < word_count; ++word) {
    while (pending[word] != 0) {
      int const first = 64 * word + countr_zero_builtin(pending[word]);
      int half_edge = first;
      do {
        pending[half_edge >> 6] &= ~(std::uint64_t{1} << (half_edge & 63));
        int const next = polyhedron.get_next(half_edge);
        if (half_edge != first && next != first) visit(first, half_edge >> 2, next >> 2);
        half_edge = next;
      } while (half_edge != first);
    }
  }
}

/// The volume of a region, or its area in 2-D, and the integral of the position over it.
template <Real T>
struct VolumeMoments {
  T volume = 0;
  Vec3<T> moment{};

  KOKKOS_FORCEINLINE_FUNCTION void add(VolumeMoments const& other, T weight) {
    volume += weight * other.volume;
    moment += weight * other.moment;
  }
};

/// Sums the cones from vertex 0. The moment is about `origin`.
template <Real T, int Capacity>
KOKKOS_INLINE_FUNCTION VolumeMoments<T> integrate_polytope(ConvexPolyhedron<T, Capacity> const& polyhedron,
                                                           Vec3<T> origin = {}) {
  if (polyhedron.count == 0) return {};
  Vec3<T> const apex = polyhedron.vertices[0];
  VolumeMoments<T> sums;
  for_each_fan_triangle(polyhedron, [&](int first, int second, int third) GEOKOS_INLINE_LAMBDA {
    if (first < 4) return;
    Vec3<T> const a = polyhedron.vertices[first >> 2] - apex;
    Vec3<T> const b = polyhedron.vertices[second] - apex;
    Vec3<T> const c = polyhedron.vertices[third] - apex;
    sums.add({1, a + b + c}, dot(cross(b - a, c - a), a));
  });
  return {sums.volume / 6, (sums.moment / 4 + sums.volume * (apex - origin)) * (T(1) / 6)};
}

}  // namespace impl

/// The tetrahedron with these corners, in either orientation. It is empty if they are coplanar.
template <int Capacity, Real T>
KOKKOS_INLINE_FUNCTION ConvexPolyhedron<T, Capacity> make_convex_polyhedron(Vec3<T> a, Vec3<T> b, Vec3<T> c,
                                                                            Vec3<T> d) {
  int const orientation = orient3d(a, b, c, d);
  ConvexPolyhedron<T, Capacity> polyhedron{};
  if (orientation != 0)
    impl::set_polytope(polyhedron, a, orientation > 0 ? b : c, orientation > 0 ? c : b, d);
  return polyhedron;
}

template <int Capacity, Real T>
KOKKOS_INLINE_FUNCTION ConvexPolyhedron<T, Capacity> make_convex_polyhedron(Box<T> const& box) {
  ConvexPolyhedron<T, Capacity> polyhedron{};
  if (!box.is_empty()) impl::set_polytope(polyhedron, box);
  return polyhedron;
}

/// Keeps the part of `polyhedron` behind the plane through a, b and c, where `orient3d` is not positive. The
/// side of each vertex is exact, and new vertices are rounded. A polyhedron that only touches the plane from
/// the front becomes empty. If the result does not fit, `polyhedron` is unchanged and the result is false.
template <Real T, int Capacity>
[[nodiscard]] KOKKOS_INLINE_FUNCTION bool clip_by_plane(ConvexPolyhedron<T, Capacity>& polyhedron, Vec3<T> a,
                                                        Vec3<T> b, Vec3<T> c) {
  return impl::clip_polytope(polyhedron, impl::PlaneHalfSpace<T>(a, b, c));
}

template <Real T>
struct PolyhedronMeasures {
  T volume, area;
  Vec3<T> centroid;  ///< NaN if the polyhedron is empty, and one of its vertices if it has no volume
};

template <Real T, int Capacity>
KOKKOS_INLINE_FUNCTION PolyhedronMeasures<T> measure_polyhedron(
    ConvexPolyhedron<T, Capacity> const& polyhedron) {
  if (polyhedron.count == 0) return {0, 0, Vec3<T>::filled(impl::not_a_number<T>)};
  Vec3<T> const origin = polyhedron.vertices[0];
  T area = 0;
  int face = 0;
  Vec3<T> face_normal{};
  impl::for_each_fan_triangle(polyhedron, [&](int first, int second, int third) {
    if (first != face) {
      area += norm(face_normal);
      face_normal = {};
      face = first;
    }
    Vec3<T> const corner = polyhedron.vertices[first >> 2];
    face_normal += cross(polyhedron.vertices[second] - corner, polyhedron.vertices[third] - corner) / 2;
  });
  area += norm(face_normal);
  auto const [volume, moment] = impl::integrate_polytope(polyhedron, origin);
  if (!(volume > 0)) return {0, area, origin};
  return {volume, area, origin + moment / volume};
}

}  // namespace geokos
