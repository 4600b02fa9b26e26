#include <algorithm>
#include <numeric>

#include <geokos/arrays.hpp>
#include <geokos/io/boundary_groups.hpp>

#include "particle_meshes.hpp"

namespace geokos::test {
namespace {

template <class T>
struct HostSamples {
  std::vector<Vec3<T>> points;
  std::vector<int> cells;
  std::vector<Vec3d> coordinates;
  std::vector<Vec3d> normals;
};

template <class Exec, class T, class Space, class Region>
HostSamples<T> draw_samples(Exec const& exec, CellMesh<T, Space> const& mesh, Region const& region, int count,
                            std::uint64_t seed = 1505) {
  auto const points = to_device(exec, std::vector<Vec3<T>>(count));
  auto const cells = to_device(exec, std::vector<int>(count));
  auto const coordinates = to_device(exec, std::vector<Vec3d>(count));
  auto const normals = to_device(exec, std::vector<Vec3d>(count));
  sample_points(exec, mesh, region, seed, points, cells, coordinates, normals);
  return {to_host(exec, points), to_host(exec, cells), to_host(exec, coordinates), to_host(exec, normals)};
}

/// Pearson's test of bin indices against the bins' weights, at 5 standard deviations by Wilson and Hilferty.
void expect_bin_frequencies(std::vector<int> const& bins, std::vector<double> const& weights) {
  std::vector<int> counts(weights.size());
  for (int const bin : bins) ++counts.at(bin);
  double const scale = static_cast<double>(bins.size()) / std::reduce(weights.begin(), weights.end());
  double statistic = 0;
  double degrees = -1;
  for (std::size_t bin = 0; bin < weights.size(); ++bin) {
    ASSERT_TRUE(weights[bin] > 0 || counts[bin] == 0) << bin;
    if (weights[bin] == 0) continue;
    statistic += impl::square(counts[bin] - scale * weights[bin]) / (scale * weights[bin]);
    ++degrees;
  }
  EXPECT_NEAR(std::cbrt(statistic / degrees), 1 - 2 / (9 * degrees), 5 * std::sqrt(2 / (9 * degrees)));
}

/// The bin of each point in a grid on the unit cube.
std::vector<int> find_grid_bins(std::vector<Vec3d> const& points, Vec3<int> counts) {
  std::vector<int> bins(points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (int axis = 2; axis >= 0; --axis)
      bins[i] = bins[i] * counts[axis] + std::min(int(points[i][axis] * counts[axis]), counts[axis] - 1);
  }
  return bins;
}

void expect_uniform(std::vector<Vec3d> const& points, Vec3<int> counts) {
  int const bin_count = counts.x * counts.y * counts.z;
  expect_bin_frequencies(find_grid_bins(points, counts), std::vector<double>(bin_count, 1));
}

/// Requires that a trace can start at each point, and gives the same cell and coordinates.
template <class Exec, class Mesh>
void expect_samples_located(Exec const& exec, Mesh const& mesh, HostSamples<double> const& samples) {
  auto const points = to_device(exec, samples.points);
  auto const ends = collect_output<TraceEnd<double>>(exec, points.size(), [&](auto const& out) {
    trace(exec, mesh, points, points, to_device(exec, samples.cells), out);
  });
  for (std::size_t i = 0; i < ends.size(); ++i) {
    ASSERT_EQ(ends[i].cell, samples.cells[i]) << i;
    ASSERT_LT(max_norm(ends[i].coordinates - samples.coordinates[i]), 1e-9) << i;
  }
}

BACKEND_TEST(SamplePoints, UniformByVolume) {
  for_each_unit_mesh(exec, [&](auto const& mesh) {
    auto const samples = draw_samples(exec, mesh, AllCells{}, 30000);
    expect_uniform(samples.points, mesh.is_planar() ? Vec3{17, 17, 1} : Vec3{7, 7, 7});
    expect_samples_located(exec, mesh, samples);
  });
}

BACKEND_TEST(SamplePoints, UniformByAreaOnAPatch) {
  for_each_unit_mesh(exec, [&](auto const& mesh) {
    for (int const tag : {1, 2}) {
      auto const samples = draw_samples(exec, mesh, OnBoundary{tag}, 10000);
      expect_uniform(samples.points, mesh.is_planar() ? Vec3{1, 50, 1} : Vec3{1, 11, 11});
      for (std::size_t i = 0; i < samples.points.size(); ++i) {
        ASSERT_NEAR(samples.points[i].x, tag - 1, 1e-14) << i;
        ASSERT_LT(max_norm(samples.normals[i] - (2 * tag - 3) * Vec3d::unit_x()), 1e-14) << i;
      }
      expect_samples_located(exec, mesh, samples);
    }
  });
}

BACKEND_TEST(SamplePoints, ChosenCellsByTheirVolumes) {
  using enum CellKind;
  // The cells are graded, slanted, and thinner than they are wide by a factor of 10^6.
  Mat3d const rotation = rotation_matrix(Vec3d{1, 2, 3}, 0.7);
  VolumeMesh const mesh = map_nodes(make_block_mesh(3, {hexahedron, wedge, pyramid}, 0.2), [&](Vec3d p) {
    return rotation * Vec3d{p.x * (1 + 3 * p.x), p.y, 1e-6 * p.z};
  });
  auto weights = collect_output<double>(exec, mesh.cells.size(), [&](auto const& out) {
    volumes(exec, to_device(exec, mesh.nodes), make_mixed_connectivity(exec, mesh.cells, mesh.nodes.size()),
            out);
  });
  std::vector<int> chosen{0, 0, 0};
  for (int cell = mesh.cells.size() - 1; cell >= 0; --cell) {
    if (cell % 3 == 1) weights[cell] = 0;
    if (cell % 3 != 1) chosen.push_back(cell);
  }
  auto const samples =
      draw_samples(exec, make_cell_mesh(exec, mesh), InCells{to_device(exec, chosen)}, 30000);
  expect_bin_frequencies(samples.cells, weights);
}

BACKEND_TEST(SamplePoints, ConcaveHexahedronExcludesItsFold) {
  VolumeMesh const mesh = map_nodes(make_block_mesh(1, {CellKind::hexahedron}, 0),
                                    [](Vec3d p) { return p.x == 1 && p.y == 1 ? Vec3d{0.1, 0.1, p.z} : p; });
  auto const samples = draw_samples(exec, make_cell_mesh(exec, mesh), AllCells{}, 2000);
  for (Vec3d const& p : samples.points) ASSERT_LE(std::min(p.x + 9 * p.y, 9 * p.x + p.y), 1 + 1e-14);
}

BACKEND_TEST(SamplePoints, UniformOnAWarpedFace) {
  VolumeMesh const mesh = map_nodes(make_block_mesh(1, {CellKind::hexahedron}, 0),
                                    [](Vec3d p) { return Vec3d{p.x, p.y, 9 * p.z + 3 * p.x * p.y}; });
  auto cell_mesh = make_cell_mesh(exec, mesh);
  CsrArray floor;
  floor.add({0, 1, 3, 2});
  cell_mesh.tag_boundary(exec, make_mixed_connectivity(exec, floor, 8), to_device(exec, std::vector{5}));
  auto const samples = draw_samples(exec, cell_mesh, OnBoundary{5}, 20000);
  auto const get_normal = [](double x, double y) { return Vec3d{3 * y, 3 * x, -1}; };
  std::vector<double> weights(100);
  for (int bin = 0; bin < 100; ++bin) {
    int const row = bin / 10;
    weights[bin] = norm(get_normal((bin % 10 + 0.5) / 10, (row + 0.5) / 10));
  }
  expect_bin_frequencies(find_grid_bins(samples.points, {10, 10, 1}), weights);
  for (std::size_t i = 0; i < samples.points.size(); ++i) {
    auto const [x, y, z] = samples.points[i];
    ASSERT_NEAR(z, 3 * x * y, 1e-13) << i;
    ASSERT_LT(max_norm(samples.normals[i] - normalized(get_normal(x, y))), 1e-13) << i;
  }
}

BACKEND_TEST(SamplePoints, FlatCellsOnTheBoundaryLeaveNoHole) {
  // Cell 2 is flat, and covers the base of a pyramid with the other diagonal.
  VolumeMesh mesh{{{0, 0, 0}, {0, 1, 0}, {0, 1, 1}, {0, 0, 1}, {1, 0.5, 0.5}}, {}};
  for (auto const& cell : std::vector<std::vector<int>>{{0, 1, 2, 4}, {0, 2, 3, 4}, {0, 2, 1, 3}})
    mesh.cells.add(cell);
  auto cell_mesh = make_cell_mesh(exec, mesh);
  tag_faces_in_plane(exec, cell_mesh, mesh, 0, 1);
  auto const samples = draw_samples(exec, cell_mesh, OnBoundary{1}, 3000);
  expect_uniform(samples.points, {1, 5, 5});
  EXPECT_EQ(std::ranges::count(samples.normals, -Vec3d::unit_x()), 3000);
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "no volume", [&] {
    draw_samples(exec, cell_mesh, InCells{to_device(exec, std::vector{2})}, 1);
  }));
}

