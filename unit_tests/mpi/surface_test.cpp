#include <geokos/mpi/surface_queries.hpp>
#include <geokos/precompiled.hpp>

#include "arrays.hpp"
#include "support/brute_force.hpp"
#include "support/query_results.hpp"
#include "support/recorder.hpp"

namespace geokos::test {

constexpr double unlimited = impl::infinity<double>;

template <class Exec>
auto make_distributed_surface(Exec const& exec, LocalPartition const& partition,
                              mpi::Ranks ranks = MPI_COMM_WORLD) {
  return mpi::Surface(exec, ranks, to_device(exec, partition.vertices, "wing"),
                      make_row_table(exec, partition.elements, 3),
                      to_device(exec, partition.global_indices, "ids"));
}

template <class Exec, class Surface>
std::vector<double> compute_signed_distances(Exec const& exec, Surface const& surface,
                                             std::vector<Vec3d> const& points,
                                             double max_distance = unlimited) {
  return collect_output<double>(exec, points.size(), [&](auto const& out) {
    mpi::signed_distance(exec, surface, to_device(exec, points), {.max_distance = max_distance}, out);
  });
}

/// Compares every query, under every partitioning, with those of a `geokos::Surface` of the whole mesh under
/// `InsideRule::winding_number`.
template <class Exec>
void expect_serial_surface_results(Exec const& exec, Mesh const& mesh, std::vector<Vec3d> const& all_points,
                                   double max_distance = unlimited) {
  for (Partitioning const partitioning : all_partitionings) {
    SCOPED_TRACE("partitioning " + std::to_string(static_cast<int>(partitioning)));
    auto const transport =
        partitioning == Partitioning::slabs ? mpi::Transport::staged : mpi::Transport::automatic;
    auto const surface =
        make_distributed_surface(exec, make_local_partition(mesh, partitioning), {MPI_COMM_WORLD, transport});
    ASSERT_EQ(surface.triangle_count(), std::ssize(mesh.triangles));
    auto const points = select_local_points(all_points, partitioning);
    auto const batch = to_device(exec, points);
    std::size_t const n = points.size();
    mpi::DistanceOptions const band{max_distance};
    auto const values = compute_signed_distances(exec, surface, points, max_distance);
    auto const distances =
        collect_output<double>(exec, n, [&](auto const& out) { distance(exec, surface, batch, band, out); });
    auto const closest = collect_output<mpi::SurfacePoint<double>>(
        exec, n, [&](auto const& out) { closest_point(exec, surface, batch, band, out); });
    auto const inside =
        collect_output<int>(exec, n, [&](auto const& out) { contains(exec, surface, batch, out); });
    auto const windings =
        collect_output<double>(exec, n, [&](auto const& out) { winding_number(exec, surface, batch, out); });

    auto const expected = run_winding_queries(exec, mesh, points, max_distance);
    for (std::size_t i = 0; i < n; ++i) {
      QueryResult const& serial_result = expected[i];
      auto const describe_point = [&] { return testing::PrintToString(points[i]); };
      ASSERT_TRUE(are_identical(values[i], serial_result.signed_value)) << describe_point();
      ASSERT_TRUE(are_identical(distances[i], serial_result.distance)) << describe_point();
      auto const& [point, distance, barycentric, triangle, feature] = closest[i];
      ASSERT_EQ(triangle, to_global_index(serial_result.triangle)) << describe_point();
      ASSERT_TRUE(are_identical(
          SurfacePoint<double>{point, distance, barycentric, serial_result.triangle, feature}, serial_result))
          << describe_point();
      ASSERT_EQ(inside[i] != 0, serial_result.contained) << describe_point();
      if (!is_finite(points[i]) || surface.is_closed()) {
        ASSERT_TRUE(are_identical(windings[i], serial_result.winding)) << describe_point();
      } else if (serial_result.distance > 1e-8) {
        ASSERT_NEAR(windings[i], serial_result.winding, 1e-11 + 1e-13 / serial_result.distance)
            << describe_point();
      }
    }
  }
}

/// Points all around a mesh in [-1.4, 1.4]^3, near it and on it.
std::vector<Vec3d> make_query_points(Mesh const& mesh, Random& random, int count = 200) {
  auto points = random.next_points(count, 1.5);
  for (double const spread : {0.0, 1e-7, 1e-2}) {
    for (Vec3d const p : sample_near_surface(mesh, random, count / 4, spread)) points.push_back(p);
  }
  return points;
}

/// Its lines pass through the vertices and edges of cubes, so that triangles of several ranks tie.
std::vector<Vec3d> make_half_lattice() {
  std::vector<Vec3d> points(343);
  for (int i = 0; i < 343; ++i) points[i] = vec3_cast<double>(Vec3{i % 7, i / 7 % 7, i / 49}) / 2 - 1.5;
  return points;
}

Mesh flip_random_triangles(Mesh mesh, Random& random) {
  for (auto& triangle : mesh.triangles) {
    if (random.next_int(0, 2) == 0) std::swap(triangle.y, triangle.z);
  }
  return mesh;
}

BACKEND_TEST(DistributedSurface, MatchesBruteForce) {
  Random random(71);
  Mesh const mesh = remove_triangles(make_torus(24, 12), random, 30);
  auto const points = select_local_points(random.next_points(400, 1.4), Partitioning::blocks);
  auto const values = compute_signed_distances(
      exec, make_distributed_surface(exec, make_local_partition(mesh, Partitioning::slabs)), points);
  for (std::size_t i = 0; i < points.size(); ++i) {
    double const distance = find_nearest_brute_force(mesh, points[i]).distance;
    ASSERT_EQ(values[i], sum_winding_number(mesh, points[i]) > 0.5 ? -distance : distance);
  }
}

BACKEND_TEST(DistributedSurface, ClosedSurfaces) {
  Random random(72);
  Mesh const ball = make_sphere(5), ring = make_torus(60, 30);
  expect_serial_surface_results(exec, ring, make_query_points(ring, random, get_trial_count(3000)));
  for (Mesh const& mesh : {flip_mesh(ball), unweld_mesh(make_torus(20, 10)),
                           merge_meshes(ball, transform_mesh(make_cube(2), 0.7, {0.5, 0.2, 0.1})),
                           merge_meshes(ball, transform_mesh(flip_mesh(ball), 0.5)),
                           merge_meshes(make_cube(), flip_mesh(make_cube()))})
    expect_serial_surface_results(exec, mesh, make_query_points(mesh, random));
}

BACKEND_TEST(DistributedSurface, TiesGoToTheLowestGlobalIndex) {
  Random random(73);
  for (Mesh const& mesh :
       {shuffle_triangles(make_cube(4), random), make_octahedron(), merge_meshes(make_cube(2), make_cube(2))})
    expect_serial_surface_results(exec, mesh, make_half_lattice());
}

BACKEND_TEST(DistributedSurface, OpenSurfaces) {
  Random random(74);
  Mesh bowl = make_sphere(12), cracked = unweld_mesh(make_sphere(6)), box = make_cube(2);
  bowl.triangles.resize(bowl.triangles.size() / 2);
  for (Vec3d& v : cracked.vertices) v += 1e-3 * random.next_vector();
  for (Mesh const& mesh :
       {bowl, merge_meshes(bowl, bowl), cracked, remove_triangles(make_torus(40, 20), random, 300),
        make_triangle_soup(random, 200, 0.4)})
    expect_serial_surface_results(exec, mesh, make_query_points(mesh, random, get_trial_count(400)));

  // In the plane of the missing face, the winding number is exactly 1/2.
  box.triangles.resize(box.triangles.size() - 8);
  expect_serial_surface_results(exec, box, make_half_lattice());
}

BACKEND_TEST(DistributedSurface, RepairSpansTheRanks) {
  Random random(75);
  Mesh const ball = make_sphere(6), cavity = merge_meshes(ball, transform_mesh(flip_mesh(ball), 0.6));
  for (Mesh const& oriented : {cavity, unweld_mesh(ball), remove_triangles(make_torus(20, 10), random, 6),
                               merge_meshes(make_cube(2), transform_mesh(make_cube(2), 1, {2, 2, 0}))}) {
    Mesh const mesh = flip_random_triangles(oriented, random);
    expect_serial_surface_results(exec, mesh, make_query_points(mesh, random));
  }

  // Each partition is consistently oriented, and the first is opposite to the rest. With half flipped, the
  // areas tie.
  for (std::size_t const divisor : {3, 2}) {
    Mesh mesh = make_cube(2);
    for (std::size_t i = 0; i < mesh.triangles.size() / divisor; ++i)
      std::swap(mesh.triangles[i].y, mesh.triangles[i].z);
    expect_serial_surface_results(exec, mesh, make_half_lattice());
  }
}

BACKEND_TEST(DistributedSurface, BandsExtremesAndEmptyInput) {
  Random random(76);
  Mesh const ring = make_torus(20, 10);
  expect_serial_surface_results(exec, remove_triangles(ring, random, 10), make_query_points(ring, random),
                                0.1);
  auto points = random.next_points(20, 1e5);
  for (double const far : {1e12, 1e200, unlimited, impl::not_a_number<double>})
    points.push_back({0.1, far, -0.3});
  for (Mesh const& mesh : {ring, remove_triangles(ring, random, 10), Mesh{}})
    expect_serial_surface_results(exec, mesh, points);
  expect_serial_surface_results(exec, ring, {});
  for (Mesh const& mesh : {transform_mesh(ring, 0x1p-300), transform_mesh(ring, 1e-3, {1e6, -3e5, 7}),
                           merge_meshes(ring, transform_mesh(ring, 1e-9, {1e3, 0, 0}))})
    expect_serial_surface_results(
        exec, mesh, sample_near_surface(mesh, random, 200, 0.1 * norm(mesh.vertices[1] - mesh.vertices[0])));
}

BACKEND_TEST(DistributedSurface, NonOrientableIsRejectedOnAllRanks) {
  Mesh const strip = make_moebius_strip();
  for (Partitioning const partitioning : all_partitionings) {
    auto const surface = make_distributed_surface(exec, make_local_partition(strip, partitioning));
    EXPECT_FALSE(surface.is_orientable());
    EXPECT_TRUE(fails_with(Errc::not_orientable, "triangles 10995116",
                           [&] { compute_signed_distances(exec, surface, {}); }));
    Vec3d const p{0.3, 0.1 * get_world_rank(), 0.2};
    auto const batch = to_device(exec, std::vector{p});
    EXPECT_EQ(
        collect_output<double>(exec, 1, [&](auto const& out) { distance(exec, surface, batch, out); })[0],
        find_nearest_brute_force(strip, p).distance);
  }
}

BACKEND_TEST(DistributedSurface, AnErrorOnOneRankIsThrownOnAll) {
  bool const is_failing_rank = get_world_rank() == get_world_size() - 1;
  std::string const rank_prefix = "rank " + std::to_string(get_world_size() - 1) + ": ";
  LocalPartition const valid = make_local_partition(make_sphere(3), Partitioning::blocks);
  auto const rejects = [&](Errc code, std::string const& substring, auto const& corrupt) {
    LocalPartition partition = valid;
    if (is_failing_rank) corrupt(partition);
    return fails_with(code, substring, [&] { make_distributed_surface(exec, partition); });
  };
  EXPECT_TRUE(rejects(Errc::non_finite_vertex, rank_prefix + "vertices \"wing\": vertex 2",
                      [](LocalPartition& partition) { partition.vertices[2].y = unlimited; }));
  EXPECT_TRUE(rejects(Errc::index_out_of_range, rank_prefix + "connectivity",
                      [](LocalPartition& partition) { partition.elements.indices[4] = -1; }));
  EXPECT_TRUE(rejects(Errc::wrong_extent, rank_prefix + "global indices \"ids\"",
                      [](LocalPartition& partition) { partition.global_indices.pop_back(); }));
  EXPECT_TRUE(rejects(Errc::index_out_of_range, "entry 3 is negative",
                      [](LocalPartition& partition) { partition.global_indices[3] = -1; }));
  EXPECT_TRUE(rejects(Errc::invalid_argument, "copies must have exactly the same corners",
                      [](LocalPartition& partition) { partition.global_indices[1] = to_global_index(0); }));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "MPI_COMM_NULL",
                         [&] { make_distributed_surface(exec, valid, MPI_COMM_NULL); }));

  auto const surface = make_distributed_surface(exec, valid);
  auto const points = to_device(exec, std::vector<Vec3d>{{0, 0, 3}});
  auto const output = to_device(exec, std::vector<double>(is_failing_rank ? 2 : 1, 7));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, rank_prefix + "output",
                         [&] { signed_distance(exec, surface, points, output); }));
  EXPECT_EQ(to_host(exec, output)[0], 7);
  EXPECT_TRUE(fails_with(Errc::invalid_argument, rank_prefix + "max_distance",
                         [&] { compute_signed_distances(exec, surface, {}, is_failing_rank ? 0 : 1); }));
  EXPECT_EQ(compute_signed_distances(exec, surface, {{0, 0, 3}})[0],
            find_nearest_brute_force(make_sphere(3), {0, 0, 3}).distance);
}

