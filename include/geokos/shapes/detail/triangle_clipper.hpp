#pragma once

#include <Kokkos_Array.hpp>

#include <geokos/math/orientation.hpp>
#include <geokos/shapes/box.hpp>

namespace geokos::impl {

/// The most vertices that a triangle has inside a box.
inline constexpr int max_clipped_vertex_count = 9;

/// a b - c d, in twice the precision of T.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION ValueAndError<T> subtract_products(ValueAndError<T> a, ValueAndError<T> b,
                                                               ValueAndError<T> c, ValueAndError<T> d) {
  auto const left = two_product(a.value, b.value);
  auto const right = two_product(c.value, d.value);
  auto const difference = two_sum(left.value, -right.value);
  T const left_error = fma(a.value, b.error, fma(a.error, b.value, left.error));
  T const right_error = fma(c.value, d.error, fma(c.error, d.value, right.error));
  return two_sum(difference.value, difference.error + (left_error - right_error));
}

/// `box.low + offset`, which is on a high face of the box if `offset` is its extent.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION Vec3<T> add_offset(Box<T> const& box, Vec3<T> offset) {
  Vec3<T> point = component_min(box.low + offset, box.high);
  for (int axis = 0; axis < 3; ++axis) {
    if (offset[axis] == box.extent()[axis]) point[axis] = box.high[axis];
  }
  return point;
}

