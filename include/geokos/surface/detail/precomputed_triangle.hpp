#pragma once

#include <geokos/bvh/detail/aabb.hpp>
#include <geokos/bvh/detail/error_bounds.hpp>
#include <geokos/bvh/detail/frame.hpp>
#include <geokos/math/basis.hpp>
#include <geokos/parallel/detail/lanes.hpp>

namespace geokos::impl {

/// The float test of rays along an axis against a triangle.
struct CrossingEstimate {
  Mask possible;
  Mask certain;
  int facing;  ///< +1 if the rays would exit through the front, and -1 if they would enter there
};

/// The float test of lines against a triangle. A line reaches its plane after `ahead / steepness`, and is
/// then at most `outside / steepness` from the triangle, which is negative within it.
template <class Float>
struct HitEstimate {
  Float outside, ahead, steepness;
  Float error_bound;  ///< of `outside` and `ahead`
};

/// A triangle in float, in its own frame: the corners are (-left, 0, 0), (right, 0, 0) and (0, height, 0),
/// and the front faces +z. It decides most tests, for a whole packet at once.
struct alignas(16) PrecomputedTriangle {
  Frame frame;
  float left, right, height;
  float error_bound;  ///< its contribution to the error of any distance from it

  /// The altitude splits the triangle into two right triangles, and the closest point is on the one on p's
  /// side.
  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION Float squared_distance(Vec3<Float> const& point) const {
    Vec3<Float> const p = frame(point);
    Float const base = select_by_sign(p.x, splat<Float>(left), splat<Float>(right));
    Float const inward = base - abs(p.x);
    Float const along_slope = fast_divide(inward * base + p.y * height, base * base + height * height);
    Float const t = lane_min(positive_part(along_slope), splat_opaque<Float>(1));
    Float const x = positive_part(t * base - inward);
    Float const y = p.y - lane_min(positive_part(p.y), t * height);
    return x * x + y * y + p.z * p.z;
  }

  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION CrossingEstimate estimate_crossing(Vec3<Float> const& origin,
                                                                 AxisDirection direction,
                                                                 Float origin_error) const {
    Vec3<Float> const p = frame(origin);
    Vec3f const d = frame.get_column(direction.axis);
    float const z_sign = d.z < 0 ? -1 : 1, facing = z_sign * float(direction.sign);
    auto const [from_edges, from_tips] = measure_gaps(p, d, z_sign);
    Float const error = origin_error + error_bound, overshoot = p.z * facing;
    return {not_greater(lane_max(lane_max(from_edges, from_tips), overshoot * abs(d.z)), error),
            not_greater(lane_max(from_edges, overshoot), -error), static_cast<int>(facing)};
  }

  /// `direction` has unit length.
  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION HitEstimate<Float> estimate_hit(Vec3<Float> const& origin,
                                                              Vec3<Float> const& direction,
                                                              Float origin_error) const {
    Vec3<Float> const p = frame(origin), d = frame.to_local(direction);
    Float const z_sign = d.z < 0 ? splat<Float>(-1) : splat<Float>(1);
    auto const [from_edges, from_tips] = measure_gaps(p, d, z_sign);
    return {lane_max(from_edges, from_tips), -p.z * z_sign, abs(d.z), origin_error + 2 * error_bound};
  }

 private:
  template <class Float>
  struct Gaps {
    Float from_edges, from_tips;
  };

  /// Lower bounds on how far outside the triangle each line intersects its plane, times the line's steepness.
  template <class Float, class Slope>
  KOKKOS_FORCEINLINE_FUNCTION Gaps<Float> measure_gaps(Vec3<Float> const& p, Vec3<Slope> const& d,
                                                       Slope z_sign) const {
    Slope const steepness = abs(d.z);
    Float const x = p.x * steepness - p.z * (z_sign * d.x), y = p.y * steepness - p.z * (z_sign * d.y);
    Float const below_apex = height * steepness - y;
    Float const from_slopes = lane_max(x * height - below_apex * right, x * -height - below_apex * left);
    return {lane_max(from_slopes * fast_divide(1.0F, left + right + height), -y),
            lane_max(x - right * steepness, -left * steepness - x)};
  }
};

/// A `PrecomputedTriangle` in each lane.
template <class Lanes>
class PrecomputedLanes {
  using Float = typename Lanes::Float;
  using Vector = Vec3<Float>;

 public:
  /// The corners are in BVH space. It is branch-free.
  KOKKOS_FORCEINLINE_FUNCTION PrecomputedLanes(Vector a, Vector b, Vector c) {
    Float const magnitude = fast_sqrt(lane_max(lane_max(squared_norm(a), squared_norm(b)), squared_norm(c)));
    // Rotate the corners until (a, b) is the longest edge, so that c lies over it.
    for (int rotation = 0; rotation < 2; ++rotation) {
      auto const is_shorter = squared_norm(b - a) < lane_max(squared_norm(c - b), squared_norm(a - c));
      Vector const old_a = a;
      a = select_vector(is_shorter, b, a);
      b = select_vector(is_shorter, c, b);
      c = select_vector(is_shorter, old_a, c);
    }
    auto const tiny = splat<Float>(tiny_length);
    auto const avoid_zero = [&](Float x) GEOKOS_INLINE_LAMBDA { return x < 0 ? x - tiny : x + tiny; };
    Vector const base{avoid_zero(b.x - a.x), b.y - a.y, b.z - a.z}, side = c - a;
    Float const length = fast_sqrt(squared_norm(base));
    Vector const x = base * Vector::filled(1 / length);
    // Starting from a basis keeps the frame orthonormal, also where rounding hides the triangle's height.
    auto const basis = complete_basis(x);
    Float const u = avoid_zero(dot(side, basis.tangent)), v = dot(side, basis.bitangent);
    Float const height = fast_sqrt(u * u + v * v), left = dot(side, x);
    Vector const y =
        basis.tangent * Vector::filled(u / height) + basis.bitangent * Vector::filled(v / height);
    Vector const z = cross(x, y);
    set_row(0, x, -(dot(x, a) + left));
    set_row(1, y, -dot(y, a));
    set_row(2, z, -dot(z, a));
    set_row(3, {lane_max(left, tiny), lane_max(length - left, tiny), height},
            get_error_bound(magnitude + length));
  }

  KOKKOS_FORCEINLINE_FUNCTION PrecomputedTriangle operator[](int lane) const {
    Kokkos::Array<float, size> fields;
    for (int i = 0; i < size; ++i) fields[i] = fields_[i][lane];
    return bit_cast<PrecomputedTriangle>(fields);
  }

 private:
  static constexpr int size = sizeof(PrecomputedTriangle) / sizeof(float);

  KOKKOS_FORCEINLINE_FUNCTION void set_row(int row, Vector const& first_three, Float last) {
    Float const values[] = {first_three.x, first_three.y, first_three.z, last};
    for (int i = 0; i < 4; ++i) fields_[4 * row + i] = from_lanes<Lanes>(values[i]);
  }

  PerLane<Lanes, float> fields_[size];
};

}  // namespace geokos::impl
