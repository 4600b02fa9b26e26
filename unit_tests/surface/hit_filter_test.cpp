#include <algorithm>
#include <functional>

#include "first_hits.hpp"
#include "support/library_meshes.hpp"

namespace geokos::test {
namespace {

/// The results of the three in-kernel queries.
struct FilteredResult {
  int first_triangle, hit_count;
  bool has_hit;
};

template <class Exec, class SurfaceType, class Filter>
void check_filter(Exec const& exec, Mesh const& mesh, SurfaceType const& surface, Filter const& filter,
                  std::function<bool(int index, int facing)> const& is_selected) {
  Random random(641);
  auto const origins = random.next_points(100, 2), directions = random.next_points(100, 1);
  std::vector<Ray<double>> paths;
  paths.reserve(origins.size());
  for (std::size_t i = 0; i < origins.size(); ++i) paths.push_back({origins[i], directions[i]});
  Rays const rays{to_device(exec, origins), to_device(exec, directions)};
  HitRange const range{0.25, 3};
  auto const first = collect_output<Hit>(exec, paths.size(), [&](auto const& out) {
    first_hit(exec, surface, rays, filter, {.range = range}, out);
  });
  auto const any = collect_output<int>(exec, paths.size(), [&](auto const& out) {
    any_hit(exec, surface, rays, filter, {.range = range}, out);
  });
  auto const all = rows_to_host(exec, all_hits(exec, surface, rays, filter, {.range = range}));
  auto const query = surface.query();
  auto const in_kernel = map_in_kernel<FilteredResult>(
      exec, paths, KOKKOS_LAMBDA(Ray<double> ray) {
        FilteredResult result{query.first_hit(ray, filter, range).triangle, 0,
                              query.any_hit(ray, filter, range)};
        query.for_each_hit(ray, [&](Hit const&) { ++result.hit_count; }, filter, range);
        return result;
      });
  for (std::size_t i = 0; i < paths.size(); ++i) {
    std::vector<std::pair<double, int>> expected, actual;
    for (int index = 0; index < std::ssize(mesh.triangles); ++index) {
      auto const [a, b, c] = mesh.triangles[index];
      auto const hit = intersect_ray_triangle(paths[i], mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]);
      if (hit && hit.t >= range.min_t && hit.t <= range.max_t && is_selected(index, hit.facing))
        expected.emplace_back(hit.t, index);
    }
    std::ranges::sort(expected);
    for (Hit const& hit : all[i]) actual.emplace_back(hit.t, hit.triangle);
    ASSERT_EQ(actual, expected) << i;
    ASSERT_EQ(first[i].triangle, expected.empty() ? -1 : expected[0].second) << i;
    ASSERT_EQ(any[i], int{!expected.empty()}) << i;
    ASSERT_EQ(in_kernel[i].first_triangle, first[i].triangle) << i;
    ASSERT_EQ(in_kernel[i].has_hit, !expected.empty()) << i;
    ASSERT_EQ(in_kernel[i].hit_count, std::ssize(expected)) << i;
  }
}

BACKEND_TEST(HitFilter, MatchesBruteForce) {
  Random random(640);
  Mesh mesh;
  for (int i = 1; i <= 30; ++i) mesh = merge_meshes(mesh, transform_mesh(make_sphere(2), i / 16.0));
  // The filter sees the facing after the repair, which flips this triangle back.
  Mesh damaged = mesh;
  std::swap(damaged.triangles.back().x, damaged.triangles.back().y);
  auto surface = make_surface(exec, mesh);
  check_filter(exec, mesh, surface, HitFilter{Facing::both, TagSet{0, 70}}, [](int, int) { return true; });

  std::vector<int> tags(mesh.triangles.size());
  for (int& tag : tags) tag = 10 * random.next_int(0, 9);
  surface.tag_triangles(exec, to_device(exec, tags));
  for (Facing const facing : {Facing::entering, Facing::exiting, Facing::both}) {
    check_filter(exec, mesh, surface, HitFilter{facing, TagSet{20, 70}}, [&](int index, int hit_facing) {
      return hit_facing != -int(facing) && (tags[index] == 20 || tags[index] == 70);
    });
  }

  std::vector<int> mask(31);
  mask[30] = 1;
  Rays const rays{to_device(exec, std::vector<Vec3d>(100)), to_device(exec, random.next_points(100, 1))};
  auto const masked = collect_output<Hit>(exec, 100, [&](auto const& out) {
    first_hit(exec, surface, rays, HitFilter{TagMask{to_device(exec, mask)}}, out);
  });
  auto const all = rows_to_host(exec, all_hits(exec, surface, rays, HitFilter{TagSet{30, 30}}));
  for (std::size_t i = 0; i < all.size(); ++i)
    EXPECT_EQ(masked[i].triangle, all[i].empty() ? -1 : all[i][0].triangle);

  auto const [a, b, c] = mesh.triangles.back();
  Vec3d const centroid = (mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]) / 3;
  Segments const outward{to_device(exec, std::vector{0.99 * centroid}),
                         to_device(exec, std::vector{2 * centroid})};
  for (Facing const facing : {Facing::entering, Facing::exiting}) {
    auto const blocked = collect_output<int>(exec, 1, [&](auto const& out) {
      any_hit(exec, make_surface(exec, damaged), outward, HitFilter{facing}, out);
    });
    EXPECT_EQ(blocked[0], int{facing == Facing::exiting});
  }
}

}  // namespace
}  // namespace geokos::test
