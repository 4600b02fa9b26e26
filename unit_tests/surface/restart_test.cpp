#include <algorithm>

#include <geokos/surface/distance.hpp>

#include "first_hits.hpp"
#include "support/library_meshes.hpp"
#include "support/rational.hpp"

namespace geokos::test {
namespace {

template <Real T>
struct Trajectory {
  Ray<T> ray;
  int bounce_count;
  int max_stalled_count;  ///< the longest run of bounces that each moved the ray by less than 10^-4
  T max_gap;              ///< the largest distance from a restart point to its hit
};

template <Real T>
KOKKOS_INLINE_FUNCTION Trajectory<T> reflect_repeatedly(SurfaceQuery<T> const& query, Ray<T> ray,
                                                        int bounce_count) {
  Trajectory<T> result{ray, 0, 0, 0};
  for (int stalled_count = 0; result.bounce_count < bounce_count; ++result.bounce_count) {
    SurfaceHit<T> const hit = query.first_hit(ray);
    if (!hit.found()) break;
    Triangle<T> const triangle = query.get_triangle(hit.triangle);
    Vec3<T> const normal = normalized(cross(triangle.b - triangle.a, triangle.c - triangle.a));
    Vec3<T> const restart = query.get_restart_point(ray, hit);
    stalled_count = norm(restart - ray.origin) < T(1e-4) ? stalled_count + 1 : 0;
    result.max_stalled_count = impl::max(result.max_stalled_count, stalled_count);
    result.max_gap = impl::max(result.max_gap, impl::abs(dot(restart - ray(hit.t), normal)));
    ray = {restart, ray.direction - 2 * dot(ray.direction, normal) * normal};
  }
  result.ray = ray;
  return result;
}

/// Reflects rays that are aimed at the vertices and the edges of `mesh`, from near `center`.
template <Real T, class Exec>
void check_bounces(Exec const& exec, Mesh const& mesh, Vec3d center,
                   std::optional<RigidTransform<double>> const& pose = {}) {
  Random random(650);
  std::vector<Vec3<T>> vertices;
  vertices.reserve(mesh.vertices.size());
  for (Vec3d const p : mesh.vertices) vertices.push_back(vec3_cast<T>(p));
  Surface surface(exec, to_device(exec, vertices), io::to_view(exec, mesh.triangles, "faces"));
  if (pose) surface = surface.transformed(*pose);
  auto const to_world = [&](Vec3d p) { return vec3_cast<T>(pose ? (*pose)(p) : p); };
  int const count = get_trial_count(60);
  std::vector<Ray<T>> rays;
  for (int i = 0; i < count; ++i) {
    auto const [a, b, c] = mesh.triangles[random.next_int(0, int(mesh.triangles.size()) - 1)];
    Vec3<T> const origin = to_world(center + i % 2 * 0.1 * random.next_vector());
    Vec3<T> const target = to_world(mesh.vertices[a] + i % 3 * random.next_int(1, 4) / 8.0 *
                                                           (mesh.vertices[b] - mesh.vertices[a]));
    rays.push_back({origin, target - origin});
  }
  auto const query = surface.query();
  auto const trajectories = map_in_kernel<Trajectory<T>>(
      exec, rays, KOKKOS_LAMBDA(Ray<T> ray) { return reflect_repeatedly(query, ray, count); });
  std::vector<Vec3<T>> ends;
  for (Trajectory<T> const& trajectory : trajectories) {
    ASSERT_EQ(trajectory.bounce_count, count);
    ASSERT_LT(trajectory.max_stalled_count, 50);
    ends.push_back(trajectory.ray.origin);
  }
  for (T const depth : collect_output<T>(exec, ends.size(), [&](auto const& out) {
         signed_distance(exec, surface, to_device(exec, ends), out);
       }))
    ASSERT_LT(depth, 0);
  auto const is_near = [](Trajectory<T> const& trajectory) {
    return trajectory.max_gap < 1000 * impl::roundoff<T>;
  };
  EXPECT_GT(std::ranges::count_if(trajectories, is_near), count / 2);
}

template <Real T, class Exec>
void check_bounces_in_all_shapes(Exec const& exec) {
  RigidTransform<double> const pose{
      Mat3d::from_rows(Vec3d{2, -1, 2} / 3, Vec3d{2, 2, -1} / 3, Vec3d{-1, 2, 2} / 3), {3, 0.1, 0}};
  Mesh rotated = make_cube(1);
  for (Vec3d& p : rotated.vertices) p = pose(p);
  check_bounces<T>(exec, make_cube(1), {});
  check_bounces<T>(exec, rotated, pose.translation);
  check_bounces<T>(exec, make_cube(1), {}, pose);
  check_bounces<T>(exec, make_torus(16, 10), {1, 0, 0});
}

BACKEND_TEST(Restart, DoubleRaysNeitherEscapeNorStall) {
  check_bounces_in_all_shapes<double>(exec);
}

BACKEND_TEST(Restart, FloatRaysNeitherEscapeNorStall) {
  check_bounces_in_all_shapes<float>(exec);
}

BACKEND_TEST(Restart, BatchPointsAreStrictlyInside) {
  Random random(651);
  // The rays start on a small octahedron, and pass through a cube, whose tag the filter rejects.
  Mesh const outer = transform_mesh(make_octahedron(), 7.3);
  Mesh const mesh =
      merge_meshes(merge_meshes(outer, make_cube(1)), transform_mesh(make_octahedron(), 0.25, {0.25, 0, 0}));
  auto surface = make_surface(exec, mesh);
  std::vector<int> tags(mesh.triangles.size());
  std::fill_n(tags.begin() + 8, 12, 1);
  surface.tag_triangles(exec, to_device(exec, tags));
  std::vector<Vec3f> directions{{0, 0, 0}};
  for (int i = 1; i < 100; ++i) {
    Vec3f const direction = random.next_vector<float>();
    directions.push_back(
        {-std::abs(direction.x), i % 2 == 0 ? 0 : direction.y, i % 3 == 0 ? 0 : direction.z});
  }
  Rays const rays{to_device(exec, std::vector<Vec3f>(100)), to_device(exec, directions)};
  HitFilter const filter{Facing::both, TagSet{0, 2}};
  HitRange const range{.min_t = 1e-9};
  Array<Exec, Hit> const hits("hits", 100);
  Kokkos::fence();
  first_hit(exec, surface, rays, filter, {.range = range}, hits);
  get_restart_points(exec, surface, rays, hits, filter, {.range = range}, rays.origins);
  auto const points = to_host(exec, rays.origins);
  auto const query = surface.query();
  auto const in_kernel = map_in_kernel<Vec3f>(
      exec, directions, KOKKOS_LAMBDA(Vec3f direction) {
        Ray<float> const ray{{}, direction};
        return query.get_restart_point(ray, query.first_hit(ray, filter, range), filter, range);
      });
  EXPECT_FALSE(is_finite(points[0]) || is_finite(in_kernel[0]));
  for (std::size_t i = 1; i < points.size(); ++i) {
    RationalVector const p = to_rational(points[i]);
    Rational const depth = 7.3 - abs(p.x) - abs(p.y) - abs(p.z);
    EXPECT_TRUE(depth > 0 && depth < 1e-5) << i;
    EXPECT_EQ(in_kernel[i], points[i]) << i;
  }
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "hits", [&] {
    get_restart_points(exec, surface, rays, Array<Exec, Hit>("short", 3), filter, rays.origins);
  }));
}

}  // namespace
}  // namespace geokos::test
