#pragma once

#include <geokos/bvh/detail/obb.hpp>
#include <geokos/bvh/detail/packet.hpp>
#include <geokos/shapes/closest_on_triangle.hpp>
#include <geokos/shapes/measures.hpp>
#include <geokos/surface/detail/triangle_bvh.hpp>

// Caps are triangles that have the same boundary as an open surface. The surface less its caps is closed, so
// its winding number is an integer, and the caps' own is estimated here with a guaranteed error: distant
// clusters count as dipoles with a second-order term, as in Barill et al. (2018), and near triangles one by
// one.

namespace geokos::impl {

/// The symmetric part of a 3 x 3 matrix, as the coefficients of its quadratic form.
struct QuadraticForm {
  Vec3f squares;   ///< xx, yy, zz
  Vec3f products;  ///< yz, zx, xy

  /// Adds the outer product of a and b.
  KOKKOS_FORCEINLINE_FUNCTION void add(Vec3f a, Vec3f b) {
    squares += a * b;
    products += Vec3f{a.y * b.z + a.z * b.y, a.z * b.x + a.x * b.z, a.x * b.y + a.y * b.x};
  }

  /// A row of an upper triangular matrix with this form.
  KOKKOS_FORCEINLINE_FUNCTION Vec3f get_row(int i) const {
    return i == 0   ? Vec3f{squares.x, products.z, products.y}
           : i == 1 ? Vec3f{0, squares.y, products.x}
                    : Vec3f{0, 0, squares.z};
  }

  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION Float operator()(Vec3<Float> const& p) const {
    return p.x * (p.x * squares.x + p.y * products.z + p.z * products.y) +
           p.y * (p.y * squares.y + p.z * products.x) + p.z * p.z * squares.z;
  }
};

/// An OBB with the moments of the triangles in it, in the box's frame.
struct DipoleObb : Obb {
  Vec3f vector_area;
  QuadraticForm moment;  ///< the integral of the outer product of the normal and the position
  float area_error;      ///< of the vector area. That of `moment` is at most 4 |half| times as much.
  float area;            ///< an upper bound on that of the triangles
  float spread;  ///< an upper bound on the integral, over them, of the squared distance to the OBB's center

