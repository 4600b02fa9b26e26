#pragma once

#include <geokos/config/scalar.hpp>

// The error bounds and range limits of the searches. Lengths are in BVH space, with the mesh in [-1, 1]^3.

namespace geokos::impl {

/// Rounding a point, rotating it into a frame that is orthonormal only to rounding, and measuring a distance
/// there have a relative error below 20 roundoffs.
inline constexpr float relative_error = 24 * roundoff<float>;
/// Covers the lengths whose squares underflow.
inline constexpr float absolute_error = 0x1p-56F;
/// Added to a length that may be zero before a division, as is `tiny_square` to a product of two.
inline constexpr float tiny_length = 0x1p-60F, tiny_square = 0x1p-100F;
/// Added to a component of a unit direction before a division.
inline constexpr float tiny_slope = 0x1p-62F;
/// A relative margin for a few float operations, and one for a single conversion.
inline constexpr float safety_margin = 16 * roundoff<float>, conversion_margin = 4 * roundoff<float>;

/// Coordinates and search radii are clamped to this.
inline constexpr double max_coordinate = 0x1p40;
/// Squared radii are clamped to this, which exceeds any squared distance.
inline constexpr double max_squared_radius = 0x1p90;
/// A search whose squared radius is at least this has found nothing yet.
inline constexpr float unbounded_squared_radius = 0x1p72F;
/// Beyond every search radius, with a finite square.
inline constexpr float huge_length = 0x1p60F;
/// A box this many times as large as its inliers is scaled to them instead.
inline constexpr double outlier_ratio = 0x1p10;

static_assert(square(absolute_error) >= min_normal<float> && square(tiny_length) >= min_normal<float>);
static_assert(16 * tiny_length <= absolute_error,
              "Perturbing a degenerate triangle must stay within its bound.");
static_assert(4 * max_coordinate / tiny_slope < 1 / min_normal<float>, "The slab test must not overflow.");
static_assert(unbounded_squared_radius < square(max_coordinate));
static_assert(3 * square(3 * max_coordinate) < max_squared_radius,
              "A periodic image shifts by max_coordinate.");
static_assert(square(huge_length) > max_squared_radius && 3 * square(huge_length) < 1 / min_normal<float>);

/// Bounds the error of float arithmetic in the position of a point at `magnitude` from the origin.
template <class Float>
KOKKOS_FORCEINLINE_FUNCTION Float get_error_bound(Float magnitude) {
  return relative_error * magnitude + absolute_error;
}

// The winding number of an open surface.

/// From this distance, the winding number of the caps is negligible in every direction.
inline constexpr double cap_horizon = 0x1p30;
/// A cluster of caps counts as a dipole only from this distance.
inline constexpr float min_dipole_distance = 0x1p-35F;
/// The relative error of rotating a vector area from one OBB to another.
inline constexpr float dipole_rotation_error = 0x1p-16F;
/// Covers the float summation of a winding number.
inline constexpr float winding_sum_error = 0x1p-14F;
/// The error of the exact winding number for each boundary edge: a tenth of the documented bound.
inline constexpr double winding_error_per_edge = 0x1p-50;

static_assert(cap_horizon <= max_coordinate);
static_assert(square(min_dipole_distance / 2) * (min_dipole_distance / 2) >= min_normal<float>,
              "The inverse cube of a dipole's distance must be finite.");

/// Within this fraction of a triangle's size, rounding hides the direction to it.
inline constexpr double contact_distance = 0x1p-36;
/// The step along a normal, as a fraction of the triangle's size, at which its sides are classified.
inline constexpr double normal_probe_step = 0x1p-24;

static_assert(normal_probe_step > 1024 * contact_distance);

// Pairs of triangles.

/// The error of a distance along an axis in double, between points that are translated and scaled to near 1.
inline constexpr double separation_error = 128 * roundoff<double>;
/// The least slope of a projection onto a triangle's plane. It limits the growth of errors.
inline constexpr float min_projection_slope = 0x1p-6F;

/// Parts within this fraction of their coordinates always count as touching.
inline constexpr double min_relative_tolerance = 64 * roundoff<double>;
/// The same for a surface with holes. Any nearer to a triangle, a winding number needs every boundary edge.
inline constexpr double open_relative_tolerance = 0x1p-32;
/// A boundary loop is planar if it leaves a plane by at most this fraction of its size.
inline constexpr double planarity_tolerance = 0x1p-20;
/// The largest ratio of a solid's extent to its median triangle. Squared areas need its fourth power.
inline constexpr double max_solid_range = 1e60;

static_assert(square(square(1 / max_solid_range)) > min_normal<double> / square(roundoff<double>));

// Cells.

/// A tetrahedron lower than this fraction of an edge counts as flat.
inline constexpr double flatness_tolerance = 0x1p-40;

}  // namespace geokos::impl
