#pragma once

#include <geokos/surface/detail/fan_hubs.hpp>
#include <geokos/surface/detail/planar_separation.hpp>

// Float tests of a packet of triangles against the nodes and the other triangles of their own surface. A
// test clears a lane only if no displacement of the vertices by `tolerance` could make it intersect.

namespace geokos::impl {

/// The float test of a packet against one triangle.
struct PairEstimate {
  Mask may_touch;
  Mask shares_corner[3];  ///< for each oriented corner of the lanes' triangles
};

/// A triangle in each lane. Local coordinates are in the frame of its `PrecomputedTriangle`.
template <class Lanes>
class TrianglePacket {
  using Float = typename Lanes::Float;
  using Word = typename Lanes::Word;
  using Vector = Vec3<Float>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION TrianglePacket(SortedTriangles const& mesh,
                                             PerLane<Lanes, int> const& sorted_indices) {
    LaneVectors<Lanes> points[3], axes[3], offsets;
    LaneVectors<Lanes, int> vertices;
    PerLane<Lanes, float> error_bounds;
    for (int lane = 0; lane < Lanes::per_thread; ++lane) {
      int const i = sorted_indices[lane];
      PrecomputedTriangle const& precomputed = fetch(mesh.precomputed[i]);
      for (int k = 0; k < 3; ++k) {
        points[k].set(lane, mesh.rounded[i][k]);
        axes[k].set(lane, precomputed.frame.get_axis(k));
      }
      offsets.set(lane, precomputed.frame.get_column(3));
      vertices.set(lane, fetch(mesh.triangles[i]).get_oriented());
      error_bounds[lane] = precomputed.error_bound;
    }
    vertices_ = vertices.template load<Word>();
    offset_ = offsets.load();
    error_bound_ = to_lanes<Lanes>(error_bounds);
    for (int k = 0; k < 3; ++k) {
      points_[k] = points[k].load();
      axes_[k] = axes[k].load();
    }
    for (int k = 0; k < 3; ++k) local_points_[k] = to_local(points_[k], offset_);
    box_ = LaneBox<Float>::enclose(points_);
    local_box_ = LaneBox<Float>::enclose(local_points_);
  }

  KOKKOS_FORCEINLINE_FUNCTION LaneBox<Float> const& get_box() const { return box_; }

  /// The lanes whose AABB is much larger than their triangle.
  KOKKOS_FORCEINLINE_FUNCTION Mask find_loose() const {
    Vector const size = box_.high - box_.low, local = local_box_.high - local_box_.low;
    return ~not_greater(size.x * size.y + size.y * size.z + size.z * size.x, 8 * local.x * local.y);
  }

  KOKKOS_FORCEINLINE_FUNCTION Mask may_touch(Box<float> const& box, Float tolerance) const {
    return not_greater(box_.get_max_gap(box), tolerance);
  }

  /// Tries the axes of the OBB and those of each triangle.
  KOKKOS_FORCEINLINE_FUNCTION Mask may_touch(Obb const& obb, Float tolerance) const {
    Vec3f const origin = obb.frame.get_origin();
    Vector const center = to_local(origin, offset_);
    Vector radius = Vector::filled(splat<Float>(
        get_error_bound(fast_sqrt(squared_norm(component_abs(obb.frame.get_column(3)) + obb.half)))));
    for (int k = 0; k < 3; ++k) {
      Vector const half_axis = to_local(obb.frame.get_axis(k) * obb.half[k], Vector{});
      radius += Vector{abs(half_axis.x), abs(half_axis.y), abs(half_axis.z)};
    }
    Float const gap = local_box_.get_max_gap(LaneBox<Float>{center - radius, center + radius});
    return not_greater(lane_max(gap, measure_gap(obb, points_)), tolerance + error_bound_);
  }

  /// For a node whose triangles share `hub`. Two triangles with a common vertex intersect along a ray from
  /// it. So a lane with that vertex tests only its opposite edge, scaled about the hub into `hub.radius`.
  KOKKOS_FORCEINLINE_FUNCTION Mask may_touch(Obb const& obb, FanHub hub, Float tolerance) const {
    auto const vertex = static_cast<std::uint32_t>(hub.vertex);
    auto const get_corner = [&](int k) GEOKOS_INLINE_LAMBDA {
      return select_vector(vertices_.x == vertex, points_[k],
                           select_vector(vertices_.y == vertex, points_[(k + 1) % 3], points_[(k + 2) % 3]));
    };
    Vector const apex = get_corner(0), left = get_corner(1) - apex, right = get_corner(2) - apex;
    Float const margin = tolerance + 2 * error_bound_;
    Float const length = fast_sqrt(lane_max(squared_norm(left), squared_norm(right))) + margin;
    Vector const scale = Vector::filled(lane_min(positive_part(hub.radius - margin), length) / length);
    Float const gap = measure_gap(obb, {apex + left * scale, apex + right * scale, apex + right * scale});
    return not_greater(lane_min(gap, match_vertex(vertices_, vertex)), margin);
  }

