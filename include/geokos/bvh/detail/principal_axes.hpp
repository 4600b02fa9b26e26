#pragma once

#include <geokos/bvh/detail/error_bounds.hpp>
#include <geokos/bvh/detail/frame.hpp>
#include <geokos/math/basis.hpp>
#include <geokos/parallel/detail/float3.hpp>
#include <geokos/parallel/detail/lanes.hpp>

namespace geokos::impl {

/// A symmetric 3 x 3 matrix.
template <class Float>
struct Symmetric {
  Vec3<Float> diagonal;
  Vec3<Float> off;  ///< xy, yz and zx

  KOKKOS_FORCEINLINE_FUNCTION Vec3<Float> operator*(Vec3<Float> const& a) const {
    return diagonal * a +
           Vec3<Float>{off.x * a.y + off.z * a.z, off.x * a.x + off.y * a.z, off.z * a.x + off.y * a.y};
  }
};

/// The AABB and the covariance of some points or OBBs.
class Moments {
 public:
  /// Sums are taken about a point among the parts, to avoid cancellation.
  KOKKOS_FORCEINLINE_FUNCTION void start_at(Vec3f p) { origin_ = to_float3(p); }

  template <std::size_t N>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(Kokkos::Array<Vec3f, N> const& points) {
    for (std::size_t i = 0; i < N; ++i) {
      Float3 const p = to_float3(points[i]);
      range_.include(p, p);
      add_point(p);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(Box<float> const& aabb, Frame const& frame, Vec3f half) {
    if (count_ == 0) start_at(frame.get_origin());
    range_.include(to_float3(aabb.low), to_float3(aabb.high));
    add_point(to_float3(frame.get_origin()));
    for (int i = 0; i < 3; ++i) add_outer_product(to_float3(frame.get_axis(i)), square(half[i]) * (1.0F / 3));
  }

  KOKKOS_FORCEINLINE_FUNCTION Box<float> get_box() const { return range_.to_box(); }

  /// Times the number of parts.
  KOKKOS_FORCEINLINE_FUNCTION Symmetric<float> get_covariance() const {
    Moments central = *this;
    central.add_outer_product(sum_, -1 / static_cast<float>(count_));
    return {to_vec3(central.diagonal_), to_vec3(central.off_)};
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add_point(Float3 p) {
    sum_ += p - origin_;
    add_outer_product(p - origin_, 1);
    ++count_;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_outer_product(Float3 a, float weight) {
    Float3 const b = a * weight;
    diagonal_ += a * b;
    off_ += Float3{a[1], a[2], a[0]} * b;
  }

  Float3Range range_;
  Float3 origin_{}, sum_{}, diagonal_{}, off_{};
  int count_ = 0;
};

/// Approximate principal axes of a covariance, with the least variance along the normal. They are orthonormal
/// to rounding whatever the input. It is branch-free.
///
/// The tangent comes from one power iteration that starts on a coordinate axis. So it follows a long patch,
/// and on a round one stays parallel to the planes by which the BVH was split.
template <class Float>
KOKKOS_FORCEINLINE_FUNCTION Basis<Float> compute_principal_axes(Symmetric<Float> covariance) {
  using Vector = Vec3<Float>;
  Float const zero{}, one = splat<Float>(1);
  auto const to_unit = [&](Vector const& a)
                           GEOKOS_INLINE_LAMBDA { return a * Vector::filled(one / sqrt(squared_norm(a))); };
  auto const [xx, yy, zz] = covariance.diagonal;
  Float const max_variance = lane_max(lane_max(xx, yy), zz);
  Vector const start =
      select_vector(xx == max_variance, Vector{one, zero, zero},
                    select_vector(yy == max_variance, Vector{zero, one, zero}, Vector{zero, zero, one}));
  // A negligible covariance counts as isotropic.
  Vector const shrink = Vector::filled(one / lane_max(max_variance, splat<Float>(tiny_square)));
  covariance = {select_vector(max_variance > tiny_square, covariance.diagonal * shrink, Vector::filled(one)),
                select_vector(max_variance > tiny_square, covariance.off * shrink, Vector{})};

  Vector const tangent = to_unit(covariance * start);

  // The rest is a 2 x 2 eigenproblem in the plane orthogonal to the tangent.
  auto const plane = complete_basis(tangent);
  Vector const u = plane.tangent, v = plane.bitangent, image = covariance * u;
  Float const uu = dot(u, image), uv = dot(v, image), vv = dot(v, covariance * v);
  Float const half_gap = (uu - vv) / 2, radius = fast_sqrt(square(half_gap) + square(uv));
  Float const major = abs(half_gap) + radius + roundoff<float> / 64;  // never zero
  Vector const major_axis =
      u * Vector::filled(half_gap >= 0 ? major : uv) + v * Vector::filled(half_gap >= 0 ? uv : major);
  Vector const normal = to_unit(cross(tangent, major_axis));
  return {tangent, cross(normal, tangent), normal};
}

/// A covariance in each lane.
template <class Lanes>
class Covariances {
 public:
  KOKKOS_FORCEINLINE_FUNCTION void set(int lane, Symmetric<float> const& covariance) {
    diagonal_.set(lane, covariance.diagonal);
    off_.set(lane, covariance.off);
  }

  struct Axes {
    LaneVectors<Lanes> rows[3];

    KOKKOS_FORCEINLINE_FUNCTION Frame operator[](int lane) const {
      return Frame::from_axes(rows[0][lane], rows[1][lane], rows[2][lane]);
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION Axes get_axes() const {
    return bit_cast<Axes>(compute_principal_axes<typename Lanes::Float>({diagonal_.load(), off_.load()}));
  }

 private:
  LaneVectors<Lanes> diagonal_{}, off_{};
};

}  // namespace geokos::impl
