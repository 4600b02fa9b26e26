#include <algorithm>
#include <limits>

#include <embree3/rtcore.h>

#include "surface/ray_cases.hpp"

namespace geokos::perf {
namespace {

/// In float, one ray at a time, in Embree's robust mode.
void time_first_hits(benchmark::State& state, Mesh const& mesh, RayWorkload const& input) {
  RTCDevice device = rtcNewDevice("threads=1");
  RTCScene scene = rtcNewScene(device);
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  auto const allocate_buffer = [&](RTCBufferType type, RTCFormat format, std::size_t count) {
    return rtcSetNewGeometryBuffer(geometry, type, 0, format, 12, count);
  };
  std::transform(
      mesh.vertices.begin(), mesh.vertices.end(),
      static_cast<Vec3f*>(allocate_buffer(RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, mesh.vertices.size())),
      [](Vec3d p) { return vec3_cast<float>(p); });
  std::copy(mesh.triangles.begin(), mesh.triangles.end(),
            static_cast<Vec3<int>*>(
                allocate_buffer(RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, mesh.triangles.size())));
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene, geometry);
  rtcCommitScene(scene);

  std::vector<unsigned> triangles(input.origins.size());
  using Policy = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Kokkos::Schedule<Kokkos::Dynamic>>;
  time_with_warmup(state, [&] {
    Kokkos::parallel_for(Policy(0, std::ssize(triangles), Kokkos::ChunkSize(256)), [&](std::size_t i) {
      Vec3f const o = vec3_cast<float>(input.origins[i]), d = vec3_cast<float>(input.directions[i]);
      RTCIntersectContext context;
      rtcInitIntersectContext(&context);
      RTCRayHit ray{{o.x, o.y, o.z, 0, d.x, d.y, d.z, 0, std::numeric_limits<float>::infinity(), ~0U, 0, 0},
                    {}};
      rtcIntersect1(scene, &context, &ray);
      triangles[i] = ray.hit.primID;
    });
  });
  rtcReleaseGeometry(geometry);
  rtcReleaseScene(scene);
  rtcReleaseDevice(device);
}

bool const is_embree_registered = [] {
  add_ray_cases("first_hit/embree", time_first_hits);
  return true;
}();

}  // namespace
}  // namespace geokos::perf