  template <class ForEachPart>
  KOKKOS_FORCEINLINE_FUNCTION static DipoleObb enclose(ForEachPart const& for_each_part,
                                                       Box<float> const& aabb, Frame const& axes) {
    DipoleObb box{Obb::enclose(for_each_part, aabb, axes), {}, {}, 0, 0, 0};
    float const error_bound = get_error_bound(norm(box.frame.get_origin()) + norm(box.half));
    auto add = [&](auto const& part) { box.add(part, error_bound); };
    for_each_part(add);
    box.spread = min(box.spread, box.area * squared_norm(box.half));
    return box;
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION void add(RoundedTriangle const& corners, float error_bound) {
    Vec3f const a = frame(corners[0]), b = frame(corners[1]), c = frame(corners[2]);
    Vec3f const part = cross(b - a, c - a) / 2;
    // Rounding moves the corners, which can add or remove a strip along each edge.
    float const strips = error_bound * (norm(b - a) + norm(c - b) + norm(a - c) + error_bound);
    float const mean_square =
        (squared_norm(a) + squared_norm(b) + squared_norm(c) + squared_norm(a + b + c)) / 12;
    vector_area += part;
    moment.add(part, (a + b + c) / 3);
    area_error += strips;
    area += norm(part) + strips;
    spread += (norm(part) + strips) * square(sqrt(mean_square) + error_bound);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add(DipoleObb const& part, float error_bound) {
    auto const rotate = [&](Vec3f v) { return frame.to_local(part.frame.from_local(v)); };
    Vec3f const center = frame(part.frame.get_origin());
    vector_area += rotate(part.vector_area);
    moment.add(rotate(part.vector_area), center);
    for (int i = 0; i < 3; ++i)
      moment.add(frame.to_local(part.frame.get_axis(i)), rotate(part.moment.get_row(i)));
    area_error += part.area_error + dipole_rotation_error * part.area;
    area += part.area;
    spread += square(sqrt(part.spread) + sqrt(part.area) * (norm(center) + error_bound));
  }
};

/// The caps' winding number for each lane.
template <class Float>
struct CapEstimate {
  Float value{};
  Float error{};
  Float clearance;  ///< no cap is nearer than this, in BVH space
};

/// atan2(y, x) within 1.3e-5, and within 1.5e-4 of its value (Abramowitz and Stegun, 4.4.47).
template <class Float>
KOKKOS_FORCEINLINE_FUNCTION Float fast_atan2(Float y, Float x) {
  constexpr float quarter = pi<float> / 4;
  Float const t = fast_divide(lane_min(abs(x), abs(y)),
                              lane_max(lane_max(abs(x), abs(y)), splat<Float>(tiny_length * tiny_length)));
  Float const s = t * t;
  Float angle = t * (0.9998660F + s * (-0.3302995F + s * (0.1801410F + s * (-0.0851330F + s * 0.0208351F))));
  angle = abs(y) > abs(x) ? 2 * quarter - angle : angle;
  angle = x < 0 ? 4 * quarter - angle : angle;
  return y < 0 ? -angle : angle;
}

/// Adds one triangle's solid angle, by the formula of Van Oosterom and Strackee (1983).
template <class Lanes>
KOKKOS_FORCEINLINE_FUNCTION void add_cap(PrecomputedTriangle const& triangle, BvhPoints<Lanes> const& query,
                                         CapEstimate<typename Lanes::Float>& estimate) {
  using Float = typename Lanes::Float;
  Vec3<Float> const p = triangle.frame(query.point);
  Float const error_bound = query.error_bound + triangle.error_bound;
  Float const distance =
      lane_max(fast_sqrt(triangle.squared_distance(query.point)) - error_bound, splat<Float>(tiny_length));
  auto const get_direction = [&](float x, float y) GEOKOS_INLINE_LAMBDA {
    Vec3<Float> const v{x - p.x, y - p.y, -p.z};
    Float const inverse_length = fast_divide(splat<Float>(1), fast_sqrt(squared_norm(v)) + tiny_length);
    return Vec3<Float>{v.x * inverse_length, v.y * inverse_length, v.z * inverse_length};
  };
  Vec3<Float> const a = get_direction(-triangle.left, 0), b = get_direction(triangle.right, 0),
                    c = get_direction(0, triangle.height);
  Float const sine = dot(cross(a, b), c), cosine = 1 + dot(a, b) + dot(b, c) + dot(c, a);
  Float const half_angle = fast_atan2(sine, cosine);

  // Moving an edge by s changes the solid angle by at most pi s / distance. The formula itself loses digits
  // as its sine and cosine vanish. The last term is the arctangent's.
  Float const error = fast_divide(error_bound, distance) +
                      fast_divide(splat<Float>(safety_margin), abs(sine) + abs(cosine) + tiny_length) +
                      lane_min(abs(half_angle) * 3e-5F, splat<Float>(3e-6F));
  estimate.value += half_angle * (1 / (2 * pi<float>));
  estimate.error += error;
  estimate.clearance = lane_min(estimate.clearance, distance);
}

/// The same in double, for a point so near a cap that floats cannot decide its side.
KOKKOS_INLINE_FUNCTION void add_cap(Kokkos::Array<Vec3d, 3> const& corners, Vec3d p,
                                    CapEstimate<float>& estimate) {
  double const factor = get_scale(corners[0] - p, corners[1] - p, corners[2] - p).factor;
  double const distance =
      sqrt(find_closest_on_triangle(p, corners[0], corners[1], corners[2], factor).squared_distance);
  estimate.value += float(solid_angle(p, corners[0], corners[1], corners[2]) / (4 * pi<double>));
  estimate.error +=
      float(min(128 * roundoff<double> / distance, 2.0)) + 4 * roundoff<float> * (1 + abs(estimate.value));
}

/// A cluster counts as a dipole if the error of that is at most `tolerance` in every lane of `active_mask`.
/// `add(sorted_index, estimate)` adds a single cap.
template <class Lanes, class Add>
KOKKOS_FORCEINLINE_FUNCTION auto estimate_caps(TriangleBvh<DipoleObb> const& caps, Lanes lanes,
                                               BvhPoints<Lanes> const& query, Mask active_mask,
                                               float tolerance, Add const& add) {
  using Float = typename Lanes::Float;
  constexpr float inverse_sphere_area = 1 / (4 * pi<float>);
  CapEstimate<Float> estimate{.clearance = splat<Float>(huge_length)};
  traverse(
      caps.obbs,
      [&](BvhNode<DipoleObb> const& node) GEOKOS_INLINE_LAMBDA {
        auto const& fetched = fetch(node);
        DipoleObb const& box = fetched.bound;
        Vec3<Float> const p = box.frame(query.point);
        Float const distance = lane_max(fast_sqrt(box.squared_distance_to_local(p)) - query.error_bound,
                                        splat<Float>(min_dipole_distance / 2));
        // The first and second derivatives of the kernel n . r / |r|^3 are at most 2 / |r|^3 and 6 / |r|^4.
        Float const inverse = fast_divide(splat<Float>(1), distance);
        Float const moment_error =
            box.area * query.error_bound + 4 * box.area_error * (box.half.x + box.half.y + box.half.z);
        Float const error = (box.area_error + (2 * moment_error + 3 * box.spread * inverse) * inverse) *
                            (inverse * inverse * inverse_sphere_area);
        Mask const accepted = not_greater(error, splat<Float>(tolerance)) &
                              not_greater(splat<Float>(min_dipole_distance), distance);
        if (lanes.any(active_mask & ~accepted)) return true;

        Float const inverse_length = fast_divide(splat<Float>(1), fast_sqrt(squared_norm(p)) + tiny_length);
        Float const flux = p.x * box.vector_area.x + p.y * box.vector_area.y + p.z * box.vector_area.z;
        Vec3f const diagonal = box.moment.squares;
        Float const correction =
            diagonal.x + diagonal.y + diagonal.z - 3 * box.moment(p) * inverse_length * inverse_length;
        estimate.value +=
            (correction - flux) * inverse_length * inverse_length * (inverse_length * inverse_sphere_area);
        estimate.error += error;
        estimate.clearance = lane_min(estimate.clearance, distance);
        return false;
      },
      for_each_item([&](int sorted_index) GEOKOS_INLINE_LAMBDA { add(sorted_index, estimate); }));
  return estimate;
}

}  // namespace geokos::impl