/// Clips a triangle by a box, with the algorithm of Sutherland and Hodgman. A vertex is kept as the edge and
/// the faces that define it, so that each decision is an exact predicate on the input. Its coordinates are
/// computed last, and their error is relative to the size of the box, however large the triangle is.
template <Real T>
class TriangleClipper {
 public:
  /// The result is empty if the two only touch. The corners must not be collinear.
  KOKKOS_INLINE_FUNCTION TriangleClipper(Kokkos::Array<Vec3<T>, 3> const& corners, Box<T> const& box) {
    Box<T> const bounds = make_bounding_box(corners[0], corners[1], corners[2]);
    scale_ = get_scale(max_norm(bounds.extent()));
    unsigned crossed_faces = 0;
    GEOKOS_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      for (int corner = 0; corner < 4; ++corner) corners_[corner][axis] = corners[corner % 3][axis];
      bounds_[2 * axis] = box.low[axis];
      bounds_[2 * axis + 1] = box.high[axis];
      crossed_faces |= unsigned{bounds.low[axis] < box.low[axis]} << (2 * axis);
      crossed_faces |= unsigned{bounds.high[axis] > box.high[axis]} << (2 * axis + 1);
    }
    for (std::uint8_t corner = 0; corner < 3; ++corner) vertices_[corner] = {corner, no_face, corner, 0};
    for (; crossed_faces != 0; crossed_faces &= crossed_faces - 1) clip(countr_zero_builtin(crossed_faces));
  }

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return count_; }

  /// Writes the vertices, relative to `box.low`.
  KOKKOS_INLINE_FUNCTION void get_offsets(Vec3<T> (&offsets)[max_clipped_vertex_count]) const {
    ValueAndError<T> normal[3]{};
    bool has_normal = false;
    for (int i = 0; i < count_; ++i) {
      Vertex const vertex = vertices_[i];
      T offset[3];
      if (vertex.support >= first_face_support) {
        if (!has_normal) compute_normal(normal);
        has_normal = true;
        offset[0] = offset[1] = offset[2] = intersect_line(vertex, normal);
      } else if (vertex.face == no_face) {
        for (int axis = 0; axis < 3; ++axis)
          offset[axis] = corners_[vertex.support][axis] - bounds_[2 * axis];
      } else {
        intersect_edge(vertex, offset);
      }
      GEOKOS_UNROLL
      for (int axis = 0; axis < 3; ++axis) {
        T const limits[2] = {0, bounds_[2 * axis + 1] - bounds_[2 * axis]};
        int const faces = vertex.face_mask >> (2 * axis);
        offsets[i][axis] = clamp(offset[axis], limits[faces >> 1 & 1], limits[~faces & 1]);
      }
    }
  }

 private:
  // Face 2 axis is the low face of the box, and 2 axis + 1 the high one. The support of a polygon's edge is
  // the triangle's edge that starts at a corner, 0 to 2, or `first_face_support` plus a face.
  static constexpr std::uint8_t no_face = 6;
  static constexpr int first_face_support = 3;

  /// The intersection of `support` with `face`, or the corner `support` if that is `no_face`.
  struct Vertex {
    std::uint8_t support, face;
    std::uint8_t next_support;  ///< of the edge that starts here
    std::uint8_t face_mask;     ///< faces that it is known to lie on
  };

  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> get_corner(int corner) const {
    return {corners_[corner][0], corners_[corner][1], corners_[corner][2]};
  }

  /// The exact sign of the coordinate of `vertex` on `axis`, less `bound`.
  KOKKOS_FORCEINLINE_FUNCTION int compare_coordinate(Vertex vertex, int axis, T bound) const {
    if (vertex.face == no_face) return sign(corners_[vertex.support][axis] - bound);
    int const face_axis = vertex.face / 2;
    if (face_axis == axis) return sign(bounds_[vertex.face] - bound);
    if (vertex.support < first_face_support) {
      Vec2<T> const start{corners_[vertex.support][face_axis], corners_[vertex.support][axis]};
      Vec2<T> const end{corners_[vertex.support + 1][face_axis], corners_[vertex.support + 1][axis]};
      return sign(start.x - end.x) * orient2d(start, end, Vec2<T>{bounds_[vertex.face], bound});
    }
    int const other_face = vertex.support - first_face_support;
    if (other_face / 2 == axis) return sign(bounds_[other_face] - bound);
    Vec3<T> const a = get_corner(0);
    Vec3<T> const b = get_corner(1);
    Vec3<T> const c = get_corner(2);
    return -orient3d(a, b, c, get_line_point(vertex, bound)) *
           orient2d(drop_axis(a, axis), drop_axis(b, axis), drop_axis(c, axis));
  }

  /// The point at `position` on the line that the two faces of `vertex` share.
  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> get_line_point(Vertex vertex, T position) const {
    int const other_face = vertex.support - first_face_support;
    T point[3] = {position, position, position};
    point[vertex.face / 2] = bounds_[vertex.face];
    point[other_face / 2] = bounds_[other_face];
    return {point[0], point[1], point[2]};
  }

  KOKKOS_INLINE_FUNCTION void clip(int face) {
    Vertex input[max_clipped_vertex_count];
    int sides[max_clipped_vertex_count];  // positive inside
    int const input_count = count_;
    bool has_inner_vertex = false;
    for (int i = 0; i < input_count; ++i) {
      input[i] = vertices_[i];
      sides[i] = compare_coordinate(input[i], face / 2, bounds_[face]) * (face % 2 == 0 ? 1 : -1);
      has_inner_vertex |= sides[i] > 0;
    }
    count_ = 0;
    if (!has_inner_vertex) return;

    auto const face_support = static_cast<std::uint8_t>(first_face_support + face);
    for (int i = 0; i < input_count; ++i) {
      Vertex vertex = input[i];
      std::uint8_t const support = vertex.next_support;
      int const next_side = sides[i + 1 == input_count ? 0 : i + 1];
      if (sides[i] == 0) vertex.face_mask |= 1 << face;
      if (sides[i] == 0 && next_side < 0) vertex.next_support = face_support;
      if (sides[i] >= 0) vertices_[count_++] = vertex;
      if (sides[i] * next_side >= 0) continue;
      int const face_mask = 1 << face | (1 << support) >> first_face_support;
      vertices_[count_++] = {support, static_cast<std::uint8_t>(face), next_side < 0 ? face_support : support,
                             static_cast<std::uint8_t>(face_mask)};
    }
  }

  /// a - b without error, scaled so that products neither overflow nor underflow.
  KOKKOS_FORCEINLINE_FUNCTION ValueAndError<T> subtract(T a, T b) const {
    auto const difference = two_sum(a, -b);
    return {difference.value * scale_.factor, difference.error * scale_.factor};
  }

  /// The two triangles at an edge get the same bits.
  KOKKOS_FORCEINLINE_FUNCTION void intersect_edge(Vertex vertex, T (&offset)[3]) const {
    int const face_axis = vertex.face / 2;
    int const descends = int{corners_[vertex.support][face_axis] > corners_[vertex.support + 1][face_axis]};
    T const* const start = corners_[vertex.support + descends];
    T const* const end = corners_[vertex.support + 1 - descends];
    auto const start_height = subtract(start[face_axis], bounds_[vertex.face]);
    auto const end_height = subtract(end[face_axis], bounds_[vertex.face]);
    T const length = (end[face_axis] - start[face_axis]) * scale_.factor;
    GEOKOS_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      T const low = bounds_[2 * axis];
      auto const numerator =
          subtract_products(subtract(start[axis], low), end_height, subtract(end[axis], low), start_height);
      offset[axis] =
          start[axis] == end[axis] ? start[axis] - low : numerator.value / length * scale_.inverse_factor;
    }
  }

  KOKKOS_INLINE_FUNCTION void compute_normal(ValueAndError<T> (&normal)[3]) const {
    ValueAndError<T> u[3];
    ValueAndError<T> v[3];
    for (int axis = 0; axis < 3; ++axis) {
      u[axis] = subtract(corners_[1][axis], corners_[0][axis]);
      v[axis] = subtract(corners_[2][axis], corners_[0][axis]);
    }
    normal[0] = subtract_products(u[1], v[2], u[2], v[1]);
    normal[1] = subtract_products(u[2], v[0], u[0], v[2]);
    normal[2] = subtract_products(u[0], v[1], u[1], v[0]);
  }

  /// The offset along the line of two faces.
  KOKKOS_INLINE_FUNCTION T intersect_line(Vertex vertex, ValueAndError<T> const (&normal)[3]) const {
    int const line_axis = 3 - vertex.face / 2 - (vertex.support - first_face_support) / 2;
    Vec3<T> const point = get_line_point(vertex, bounds_[2 * line_axis]);
    Vec3<T> const origin = get_corner(0);
    auto const xy =
        subtract_products(normal[0], subtract(origin.x, point.x), normal[1], subtract(point.y, origin.y));
    auto const depth = subtract_products(xy, ValueAndError<T>{1, 0}, normal[2], subtract(point.z, origin.z));
    return depth.value / normal[line_axis].value * scale_.inverse_factor;
  }

  // Plain arrays, because a variable axis of a `Vec3` costs a branch.
  T corners_[4][3];  ///< the last one repeats the first
  T bounds_[6];      ///< of each face
  Scale<T> scale_;
  Vertex vertices_[max_clipped_vertex_count];
  int count_ = 3;
};

}  // namespace geokos::impl
