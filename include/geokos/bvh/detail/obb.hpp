#pragma once

#include <Kokkos_Array.hpp>

#include <geokos/bvh/detail/bvh_transform.hpp>
#include <geokos/bvh/detail/frame.hpp>
#include <geokos/parallel/detail/float3.hpp>

namespace geokos::impl {

/// An oriented bounding box (OBB) that lies flat along a patch of surface. From a distance it is much tighter
/// than an AABB, whose corners protrude from every tilted patch. It is padded by its own error bound.
struct Obb {
  Frame frame;
  Vec3f half;

  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION Float squared_distance(Vec3<Float> const& p) const {
    return squared_distance_to_local(frame(p));
  }

  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION Float squared_distance_to_local(Vec3<Float> const& local) const {
    Float const x = positive_part(abs(local.x) - half.x);
    Float const y = positive_part(abs(local.y) - half.y);
    Float const z = positive_part(abs(local.z) - half.z);
    return x * x + y * y + z * z;
  }

  /// The lines through `points` along `axis` that may intersect the box, by the separating-axis test.
  template <class Float>
  KOKKOS_FORCEINLINE_FUNCTION Mask may_intersect(Vec3<Float> const& points, int axis,
                                                 Float error_bound) const {
    Vec3<Float> const p = frame(points);
    Vec3f const d = frame.get_column(axis), a = component_abs(d);
    return not_greater(lane_max(lane_max(abs(p.y * d.z - p.z * d.y) - (half.y * a.z + half.z * a.y),
                                         abs(p.z * d.x - p.x * d.z) - (half.z * a.x + half.x * a.z)),
                                abs(p.x * d.y - p.y * d.x) - (half.x * a.y + half.y * a.x)),
                       error_bound);
  }

  /// The box around some parts, whose AABB and principal axes are given. `for_each_part(visit)` visits
  /// each part: an array of points, or another OBB.
  template <class ForEachPart>
  KOKKOS_FORCEINLINE_FUNCTION static Obb enclose(ForEachPart const& for_each_part, Box<float> const& aabb,
                                                 Frame frame) {
    Extents extents{
        {to_float3(frame.get_column(0)), to_float3(frame.get_column(1)), to_float3(frame.get_column(2))}, {}};
    for_each_part(extents);
    Box<float> box = extents.range.to_box();

    // Sibling AABBs hardly overlap, so an OBB must be clearly smaller to gain.
    if (get_padded_volume(box) >= 0.75F * get_padded_volume(aabb)) {
      frame = Frame::from_axes(Vec3f::unit_x(), Vec3f::unit_y(), Vec3f::unit_z());
      box = aabb;
    }
    Vec3f const center = box.center(), half = box.extent() / 2;
    return {Frame::from_axes(frame.get_axis(0), frame.get_axis(1), frame.get_axis(2), center),
            half + get_error_bound(fast_sqrt(squared_norm(component_abs(center) + half)))};
  }

 private:
  /// The volume, with enough padding to rank flat boxes too.
  KOKKOS_FORCEINLINE_FUNCTION static float get_padded_volume(Box<float> const& box) {
    Vec3f const size = box.extent() + max_norm(box.extent()) / 64;
    return size.x * size.y * size.z;
  }

  /// The extent of the parts along the chosen axes.
  struct Extents {
    Float3 columns[3];
    Float3Range range;

    KOKKOS_FORCEINLINE_FUNCTION Float3 to_local(Vec3f p) const {
      return p.x * columns[0] + p.y * columns[1] + p.z * columns[2];
    }
    template <std::size_t N>
    KOKKOS_FORCEINLINE_FUNCTION void operator()(Kokkos::Array<Vec3f, N> const& points) {
      for (std::size_t i = 0; i < N; ++i) range.include(to_local(points[i]), to_local(points[i]));
    }
    KOKKOS_FORCEINLINE_FUNCTION void operator()(Obb const& part) {
      Float3 const center = to_local(part.frame.get_origin());
      Float3 radius{};
      for (int i = 0; i < 3; ++i) radius += part.half[i] * component_abs(to_local(part.frame.get_axis(i)));
      range.include(center - radius, center + radius);
    }
  };
};

}  // namespace geokos::impl