BACKEND_TEST(DistributedSurface, UsesTheCallersCommunicatorAndInstance) {
  MPI_Comm half = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, get_world_rank() % 2, 0, &half);
  // The ranks of each half all hold the same cube, so all but one hold only ghosts.
  LocalPartition partition;
  Mesh const mesh = transform_mesh(make_cube(), 1 + get_world_rank() % 2);
  partition.vertices = mesh.vertices;
  for (auto const [a, b, c] : mesh.triangles) {
    partition.global_indices.push_back(partition.elements.size());
    partition.elements.add({a, b, c});
  }
  auto const surface = make_distributed_surface(exec, partition, half);
  MPI_Comm_free(&half);

  auto const points = to_device(exec, std::vector<Vec3d>(600));
  Array<Exec, double> const output("output", 600);
  signed_distance(exec, surface, points, output);
  Recording const recording = record_events(exec, [&] { signed_distance(exec, surface, points, output); });
  EXPECT_EQ(to_host(exec, output)[0], -1 - get_world_rank() % 2);
  EXPECT_EQ(recording.violations, "");
  EXPECT_EQ(recording.global_fence_count, 0);
  EXPECT_EQ(recording.allocated_bytes, 0);
}

BACKEND_TEST(DistributedSurface, NoRankGathersTheMesh) {
  Mesh const ring = make_torus(240, 120);
  auto const distributed = make_distributed_surface(exec, make_local_partition(ring, Partitioning::blocks));
  auto const serial = make_distributed_surface(exec, make_local_partition(ring, Partitioning::one_rank));
  std::uint64_t total_bytes = serial.bytes();
  MPI_Bcast(&total_bytes, 1, MPI_UINT64_T, get_world_size() - 1, MPI_COMM_WORLD);
  EXPECT_LT(distributed.bytes(), total_bytes * 11 / 10 / get_world_size());
  EXPECT_LT(distributed.bytes_sent(), ring.triangles.size());
}

}  // namespace geokos::test
