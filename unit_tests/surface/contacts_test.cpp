#include <numbers>

#include <geokos/math/rotation.hpp>
#include <geokos/shapes/closest_pairs.hpp>
#include <geokos/surface/detail/contacts.hpp>
#include <geokos/surface/overlaps.hpp>

#include "support/library_meshes.hpp"

namespace geokos::test {
namespace {

using TrianglePairs = std::vector<impl::TrianglePair>;
using IntersectionRows = std::vector<std::vector<int>>;

/// Counts the nodes and triangles that a search tests.
struct CountingIntersection : impl::ProperIntersection {
  int* count;

  template <class AnyBox>
  KOKKOS_FUNCTION decltype(AnyBox::low.x) bound_tolerance(AnyBox const& box) const {
    Kokkos::atomic_inc(count);
    return ProperIntersection::bound_tolerance(box);
  }
};

/// A closed cylinder as CAD tools tessellate it: long triangles, a fan about a center, and one about a rim
/// vertex.
Mesh make_fan_cylinder(int side_count) {
  Mesh mesh;
  for (int i = 0; i < side_count; ++i) {
    double const angle = 2 * std::numbers::pi * i / side_count;
    for (double const z : {-1.0, 1.0}) mesh.vertices.push_back({std::cos(angle), std::sin(angle), z});
    int const low = 2 * i, next = 2 * ((i + 1) % side_count);
    mesh.triangles.insert(mesh.triangles.end(),
                          {{low, next, next + 1}, {low, next + 1, low + 1}, {2 * side_count, next, low}});
    if (low != 0 && next != 0) mesh.triangles.push_back({1, low + 1, next + 1});
  }
  mesh.vertices.push_back({0, 0, -1});
  return mesh;
}

Mesh rotate_at_random(Mesh mesh, Random& random) {
  Mat3d const rotation = rotation_matrix(normalized(random.next_vector()), 3 * random.next_real());
  for (Vec3d& p : mesh.vertices) p = rotation * p;
  return mesh;
}

Mesh weld_brute_force(Mesh mesh) {
  for (Vec3<int>& corners : mesh.triangles) {
    for (int k = 0; k < 3; ++k)
      corners[k] = static_cast<int>(std::ranges::find(mesh.vertices, mesh.vertices[corners[k]]) -
                                    mesh.vertices.begin());
  }
  return mesh;
}

/// A welded surface with a few vertices moved onto, near or through other triangles.
Mesh make_damaged_mesh(Random& random, double offset) {
  Mesh mesh = random.next_int(0, 1) == 0 ? make_fan_cylinder(random.next_int(3, 60))
                                         : weld_brute_force(make_torus(12, 6));
  if (random.next_int(0, 1) == 0) mesh = rotate_at_random(mesh, random);
  mesh = transform_mesh(mesh, 1, Vec3d::filled(random.next_int(0, 1) * 10));
  int const last = static_cast<int>(mesh.triangles.size()) - 1;
  for (int count = random.next_int(0, 2); count > 0; --count) {
    int const target = random.next_int(0, last);
    auto const [a, b, c] = mesh.triangles[target];
    Vec3d const inner = (2 * mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]) / 4;
    int const moved = random.next_int(0, 1) == 0 ? random.next_int(0, last) : std::min(target + 4, last);
    mesh.vertices[mesh.triangles[moved][random.next_int(0, 2)]] = inner + offset * random.next_vector();
  }
  return weld_brute_force(mesh);
}

template <class Accepts>
TrianglePairs list_pairs_brute_force(Mesh const& mesh, Accepts const& accepts) {
  TrianglePairs pairs;
  for (int i = 0; i < std::ssize(mesh.triangles); ++i) {
    for (int j = i + 1; j < std::ssize(mesh.triangles); ++j) {
      if (accepts(impl::align_triangles(mesh.vertices.data(), mesh.triangles[i], mesh.triangles[j])))
        pairs.push_back({i, j});
    }
  }
  return pairs;
}

IntersectionRows list_intersections_brute_force(Mesh const& mesh) {
  IntersectionRows rows(mesh.triangles.size());
  for (auto const [first, second] : list_pairs_brute_force(mesh, impl::intersect_properly)) {
    rows[first].push_back(second);
    rows[second].push_back(first);
  }
  return rows;
}

bool are_boxes_near(Triangle<double> const& s, Triangle<double> const& t) {
  Box<double> const box = impl::get_box(s);
  return Box<double>{box.low - 1e-2, box.high + 1e-2}.overlaps(impl::get_box(t));
}

bool is_within_tolerance(impl::AlignedTriangles const& pair, double relative) {
  auto const [a, b, c] = pair.first;
  auto const [p, q, r] = pair.second;
  double tolerance = 0;
  for (Vec3d const corner : {a, b, c, p, q, r}) tolerance = std::max(tolerance, relative * max_norm(corner));
  auto const is_near = [&](Triangle<double> const& s, Triangle<double> const& t) {
    return are_boxes_near(s, t) &&
           closest_points_of_triangles(s.a, s.b, s.c, t.a, t.b, t.c).squared_distance <=
               tolerance * tolerance;
  };
  if (pair.shared_count == 0) return is_near(pair.first, pair.second);
  if (pair.shared_count == 1) return is_near({b, c, c}, pair.second) || is_near({q, r, r}, pair.first);
  Vec3d const first = cross(b - a, c - a), second = cross(b - a, r - a);
  return pair.shared_count == 3 ||
         (dot(first, second) > 0 &&
          std::abs(dot(first, r - a)) <= tolerance * std::max(norm(first), norm(second)));
}

template <class Exec>
TrianglePairs find_mesh_contacts(Exec const& exec, Mesh const& mesh, impl::ContactTolerance tolerance) {
  auto const surface = make_surface(exec, mesh);
  auto const& data = surface.impl_data();
  return impl::find_contacts(exec, data.mesh, surface.triangle_count(), data.to_bvh, tolerance);
}

template <class Exec>
bool is_embedded_mesh(Exec const& exec, Mesh const& mesh) {
  auto const surface = make_surface(exec, mesh);
  auto const& data = surface.impl_data();
  auto scratch = impl::make_scratch_arena<Exec>();
  return impl::is_embedded_component(exec, data.mesh, surface.triangle_count(), scratch);
}

BACKEND_TEST(Contacts, CleanSurfacesHaveNone) {
  Random random(1401);
  for (Mesh const& mesh : {make_octahedron(), make_cube(7), make_torus(40, 20), make_fan_cylinder(500)}) {
    for (Mesh const& posed : {mesh, flip_mesh(rotate_at_random(mesh, random))}) {
      EXPECT_TRUE(is_embedded_mesh(exec, posed));
      EXPECT_TRUE(find_mesh_contacts(exec, posed, {1e-7, 0}).empty());
    }
  }
  EXPECT_TRUE(find_mesh_contacts(exec, Mesh{}, {1e-7, 0}).empty());
}

BACKEND_TEST(Contacts, SeveralComponentsAreNotOneEmbeddedComponent) {
  // The cubes are apart, or share a vertex, an edge or a face.
  for (Vec3d const offset : {Vec3d{3, 0, 0}, Vec3d{2, 2, 2}, Vec3d{2, 2, 0}, Vec3d{2, 0, 0}})
    EXPECT_FALSE(is_embedded_mesh(exec, merge_meshes(make_cube(2), transform_mesh(make_cube(2), 1, offset))));
  EXPECT_FALSE(is_embedded_mesh(exec, merge_meshes(make_cube(2), transform_mesh(make_cube(2), 0.5))));
  EXPECT_FALSE(is_embedded_mesh(exec, Mesh{}));
}

BACKEND_TEST(Contacts, CollapsedTrianglesHaveNoneAndDuplicatesAlwaysDo) {
  Mesh mesh = make_octahedron();
  Vec3<int> const first = mesh.triangles[0];
  mesh.triangles.push_back({first.x, first.x, first.y});
  EXPECT_TRUE(find_mesh_contacts(exec, mesh, {1e-7, 0}).empty());
  EXPECT_TRUE(is_embedded_mesh(exec, mesh));
  mesh.triangles.push_back({first.y, first.x, first.z});
  EXPECT_EQ(find_mesh_contacts(exec, mesh, {}), (TrianglePairs{{0, 9}}));
}

BACKEND_TEST(Contacts, PairsMayFarOutnumberTriangles) {
  Mesh const copies{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, std::vector<Vec3<int>>(40, {0, 1, 2})};
  EXPECT_EQ(find_mesh_contacts(exec, copies, {}),
            list_pairs_brute_force(copies, [](auto const&) { return true; }));
}

BACKEND_TEST(Contacts, FloorIsAnAbsoluteTolerance) {
  Mesh const cubes = merge_meshes(make_cube(), transform_mesh(make_cube(), 1, {2.001, 0, 0}));
  EXPECT_TRUE(find_mesh_contacts(exec, cubes, {1e-14, 0.0009}).empty());
  EXPECT_FALSE(find_mesh_contacts(exec, cubes, {1e-14, 0.0011}).empty());
}

BACKEND_TEST(Contacts, IntersectionsMatchBruteForce) {
  Random random(1402);
  for (int trial = 0; trial < get_trial_count(40); ++trial) {
    Mesh const mesh = make_damaged_mesh(random, std::pow(10.0, -random.next_int(1, 18)));
    IntersectionRows const expected = list_intersections_brute_force(mesh);
    ASSERT_EQ(rows_to_host(exec, intersecting_triangles(exec, make_surface(exec, mesh))), expected) << trial;
    ASSERT_EQ(is_embedded_mesh(exec, mesh), expected == IntersectionRows(mesh.triangles.size())) << trial;
  }
}

BACKEND_TEST(Contacts, DegenerateIntersectionsMatchBruteForce) {
  Random random(1404);
  for (int trial = 0; trial < get_trial_count(20); ++trial) {
    // On a small lattice, many triangles are coplanar, collinear or collapsed. In odd trials they form a fan.
    Mesh mesh;
    for (int i = 0; i < 40; ++i)
      mesh.vertices.push_back(vec3_cast<double>(vec3_cast<int>(3 * random.next_vector())));
    for (int i = 0; i < 30; ++i)
      mesh.triangles.push_back(
          {trial % 2 == 1 ? 0 : random.next_int(0, 39), random.next_int(0, 39), random.next_int(0, 39)});
    if (trial % 4 >= 2) mesh = rotate_at_random(mesh, random);
    mesh = weld_brute_force(transform_mesh(mesh, std::ldexp(1.0, 300 * random.next_int(-3, 3))));
    ASSERT_EQ(rows_to_host(exec, intersecting_triangles(exec, make_surface(exec, mesh))),
              list_intersections_brute_force(mesh))
        << trial;
  }
}

BACKEND_TEST(Contacts, WorkOnFansAndLongTrianglesIsNearlyLinear) {
  auto const count_tests = [&](int side_count) {
    Random random(1405);
    auto const surface = make_surface(exec, rotate_at_random(make_fan_cylinder(side_count), random));
    auto scratch = impl::make_scratch_arena<Exec>();
    auto const count = to_device(exec, std::vector<int>{0});
    auto const batch = impl::make_self_batch<impl::PairOrder::both>(
        "geokos::test", exec, surface.impl_data().mesh, surface.triangle_count(),
        CountingIntersection{{}, count.data()}, scratch);
    EXPECT_EQ(impl::collect_sorted_rows<typename Exec::memory_space>(batch).values.size(), 0U);
    return impl::copy_to_host(exec, count)[0];
  };
  EXPECT_LT(count_tests(2000), 20 * count_tests(200));
}

BACKEND_TEST(Contacts, NearPairsMatchBruteForce) {
  Random random(1403);
  for (int trial = 0; trial < get_trial_count(30); ++trial) {
    double const relative = std::pow(10.0, -random.next_int(5, 12));
    Mesh const mesh = make_damaged_mesh(random, relative * random.next_int(1, 20));
    auto const list_within = [&](double limit) {
      return list_pairs_brute_force(mesh, [&](auto const& pair) { return is_within_tolerance(pair, limit); });
    };
    TrianglePairs const found = find_mesh_contacts(exec, mesh, {relative, 0});
    ASSERT_TRUE(std::ranges::includes(found, list_within(0.99 * relative), std::less{})) << trial;
    ASSERT_TRUE(std::ranges::includes(list_within(10 * relative), found, std::less{})) << trial;
  }
}

}  // namespace
}  // namespace geokos::test
