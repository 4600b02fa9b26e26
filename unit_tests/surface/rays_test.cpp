#include <algorithm>

#include <geokos/io/to_view.hpp>
#include <geokos/surface/rays.hpp>

#include "first_hits.hpp"
#include "support/batches.hpp"
#include "support/library_meshes.hpp"
#include "support/meshes.hpp"

namespace geokos::test {
namespace {

enum class LineKind { ray, segment };

/// Segments, and rays in the same directions.
struct RaySegments {
  std::vector<Vec3d> starts, ends, directions;

  void add(Vec3d start, Vec3d end) {
    starts.push_back(start);
    ends.push_back(end);
    directions.push_back(end - start);
  }
};

std::vector<Hit> find_hits_brute_force(Mesh const& mesh, RaySegments const& ray_segments, std::size_t i,
                                       LineKind kind, HitRange range) {
  std::vector<Hit> hits;
  for (int index = 0; auto const [a, b, c] : mesh.triangles) {
    auto const& v = mesh.vertices;
    Hit const hit{
        kind == LineKind::segment
            ? intersect_segment_triangle(ray_segments.starts[i], ray_segments.ends[i], v[a], v[b], v[c])
            : intersect_ray_triangle({ray_segments.starts[i], ray_segments.directions[i]}, v[a], v[b], v[c]),
        index++};
    if (hit && hit.t >= range.min_t && hit.t <= range.max_t) hits.push_back(hit);
  }
  std::sort(hits.begin(), hits.end(), [](Hit const& a, Hit const& b) {
    return std::pair(a.t, a.triangle) < std::pair(b.t, b.triangle);
  });
  return hits;
}

BACKEND_TEST(Rays, MatchBruteForce) {
  Random random(610);
  Mesh fan;  // more triangles at one vertex than a CandidateList holds
  fan.vertices.push_back({0, 0, 0.5});
  for (int i = 0; i < 300; ++i) {
    fan.vertices.push_back({std::cos(i / 48.0), std::sin(i / 48.0), 0});

    fan.triangles.push_back({0, 1 + i, 1 + (i + 1) % 300});
  }
  Mesh layers;  // more hits than one traversal stores, at distinct and at equal t
  for (int i = 1; i <= 20; ++i) {
    layers = merge_meshes(layers, transform_mesh(make_cube(1), i / 16.0));
    layers = merge_meshes(layers,
                          transform_mesh({{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, {{0, 1, 2}}}, 1 + i / 32.0));
  }
  for (Mesh const& mesh :
       {make_torus(16, 10), make_cube(4), make_triangle_soup(random, 200, 0.3),
        make_triangle_soup(random, 600, 1), layers, fan,
        transform_mesh(make_sphere(4), 1, Vec3d::filled(1e7)), transform_mesh(make_cube(2), 1e-100),
        merge_meshes(transform_mesh(make_sphere(3), 1e-5), transform_mesh(make_cube(1), 1, {0, 0, -1})),
        Mesh{{{1, 1, 1}}, {}}}) {
    auto const surface = make_surface(exec, mesh);
    auto const draw_vertex = [&] { return mesh.vertices[random.next_int(0, int(mesh.vertices.size()) - 1)]; };
    double const size = mesh.triangles.empty() ? 1 : max_norm(surface.bounds().extent());
    RaySegments ray_segments;
    for (int i = 0; i < 40; ++i) {
      Vec3d const target = draw_vertex();
      ray_segments.add(target + size * random.next_vector(), draw_vertex() + size * random.next_vector());
      ray_segments.add(draw_vertex(), target);
      ray_segments.add(target + size * std::pow(10.0, i % 20) * random.next_vector(), target);
      ray_segments.add(target + size * impl::rotate_axes(Vec3d{0, 0, 3}, i % 3), target);
      ray_segments.add(draw_vertex() + size * random.next_vector(), (target + draw_vertex()) / 2);
    }
    ray_segments.add({NAN, 0, 0}, {});
    ray_segments.add({}, {INFINITY, 0, 0});
    ray_segments.add({0, 0, 1e300}, {});
    auto const starts = to_device(exec, ray_segments.starts);
    auto const check = [&](auto const& input, LineKind kind, HitRange range) {
      auto const first = find_first_hits(exec, surface, input, starts.size(), range);
      auto const any = collect_output<int>(exec, starts.size(), [&](auto const& out) {
        any_hit(exec, surface, input, {.range = range}, out);
      });
      auto const all = rows_to_host(exec, all_hits(exec, surface, input, {.range = range}));
      for (std::size_t i = 0; i < first.size(); ++i) {
        auto expected = find_hits_brute_force(mesh, ray_segments, i, kind, range);
        ASSERT_EQ(any[i], int{!expected.empty()}) << i;
        ASSERT_EQ(first[i].triangle, expected.empty() ? -1 : expected[0].triangle) << i;
        ASSERT_EQ(first[i].t, expected.empty() ? INFINITY : expected[0].t) << i;
        // Each triangle that is hit has the t of a reported hit, to rounding. The AllHits tests check the
        // merging.
        ASSERT_LE(all[i].size(), expected.size()) << i;
        ASSERT_TRUE(std::ranges::is_sorted(all[i], {}, &Hit::t)) << i;
        for (Hit const& hit : all[i])
          ASSERT_EQ(std::ranges::count(expected, hit.triangle, &Hit::triangle), 1) << i;
        for (Hit const& hit : expected) {
          auto const is_near = [&](double t) { return std::abs(t - hit.t) <= 1e-12 * hit.t; };
          ASSERT_TRUE(is_near(range.min_t) || is_near(range.max_t) ||
                      std::ranges::any_of(all[i], is_near, &Hit::t))
              << i;
        }
      }
    };
    for (HitRange const range : {HitRange{}, HitRange{0.25, 1}}) {
      check(Rays{starts, to_device(exec, ray_segments.directions)}, LineKind::ray, range);
      check(Segments{starts, to_device(exec, ray_segments.ends)}, LineKind::segment, range);
    }
  }
}

BACKEND_TEST(Rays, WatertightAtVerticesAndEdges) {
  Random random(611);
  // On a binary lattice, directions are exact, so that the rays do pass through vertices and edges.
  auto const snap_to_lattice = [](Vec3d p) {
    return vec3_cast<double>(vec3_cast<int>(p * 0x1p20)) * 0x1p-20;
  };
  for (bool const is_snapped : {true, false}) {
    Mesh mesh = make_torus(60, 30);
    for (Vec3d& p : mesh.vertices) p = is_snapped ? snap_to_lattice(p) : p;
    auto const surface = make_surface(exec, mesh);
    for (int first_trial = 0; first_trial < get_trial_count(17000); first_trial += 1000000) {
      RaySegments ray_segments;
      for (int i = 0; i < std::min(get_trial_count(17000), 1000000); ++i) {
        auto const [a, b, c] = mesh.triangles[random.next_int(0, int(mesh.triangles.size()) - 1)];
        double const angle = 4 * random.next_real(),
                     fraction =
                         i % 2 * (is_snapped ? random.next_int(1, 15) / 16.0 : std::abs(random.next_real()));
        ray_segments.add(
            snap_to_lattice(Vec3d{std::cos(angle), std::sin(angle), 0} + 0.1 * random.next_vector()),
            mesh.vertices[a] + fraction * (mesh.vertices[b] - mesh.vertices[a]));
      }
      Rays const rays{to_device(exec, ray_segments.starts), to_device(exec, ray_segments.directions)};
      auto const first = find_first_hits(exec, surface, rays, ray_segments.starts.size());
      auto const all = all_hits(exec, surface, rays);
      auto const offsets = to_host(exec, all.offsets);
      auto const hits = to_host(exec, all.values);
      std::size_t edge_or_vertex_hit_count = 0;
      for (std::size_t i = 0; i < first.size(); ++i) {
        int exit_count = 0;
        for (auto k = offsets[i]; k < offsets[i + 1]; ++k) {
          exit_count += hits[k].facing;
          edge_or_vertex_hit_count += hits[k].feature != Feature::face;
        }
        ASSERT_TRUE(first[i].found()) << i;
        ASSERT_EQ(exit_count, 1) << i;
      }
      EXPECT_TRUE(!is_snapped || edge_or_vertex_hit_count >= first.size());
    }
  }
}

BACKEND_TEST(Rays, EdgeCasesInAKernel) {
  auto const cast_ray = [&](Mesh const& mesh, Ray<double> ray) {
    return find_first_hits(
        exec, make_surface(exec, mesh),
        Rays{to_device(exec, std::vector{ray.origin}), to_device(exec, std::vector{ray.direction})}, 1)[0];
  };
  Mesh const single_triangle{{{0, 0, 0}, {2, 0, 0}, {0, 2, 0}}, {{0, 1, 2}}};
  EXPECT_EQ(cast_ray(single_triangle, {{0, 1, 3}, {0, 0, -1}}).t, 3);
  EXPECT_EQ(cast_ray(single_triangle, {{0, 1, 3}, {-0.0, -0.0, -1}}).t, 3);
  Mesh const pair{{{0, 0, 0.5}, {0.8, 0.8, 0.5}, {1, 0, 0}, {0, 1, 0}}, {{0, 2, 1}, {1, 3, 0}}};
  Hit const shared = cast_ray(pair, {{0.3, 0.4, 2}, {0.1, 0, -1.5}});
  EXPECT_EQ(shared.triangle, 1);
  EXPECT_NEAR(shared.t, 1, 1e-15);

  auto const surface = make_surface(exec, make_octahedron());
  auto const query = surface.query();
  std::vector<Segment<double>> const segments{
      {{-2, 0, 0}, {2, 0, 0}}, {{-2, 0, 1}, {2, 0, 1}}, {{0, 0, 0}, {1, 1, 0}}, {{0, 0, 0}, {0.1, 0, 0}}};
  auto const counts = map_in_kernel<Vec3<int>>(
      exec, segments, KOKKOS_LAMBDA(Segment<double> segment) {
        Vec3<int> count{0, 0, int{query.any_hit(segment)} + int{query.first_hit(segment).found()}};
        query.for_each_hit(segment, [&](Hit const& hit) {
          ++count.x;
          count.y += hit.facing;
        });
        return count;
      });
  EXPECT_EQ(counts, (std::vector<Vec3<int>>{{2, 0, 2}, {1, 0, 2}, {1, 1, 2}, {0, 0, 0}}));

  auto const points = to_device(exec, single_triangle.vertices);
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "output",
                         [&] { find_first_hits(exec, surface, Rays{points, points}, 2); }));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "range",
                         [&] { find_first_hits(exec, surface, Rays{points, points}, 3, {2, 1}); }));
}

}  // namespace
}  // namespace geokos::test
