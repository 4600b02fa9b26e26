#include <numeric>

#include "remap_meshes.hpp"
#include "support/memory_limit.hpp"
#include "support/rational_clipping.hpp"

namespace geokos::test {
namespace {

/// The entries partition each cell of both meshes, and their moments about a source cell's centroid cancel.
void expect_partitions(HostOverlaps const& overlaps, std::vector<double> const& source_volumes,
                       std::vector<double> const& target_volumes, double tolerance) {
  std::vector<double> source_sums(source_volumes.size());
  std::vector<Vec3d> moments(source_volumes.size());
  for (std::size_t target = 0; target < target_volumes.size(); ++target) {
    double sum = 0;
    for (auto entry = overlaps.offsets[target]; entry < overlaps.offsets[target + 1]; ++entry) {
      int const source = overlaps.source_cells[entry];
      ASSERT_TRUE(entry == overlaps.offsets[target] || overlaps.source_cells[entry - 1] < source);
      ASSERT_GT(overlaps.volumes[entry], 0);
      sum += overlaps.volumes[entry];
      source_sums[source] += overlaps.volumes[entry];
      moments[source] += overlaps.volumes[entry] * overlaps.centroid_offsets[entry];
    }
    ASSERT_NEAR(sum / target_volumes[target], 1, tolerance) << target;
    ASSERT_NEAR(overlaps.target_volumes[target] / target_volumes[target], 1, tolerance);
    ASSERT_EQ(overlaps.covered_fractions[target], 1);
  }
  for (std::size_t source = 0; source < source_volumes.size(); ++source) {
    ASSERT_NEAR(source_sums[source] / source_volumes[source], 1, tolerance) << source;
    ASSERT_LE(norm(moments[source]) / source_volumes[source], tolerance) << source;
  }
}

template <class Exec>
void expect_partitions_of_all_pairs(Exec const& exec, MeshFamily<Exec> const& family, double tolerance) {
  for (auto const& source : family.members) {
    for (auto const& target : family.members) {
      SCOPED_TRACE(std::to_string(source.mesh.cell_count()) + " cells to " +
                   std::to_string(target.mesh.cell_count()));
      HostOverlaps const overlaps(exec, compute_overlaps(exec, source.mesh, target.mesh));
      expect_partitions(overlaps, source.volumes, target.volumes, tolerance);
      if (&source != &target) continue;
      std::vector<int> diagonal(source.volumes.size());
      std::iota(diagonal.begin(), diagonal.end(), 0);
      EXPECT_EQ(overlaps.source_cells, diagonal);
    }
  }
}

}  // namespace

BACKEND_TEST(CellOverlaps, PartitionCellsOfEveryKind) {
  expect_partitions_of_all_pairs(exec, make_solid_family(exec, [](Vec3d p) { return p; }), 1e-13);
  expect_partitions_of_all_pairs(exec, make_planar_family(exec), 1e-13);
}

BACKEND_TEST(CellOverlaps, FacesThatCoincideToRoundingGiveNoSlivers) {
  auto const rotate = [](Vec3d p) {
    return Vec3d{dot(p, {2, -1, 2}), dot(p, {2, 2, -1}), dot(p, {-1, 2, 2})} / 3;
  };
  expect_partitions_of_all_pairs(exec, make_solid_family(exec, rotate), 1e-13);
}

BACKEND_TEST(CellOverlaps, AccuracyDoesNotDependOnOffsetOrScale) {
  using enum CellKind;
  for (auto const& [offset, scale] : {std::pair{1e9, 1.0}, {0.0, 0x1p-150}}) {
    auto const map = [offset = offset, scale = scale](Vec3d p) { return p * scale + offset; };
    MeshFamily<Exec> family;
    family.add(exec, map_nodes(make_block_mesh(3, {tetrahedron}, 0.2), map));
    family.add(exec, map_nodes(make_block_mesh(2, {hexahedron}, 0.2), map));
    expect_partitions_of_all_pairs(exec, family, 1e-13);
  }
}

BACKEND_TEST(CellOverlaps, ThinSlantedLayers) {
  auto const map = [](Vec3d p) { return Vec3d{p.x, p.y, p.x + p.y + p.z / 1024}; };
  MeshFamily<Exec> family;
  family.add(exec, map_nodes(make_block_mesh(8, {CellKind::tetrahedron}, 0), map));
  family.add(exec, map_nodes(make_block_mesh(4, {CellKind::wedge}, 0), map));
  expect_partitions_of_all_pairs(exec, family, 1e-11);
}

BACKEND_TEST(CellOverlaps, TetrahedraInAGridMatchRationals) {
  for (double const jitter : {0.0, 0.2}) {
    VolumeMesh const mesh = make_block_mesh(2, {CellKind::tetrahedron}, jitter);
    RegularGrid<double> const grid{{0.25, -0.5, 0}, {0.5, 0.375, 0.5}, {4, 3, 3}};
    HostOverlaps const overlaps(exec, compute_overlaps(exec, make_cell_mesh(exec, mesh), grid));
    std::size_t entry = 0;
    for (int cell = 0; cell < 12; ++cell) {
      auto const [i, j, k] = Vec3<int>{cell % 3, cell / 3 % 2, cell / 6};
      Box<double> const box{grid(i, j, k), grid(i + 1, j + 1, k + 1)};
      double covered = 0;
      for (int source = 0; source < mesh.cells.size(); ++source) {
        Kokkos::Array<Vec3d, 4> corners;
        for (int corner = 0; corner < 4; ++corner) corners[corner] = mesh.nodes[mesh.cells[source][corner]];
        RationalSolid const expected = RationalIntersection(corners, box).solid;
        if (expected.volume == 0) continue;
        ASSERT_EQ(overlaps.source_cells.at(entry), source);
        ASSERT_NEAR(overlaps.volumes[entry], expected.volume.get_d(), 1e-16);
        Vec3d const centroid = overlaps.source_centroids[source] + overlaps.centroid_offsets[entry];
        ASSERT_LE(norm(overlaps.volumes[entry] * centroid - round_to_double(expected.moment)), 1e-16);
        covered += overlaps.volumes[entry++];
      }
      ASSERT_EQ(overlaps.offsets[cell + 1], static_cast<std::int64_t>(entry));
      EXPECT_NEAR(overlaps.covered_fractions[cell], covered / (0.5 * 0.375 * 0.5), 1e-15);
    }
  }
}

BACKEND_TEST(CellOverlaps, GridsGiveProductsOfLengths) {
  StretchedGrid const source{to_device(exec, std::vector{0.0, 1.0, 4.0}),
                             to_device(exec, std::vector{0.0, 2.0}), to_device(exec, std::vector{5.0})};
  RegularGrid<float> const target{{0, 0, 0}, {2, 1, 1}, {3, 2, 1}};
  HostOverlaps const overlaps(exec, compute_overlaps(exec, source, target));
  EXPECT_EQ(overlaps.offsets, (std::vector<std::int64_t>{0, 2, 3}));
  EXPECT_EQ(overlaps.source_cells, (std::vector{0, 1, 1}));
  EXPECT_EQ(overlaps.volumes, (std::vector{1.0, 1.0, 2.0}));
  EXPECT_LE(norm(overlaps.centroid_offsets[2] - Vec3d{0.5, -0.5, 0}), 1e-15);
}

BACKEND_TEST(CellOverlaps, ManyChunksAndLongRows) {
  // 130 x 130 cells take several chunks on a CPU, and each coarse cell has thousands of entries.
  RegularGrid<double> const fine{{}, {1.0 / 130, 1.0 / 130, 1}, {131, 131, 1}};
  MeshFamily<Exec> family;
  family.add(exec, make_planar_mesh(2, 0.2));
  auto const& coarse = family.members[0];
  std::vector<double> const areas(std::size_t{130} * 130, 1.0 / (130 * 130));
  expect_partitions(HostOverlaps(exec, compute_overlaps(exec, coarse.mesh, fine)), coarse.volumes, areas,
                    1e-12);
  expect_partitions(HostOverlaps(exec, compute_overlaps(exec, fine, coarse.mesh)), areas, coarse.volumes,
                    1e-12);
}

BACKEND_TEST(CellOverlaps, ThreadCountDoesNotMatter) {
  auto const source = make_cell_mesh(exec, make_block_mesh(6, {CellKind::tetrahedron}, 0.2));
  auto const target = make_cell_mesh(exec, make_block_mesh(5, {CellKind::tetrahedron}, 0.2));
  auto const run = [&](Exec const& instance) {
    auto const overlaps = compute_overlaps(instance, source, target);
    auto const values = collect_output<double>(instance, target.cell_count(), [&](auto const& output) {
      remap_field(instance, overlaps, overlaps.source_volumes, output, {.order = 2});
    });
    return std::tuple(to_host(instance, overlaps.source_cells), to_host(instance, overlaps.volumes), values);
  };
  EXPECT_EQ(run(make_smaller_instance(exec)), run(exec));
}

BACKEND_TEST(CellOverlaps, EmptyAndDisjointMeshesGiveNoEntries) {
  VolumeMesh const cube = make_block_mesh(2, {CellKind::tetrahedron}, 0.2);
  auto const mesh = make_cell_mesh(exec, cube);
  auto const touching = make_cell_mesh(exec, map_nodes(cube, [](Vec3d p) { return p + Vec3d{1, 0.3, 0}; }));
  for (auto const& other : {touching, decltype(touching){}}) {
    HostOverlaps const overlaps(exec, compute_overlaps(exec, other, mesh));
    EXPECT_EQ(overlaps.covered_fractions, std::vector<double>(48));
    EXPECT_EQ(compute_overlaps(exec, mesh, other).size(), 0U);
  }
}

BACKEND_TEST(CellOverlaps, InvalidArgumentsAreRejected) {
  auto const mesh = make_cell_mesh(exec, make_block_mesh(2, {CellKind::tetrahedron}, 0));
  auto const rejects = [&](Errc code, std::string const& substring, RegularGrid<double> const& grid) {
    return fails_with(code, substring, [&] { compute_overlaps(exec, mesh, grid); });
  };
  EXPECT_TRUE(rejects(Errc::invalid_argument, "source is 3-D and target is 2-D", {{}, {1, 1, 1}, {2, 2, 1}}));
  EXPECT_TRUE(rejects(Errc::invalid_argument, "ascending", {{}, {1, -1, 1}, {2, 2, 2}}));
  EXPECT_TRUE(rejects(Errc::invalid_argument, "target: the extent", {{}, {1e70, 1, 1}, {2, 2, 2}}));
  EXPECT_TRUE(rejects(Errc::too_large, "grid cells", {{}, {1, 1, 1}, {2000, 2000, 2000}}));
  ScopedMemoryLimit<typename Exec::memory_space> const limit(mesh.bytes());
  EXPECT_TRUE(fails_with(Errc::out_of_memory, "geokos::", [&] { compute_overlaps(exec, mesh, mesh); }));
}

}  // namespace geokos::test