BACKEND_TEST(SamplePoints, HangingNodesAreNotOnTheBoundary) {
  VolumeMesh mesh{
      {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {1, 0.5, 0}, {2, 0.5, 0}, {0, 1, 0}, {1, 1, 0}, {2, 1, 0}}, {}};
  for (auto const& cell : std::vector<std::vector<int>>{{0, 1, 6, 5}, {1, 2, 4, 3}, {3, 4, 7, 6}})
    mesh.cells.add(cell);
  auto const samples = draw_samples(exec, make_cell_mesh(exec, mesh), OnBoundary{0}, 3000);
  expect_bin_frequencies(samples.cells, {3, 1.5, 1.5});
  for (Vec3d const& p : samples.points)
    ASSERT_NEAR(std::max(std::abs(p.x - 1), 2 * std::abs(p.y - 0.5)), 1, 1e-13);
}

BACKEND_TEST(SamplePoints, FloatPointsAreOnTheirSideOfABaffle) {
  VolumeMesh const mesh = map_nodes(make_baffled_pair(make_block_mesh(1, {CellKind::hexahedron}, 0)),
                                    [](Vec3d p) { return p + Vec3d{999, 0, 0}; });
  auto cell_mesh = make_cell_mesh<float>(exec, mesh);
  tag_faces_in_plane(exec, cell_mesh, mesh, 1000, 1);
  auto const samples = draw_samples(exec, cell_mesh, OnBoundary{1}, 1000);
  expect_bin_frequencies(samples.cells, {1, 1});
  for (std::size_t i = 0; i < samples.points.size(); ++i) {
    double const depth = (1000 - samples.points[i].x) * samples.normals[i].x;
    ASSERT_TRUE(depth > 0 && depth < 4e-4) << i;
    ASSERT_EQ(samples.normals[i].x, 1 - 2 * samples.cells[i]) << i;
  }
}

