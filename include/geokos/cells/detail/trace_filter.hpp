#pragma once

#include <geokos/shapes/detail/bilinear_patch.hpp>

// The floating-point filters of a trace. Each either agrees with trace_crossings.hpp or is undecided. Every
// comparison is written so that a NaN or an overflow leaves it undecided.

namespace geokos::impl {

/// Sheared, right-handed coordinates in which a segment is x = y = 0, 0 <= z <= 1. In a planar mesh, x lies
/// in the mesh's plane.
struct SegmentFrame {
  Vec3d origin;
  Vec3d x_row;
  Vec3d y_row;
  Vec3d z_row;
  double z_scale;

  KOKKOS_FORCEINLINE_FUNCTION SegmentFrame(Vec3d from, Vec3d to) : origin(from) {
    Vec3d const step = to - from;
    double const length = max_norm(step);
    bool const is_along_x = abs(step.x) == length;
    bool const is_along_y = !is_along_x && abs(step.y) == length;
    double const inverse = 1 / (is_along_x ? step.x : is_along_y ? step.y : step.z);
    Vec3d const slope = step * inverse;
    double const handedness = (inverse > 0) != is_along_y ? 1 : -1;
    x_row = is_along_x ? Vec3d{-slope.y, 1, 0} : is_along_y ? Vec3d{1, -slope.x, 0} : Vec3d{1, 0, -slope.x};
    y_row = handedness * (is_along_x   ? Vec3d{-slope.z, 0, 1}
                          : is_along_y ? Vec3d{0, -slope.z, 1}
                                       : Vec3d{0, 1, -slope.y});
    z_row = is_along_x ? Vec3d{inverse, 0, 0} : is_along_y ? Vec3d{0, inverse, 0} : Vec3d{0, 0, inverse};
    z_scale = abs(inverse);
  }

  /// `offset` is relative to `origin`. x and y are at most twice its max norm, and within 8u times that norm.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d project(Vec3d offset) const {
    return {dot(x_row, offset), dot(y_row, offset), dot(z_row, offset)};
  }
};

/// The sign tells on which side of the projected edge ab the segment's line passes.
KOKKOS_FORCEINLINE_FUNCTION double get_edge_function(Vec3d a, Vec3d b) {
  return a.x * b.y - a.y * b.x;
}

/// The error bound of `get_edge_function`, for offsets whose max norm is at most `radius`.
KOKKOS_FORCEINLINE_FUNCTION double get_edge_error_bound(double radius) {
  return square(32 * radius) * (roundoff<double> / 8) + min_normal<double>;
}

/// A point closer to a bilinear patch than this, as a volume over the cube of the radius, may be on the
/// patch.
inline constexpr double patch_margin = 0x1p-36;

/// Where the line of a segment crosses one edge, triangle or patch, before the segment's end.
struct PieceCrossings {
  bool is_decided = true;
  bool is_behind = false;  ///< whether the number of crossings before the segment's start is odd
  int count = 0;           ///< of the crossings within the segment; 2 only for a patch
  int facing = 0;          ///< the sign of normal . direction at the first; the second has the opposite
  double t = 0;
  double second_t = 0;

  /// Adds the crossing at t = `height` / `rate`. Both are within `error_bound`.
  KOKKOS_FORCEINLINE_FUNCTION void add(double height, double rate, double error_bound) {
    constexpr double max_error_bound = 0x1p900;
    error_bound += min_normal<double>;
    is_decided &=
        abs(height) > error_bound && abs(height - rate) > error_bound && error_bound < max_error_bound;
    if ((height < 0) != (rate < 0)) {
      is_behind = !is_behind;
    } else if (abs(height) < abs(rate)) {
      ++count;
      facing = sign(rate);
      t = height / rate;
    }
  }
};

/// For an edge of a planar mesh. The sign of `facing` is arbitrary.
KOKKOS_FORCEINLINE_FUNCTION PieceCrossings filter_edge(SegmentFrame const& frame, Vec3d a, Vec3d b) {
  a -= frame.origin;
  b -= frame.origin;
  double const radius = max(max_norm(a), max_norm(b));
  double const error_bound = (32 * radius) * (roundoff<double> / 2) + min_normal<double>;
  a = frame.project(a);
  b = frame.project(b);
  if (!(abs(a.x) > error_bound && abs(b.x) > error_bound)) return PieceCrossings{false};
  PieceCrossings crossings;
  if ((a.x < 0) != (b.x < 0))
    crossings.add(b.x * a.z - a.x * b.z, b.x - a.x,
                  8 * error_bound * radius * frame.z_scale + 4 * error_bound);
  return crossings;
}

KOKKOS_FORCEINLINE_FUNCTION PieceCrossings filter_triangle(SegmentFrame const& frame, Vec3d a, Vec3d b,
                                                           Vec3d c) {
  a -= frame.origin;
  b -= frame.origin;
  c -= frame.origin;
  double const radius = max(max(max_norm(a), max_norm(b)), max_norm(c));
  double const error_bound = get_edge_error_bound(radius);
  a = frame.project(a);
  b = frame.project(b);
  c = frame.project(c);
  Vec3d const weights{get_edge_function(b, c), get_edge_function(c, a), get_edge_function(a, b)};
  double const low = min(min(weights.x, weights.y), weights.z);
  double const high = max(max(weights.x, weights.y), weights.z);
  if (min(-low, high) > error_bound) return {};
  if (!(max(low, -high) > error_bound)) return PieceCrossings{false};
  PieceCrossings crossings;
  crossings.add(dot(weights, Vec3d{a.z, b.z, c.z}), weights.x + weights.y + weights.z,
                error_bound * (8 * radius * frame.z_scale + 4));
  return crossings;
}