  /// Projects each pair along the sum of its normals, which unfolds neighbors even across a sharp edge. Any
  /// projection is valid, so only the errors of the positions count, and not those of the axes or normals.
  KOKKOS_FORCEINLINE_FUNCTION PairEstimate estimate_pair(SortedTriangles const& mesh, int other,
                                                         Float tolerance) const {
    PrecomputedTriangle const& precomputed = mesh.precomputed[other];
    auto const other_vertices = vec3_cast<std::uint32_t>(fetch(mesh.triangles[other]).get_oriented());
    ProjectedTriangle<Float> s, t;
    for (int k = 0; k < 3; ++k) {
      s.points[k] = local_points_[k];
      t.points[k] = to_local(mesh.rounded[other][k], offset_);
      s.shared[k] = match_vertex(other_vertices, vertices_[k]);
      t.shared[k] = match_vertex(vertices_, other_vertices[k]);
    }
    Float const error = lane_max(error_bound_, splat<Float>(precomputed.error_bound)) + tolerance;
    Mask const is_near_plane = not_greater(local_box_.get_gap(LaneBox<Float>::enclose(t.points), 2), error);

    Vector const normal = to_local(precomputed.frame.get_axis(2), Vector{});
    Float const inverse_z =
        fast_divide(splat<Float>(1), lane_max(1 + normal.z, splat<Float>(min_projection_slope)));
    Vector const shear{normal.x * inverse_z, normal.y * inverse_z, Float{}};
    // `s` lies in the plane z = 0 to within its error bound, so the shear moves `t` only.
    for (int k = 0; k < 3; ++k) t.points[k] -= shear * Vector::filled(t.points[k].z);
    Float const area_error = bound_area_error(local_box_, LaneBox<Float>::enclose(t.points),
                                              error * (1 + abs(shear.x) + abs(shear.y)));
    auto const first = s.measure_clearance(t), second = t.measure_clearance(s);

    PairEstimate estimate{};
    for (int k = 0; k < 3; ++k) estimate.shares_corner[k] = not_greater(splat<Float>(1), s.shared[k]);
    Mask const is_adjacent =
        estimate.shares_corner[0] | estimate.shares_corner[1] | estimate.shares_corner[2];
    estimate.may_touch =
        (is_adjacent & not_greater(lane_min(first.of_corners, second.of_corners), area_error)) |
        (~is_adjacent & is_near_plane &
         not_greater(lane_max(first.of_triangle, second.of_triangle), area_error));
    return estimate;
  }

 private:
  /// Rotates `p` to the axes of each triangle, and adds `offset`.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION Vector to_local(Vec3<T> const& p, Vector const& offset) const {
    auto const project = [&](int k) GEOKOS_INLINE_LAMBDA {
      return p.x * axes_[k].x + (p.y * axes_[k].y + (p.z * axes_[k].z + offset[k]));
    };
    return {project(0), project(1), project(2)};
  }

  /// `huge_length` where `vertex` is one of `corners`, and otherwise 0.
  template <class Corner, class Vertex>
  KOKKOS_FORCEINLINE_FUNCTION static Float match_vertex(Vec3<Corner> const& corners, Vertex vertex) {
    Float result{};
    for (int k = 0; k < 3; ++k) result = corners[k] == vertex ? splat<Float>(huge_length) : result;
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION static Float measure_gap(Obb const& obb, LaneTriangle<Float> const& points) {
    auto const box =
        LaneBox<Float>::enclose({obb.frame(points[0]), obb.frame(points[1]), obb.frame(points[2])});
    return box.get_max_gap(Box<float>{-obb.half, obb.half});
  }

  Vec3<Word> vertices_;
  LaneTriangle<Float> points_, local_points_;
  Kokkos::Array<Vector, 3> axes_;
  Vector offset_;
  LaneBox<Float> box_, local_box_;
  Float error_bound_;
};

}  // namespace geokos::impl