BACKEND_TEST(SamplePoints, PatchesFromGroupNames) {
  io::Mesh file;
  file.nodes = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  file.elements[2].append(std::vector{0, 1, 2}, 9);
  file.elements[1].append(std::vector{0, 1}, 4);
  file.elements[1].append(std::vector{2, 0}, 4);
  file.groups = {{1, 4, "wall", {0, 1}}, {1, 6, "inlet", {1}}, {2, 9, "fluid", {0}}};
  CellMesh mesh(exec, io::to_view(exec, file.nodes), io::to_connectivity(exec, file.cells(), 3));
  auto const count_on_inlet = [&](std::string const& name) {
    auto const samples = draw_samples(exec, mesh, OnBoundary{io::find_boundary_tag(file, name)}, 100);
    return std::ranges::count(samples.normals, -Vec3d::unit_x());
  };
  io::tag_boundary(exec, mesh, file);
  EXPECT_NEAR(count_on_inlet("wall"), 50, 25);
  io::tag_boundary(exec, mesh, file, {"inlet", "wall"});
  EXPECT_EQ(count_on_inlet("inlet"), 100);
  EXPECT_EQ(count_on_inlet("wall"), 0);
  EXPECT_TRUE(fails_with(Errc::invalid_argument, R"("fluid"; expected one of "wall", "inlet")",
                         [&] { io::tag_boundary(exec, mesh, file, {"fluid"}); }));
}

struct SampleAtIndex {
  SamplerQuery<double> query;

  KOKKOS_FUNCTION Vec3d operator()(int index) const { return query.sample_point(7, index).point; }
};

BACKEND_TEST(SamplePoints, DependOnlyOnTheSeedAndTheIndex) {
  VolumeMesh const mesh = make_block_mesh(12, {CellKind::hexahedron, CellKind::wedge}, 0.2);
  auto const cell_mesh = make_cell_mesh(exec, mesh);
  auto const points = draw_samples(exec, cell_mesh, AllCells{}, 2000, 7).points;
  // On OpenMP, this instance has a different number of threads.
  auto const instance =
      Kokkos::Experimental::partition_space(exec, std::vector(exec.concurrency() > 1 ? 2 : 1, 1))[0];
  PointSampler const sampler(instance, cell_mesh);
  std::vector<int> indices(points.size());
  std::iota(indices.rbegin(), indices.rend(), 0);
  auto reversed = map_in_kernel<Vec3d>(instance, indices, SampleAtIndex{sampler.query()});
  std::ranges::reverse(reversed);
  EXPECT_EQ(reversed, points);

  // Consecutive seeds and consecutive indices are independent.
  auto const other = draw_samples(exec, cell_mesh, AllCells{}, 2000, 8).points;
  std::vector<Vec3d> triples(points.size() - 1);
  for (std::size_t i = 0; i < triples.size(); ++i) triples[i] = {points[i].x, points[i + 1].x, other[i].x};
  expect_uniform(triples, {4, 4, 4});
}

BACKEND_TEST(SamplePoints, EmptyAndInvalidRegions) {
  auto const mesh = make_cell_mesh(exec, make_block_mesh(1, {CellKind::wedge}, 0));
  EXPECT_TRUE(PointSampler(exec, mesh, OnBoundary{3}).is_empty());
  EXPECT_TRUE(PointSampler(exec, std::remove_const_t<decltype(mesh)>{}).is_empty());
  EXPECT_TRUE(draw_samples(exec, mesh, OnBoundary{3}, 0).points.empty());
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "no boundary face",
                         [&] { draw_samples(exec, mesh, OnBoundary{3}, 1); }));
  EXPECT_TRUE(
      fails_with(Errc::invalid_argument, "tag is -1", [&] { draw_samples(exec, mesh, OnBoundary{-1}, 1); }));
  EXPECT_TRUE(fails_with(Errc::index_out_of_range, "entry 1 is not one of the 2 cells",
                         [&] { draw_samples(exec, mesh, InCells{to_device(exec, std::vector{0, 2})}, 1); }));
}

}  // namespace
}  // namespace geokos::test