/// A quadratic in Bernstein form. It vanishes at the parameter of each ruling that the line intersects.
struct RulingQuadratic {
  double first;
  double middle;
  double last;

  KOKKOS_FORCEINLINE_FUNCTION double get_discriminant() const { return middle * middle - first * last; }

  KOKKOS_FORCEINLINE_FUNCTION double get_discriminant_error_bound(double error_bound) const {
    return 4 * error_bound * (abs(first) + abs(middle) + abs(last) + error_bound) + min_normal<double>;
  }

  /// Positive if all coefficients have one sign, so that there is no root in [0, 1].
  KOKKOS_FORCEINLINE_FUNCTION double get_clearance() const {
    return max(min(min(first, middle), last), -max(max(first, middle), last));
  }

  /// Whether [0, 1] has a root whose slope has the sign `slope`. The discriminant must be positive.
  KOKKOS_FORCEINLINE_FUNCTION bool has_root(int slope) const {
    return (first < 0) != (last < 0) ? (last > 0) == (slope > 0) : (middle < 0) != (first < 0);
  }

  KOKKOS_FORCEINLINE_FUNCTION double find_root(int slope) const {
    double const half_slope = slope * sqrt(max(get_discriminant(), 0.0));
    double const rise = middle - first;
    return half_slope * rise > 0 ? -first / (rise + half_slope)
                                 : (half_slope - rise) / (last - middle - rise);
  }
};

/// The intersection of a line and a patch. It is at t = `height` / `rate`.
struct PatchRoot {
  double u;
  double v;
  double height;
  double rate;
};

/// A patch in the coordinates of a `SegmentFrame`.
struct ProjectedPatch : BilinearPatch {
  KOKKOS_FORCEINLINE_FUNCTION RulingQuadratic get_u_quadratic() const {
    return {get_edge_function(a, d), (get_edge_function(a, c) + get_edge_function(b, d)) / 2,
            get_edge_function(b, c)};
  }

  KOKKOS_FORCEINLINE_FUNCTION RulingQuadratic get_v_quadratic() const {
    return {get_edge_function(b, a), (get_edge_function(b, d) - get_edge_function(a, c)) / 2,
            get_edge_function(c, d)};
  }

  /// The root at which normal . direction has the sign `facing`. Its t is that of the tangent plane, so
  /// errors in u and v affect it only to second order.
  KOKKOS_FORCEINLINE_FUNCTION PatchRoot find_root(int facing) const {
    double const u = get_u_quadratic().find_root(facing);
    double const v = get_v_quadratic().find_root(facing);
    Vec3d const normal = cross(get_u_tangent(v), get_v_tangent(u));
    return {u, v, dot(normal, get_point(u, v)), normal.z};
  }
};

/// Two crossings within the segment leave it undecided.
KOKKOS_FORCEINLINE_FUNCTION PieceCrossings filter_patch(SegmentFrame const& frame, Vec3d a, Vec3d b, Vec3d c,
                                                        Vec3d d) {
  a -= frame.origin;
  b -= frame.origin;
  c -= frame.origin;
  d -= frame.origin;
  double const radius = max(max(max_norm(a), max_norm(b)), max(max_norm(c), max_norm(d)));
  double const error_bound = get_edge_error_bound(radius);
  ProjectedPatch const patch{{frame.project(a), frame.project(b), frame.project(c), frame.project(d)}};
  RulingQuadratic const in_u = patch.get_u_quadratic();
  RulingQuadratic const in_v = patch.get_v_quadratic();
  if (max(in_u.get_clearance(), in_v.get_clearance()) > error_bound) return {};
  double const discriminant = in_u.get_discriminant();
  double const discriminant_error_bound = 4 * in_u.get_discriminant_error_bound(error_bound);
  if (discriminant < -discriminant_error_bound) return {};
  double const min_edge = min(min(abs(in_u.first), abs(in_u.last)), min(abs(in_v.first), abs(in_v.last)));
  if (!(min_edge > error_bound && discriminant > discriminant_error_bound && is_finite(discriminant)))
    return PieceCrossings{false};
  bool const has_front_root = in_u.has_root(1) && in_v.has_root(1);
  bool const has_back_root = in_u.has_root(-1) && in_v.has_root(-1);
  PieceCrossings crossings;
  for (int k = 0; k < int{has_front_root} + int{has_back_root}; ++k) {
    PatchRoot const root = patch.find_root(k == 0 && has_front_root ? 1 : -1);
    crossings.add(root.height, root.rate,
                  patch_margin * square(radius) * (radius * frame.z_scale) + 4 * error_bound);
  }
  crossings.is_decided &= crossings.count < 2;
  return crossings;
}

/// The crossing by which a segment leaves a cell. A piece is an edge, a triangle or a patch of a face.
struct CellExit {
  static constexpr int none = -1;  ///< the segment ends in the cell
  static constexpr int undecided = -2;

  int face = undecided;
  int piece = 0;
  int facing = 0;
  double t = 1;
};

}  // namespace geokos::impl
