#include <cstring>

#include <geokos/math/rotation.hpp>
#include <geokos/shapes/measures.hpp>

#include "cut_cell_checks.hpp"
#include "support/recorder.hpp"

namespace geokos::test {
namespace {

bool have_same_bits(std::vector<CutCell> const& a, std::vector<CutCell> const& b) {
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the bits are what is compared
  return a.size() == b.size() && std::memcmp(a.data(), b.data(), a.size() * sizeof(CutCell)) == 0;
}

template <class MemorySpace>
struct FindCutCell {
  CutCellList<MemorySpace> list;

  KOKKOS_FUNCTION int operator()(Vec3<int> cell) const { return list.find_cell(cell.x, cell.y, cell.z); }
};

}  // namespace

BACKEND_TEST(CutCellInterface, StretchedGridConservesVolume) {
  auto const x = to_device(exec, std::vector<float>{-3, -1, -0.999F, -0.5F, 0.9F, 0.95F, 1.5F});
  auto const cut = compute_cut_cells(exec, make_surface(exec, make_octahedron()), StretchedGrid{x, x, x});
  auto const fractions = to_host(exec, cut.solid_fractions);
  auto const planes = to_host(exec, x);
  auto const get_width = [&](std::size_t i) { return double{planes[i % 6 + 1]} - double{planes[i % 6]}; };
  double volume = 0;
  for (std::size_t i = 0; i < fractions.size(); ++i)
    volume += fractions[i] * get_width(i) * get_width(i / 6) * get_width(i / 36);
  EXPECT_NEAR(volume, 4.0 / 3, 1e-14);
}

BACKEND_TEST(CutCellInterface, AmrBoxesMatchTheWholeGrid) {
  auto const grid = make_cubic_grid(24, 1.5);
  auto const surface = make_surface(exec, make_torus(20, 10));
  HostCutCells const whole = copy_and_check(exec, grid, compute_cut_cells(exec, surface, grid));
  std::vector<CellRange> const boxes{{{3, 8, 10}, {7, 14, 13}},
                                     {{7, 8, 10}, {9, 12, 16}},
                                     {{5, 10, 9}, {8, 11, 12}},
                                     {{19, 17, 8}, {24, 20, 14}}};
  auto const level = compute_cut_cells(exec, surface, AmrLevel{grid, boxes});

  std::vector<Vec3<int>> expected_cells;
  std::vector<std::vector<double>> expected_fractions(boxes.size());
  whole.for_each_cell([&](Vec3<int> cell) {
    bool is_in_a_box = false;
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      auto const is_within = [&](int axis) {
        return boxes[i].begin[axis] <= cell[axis] && cell[axis] < boxes[i].end[axis];
      };
      if (!is_within(0) || !is_within(1) || !is_within(2)) continue;
      is_in_a_box = true;
      expected_fractions[i].push_back(whole.fractions[whole.get_offset(cell)]);
    }
    if (is_in_a_box && whole.find_cell(cell) != nullptr) expected_cells.push_back(cell);
  });
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    auto const fractions = to_host(exec, level.solid_fractions[i]);
    ASSERT_EQ(fractions.size(), expected_fractions[i].size());
    for (std::size_t k = 0; k < fractions.size(); ++k)
      ASSERT_NEAR(fractions[k], expected_fractions[i][k], 1e-14);
  }
  auto const cells = to_host(exec, level.cells);
  ASSERT_EQ(cells.size(), expected_cells.size());
  ASSERT_GT(cells.size(), 50U);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    ASSERT_TRUE(cells[i].index == expected_cells[i]);
    for (int face = 0; face < 6; ++face)
      ASSERT_NEAR(cells[i].apertures[face], whole.find_cell(cells[i].index)->apertures[face], 1e-14);
  }

  FindCutCell<typename Exec::memory_space> const find{level};
  EXPECT_EQ(map_in_kernel<int>(exec, std::vector{cells[0].index, cells[37].index, Vec3<int>{0, 0, 0}}, find),
            (std::vector{0, 37, -1}));
  EXPECT_EQ(compute_cut_cells(exec, surface, AmrLevel{grid, {}}).cells.size(), 0U);
}

BACKEND_TEST(CutCellInterface, PolygonsAndTagsDescribeTheBoundary) {
  Mesh const mesh = make_sphere(6);
  std::vector<int> tags(mesh.triangles.size());
  for (std::size_t i = 0; i < tags.size(); ++i) tags[i] = static_cast<int>(i * 7 % 3) * 1000000;
  auto surface = make_surface(exec, mesh);
  surface.tag_triangles(exec, to_device(exec, tags));
  auto const grid = make_cubic_grid(5, 0.93);
  auto const cut = compute_cut_cells(exec, surface, grid, {.keep_polygons = true});
  HostCutCells const result = copy_and_check(exec, grid, cut);
  auto const polygons = rows_to_host(exec, cut.polygons);
  auto const vertices = to_host(exec, cut.polygon_vertices);
  ASSERT_EQ(polygons.size(), result.cells.size());
  for (std::size_t i = 0; i < polygons.size(); ++i) {
    double tag_areas[3]{};
    Vec3d area_vector{};
    for (CutPolygon const& polygon : polygons[i]) {
      Vec3d const* const corners = &vertices[polygon.first_vertex];
      for (Vec3d const corner : std::span(corners, polygon.vertex_count))
        ASSERT_TRUE(result.get_box(result.cells[i].index).contains(corner));
      area_vector += polygon.weight * polygon_vector_area(corners, polygon.vertex_count);
      tag_areas[tags[polygon.triangle] / 1000000] += norm(polygon_vector_area(corners, polygon.vertex_count));
    }
    EXPECT_LE(norm(area_vector - result.cells[i].boundary_area_vector), 1e-15);
    EXPECT_NEAR(tag_areas[0] + tag_areas[1] + tag_areas[2], result.cells[i].boundary_area, 1e-15);
    EXPECT_NEAR(tag_areas[result.cells[i].tag / 1000000], std::ranges::max(tag_areas), 1e-15);
  }
}

BACKEND_TEST(CutCellInterface, MovedSurfaceAllocatesNothing) {
  Mesh const mesh = make_torus(40, 20);
  auto surface = make_surface(exec, mesh);
  auto const grid = make_cubic_grid(30, 2);
  Workspace<typename Exec::memory_space> workspace;
  CutCells<typename Exec::memory_space> cut;
  auto const compute = [&](auto const& shape) {
    return record_events(exec, [&] {
      compute_cut_cells(exec, shape, grid, {.keep_polygons = true, .workspace = &workspace}, cut);
    });
  };
  EXPECT_EQ(compute(surface).violations, "");
  double const volume = copy_and_check(exec, grid, cut).compute_volume();

  for (double const angle : {0.1, 0.7, 2.0}) {
    RigidTransform<double> const motion{rotation_matrix(normalized(Vec3d{1, 2, 3}), angle),
                                        {0.1, -0.2, 0.05}};
    Recording const events = compute(surface.transformed(motion));
    EXPECT_EQ(events.allocated_bytes, 0);
    EXPECT_EQ(events.global_fence_count, 0);
    EXPECT_NEAR(copy_and_check(exec, grid, cut).compute_volume(), volume, 1e-13 * volume);
  }

  Mesh const grown = transform_mesh(mesh, 1.05);
  surface.update(exec, io::to_view(exec, grown.vertices));
  EXPECT_EQ(compute(surface).allocated_bytes, 0);
  EXPECT_TRUE(have_same_bits(to_host(exec, cut.cells), cut_mesh(exec, grown, grid).cells));
}

BACKEND_TEST(CutCellInterface, ThreadCountDoesNotMatter) {
  auto const instance = make_smaller_instance(exec);
  Mesh const mesh = make_torus(150, 80);
  auto const grid = make_cubic_grid(40, 1.2);
  EXPECT_TRUE(have_same_bits(cut_mesh(exec, mesh, grid).cells, cut_mesh(instance, mesh, grid).cells));
}

BACKEND_TEST(CutCellInterface, UncutGridsAreUniform) {
  EXPECT_EQ(cut_mesh(exec, {}, make_cubic_grid(2, 1)).fractions, std::vector<double>(8, 0));
  EXPECT_EQ(cut_mesh(exec, make_cube(), make_cubic_grid(2, 0.5)).fractions, std::vector<double>(8, 1));
  EXPECT_EQ(cut_mesh(exec, make_cube(), make_cubic_grid(2, 1)).cells.size(), 0U);
}

BACKEND_TEST(CutCellInterface, InvalidArgumentsAreRejected) {
  auto const surface = make_surface(exec, make_cube());
  auto const cut = [&](auto const& grid) { return [&, grid] { compute_cut_cells(exec, surface, grid); }; };
  EXPECT_TRUE(
      fails_with(Errc::wrong_extent, "extent 2 is 1", cut(RegularGrid<double>{{}, {1, 1, 1}, {4, 4, 1}})));
  for (double const spacing : {0.0, -1.0, double{NAN}, HUGE_VAL})
    EXPECT_TRUE(fails_with(Errc::invalid_argument, "of axis 1",
                           cut(RegularGrid<double>{{}, {1, spacing, 1}, {4, 4, 4}})));
  EXPECT_TRUE(fails_with(Errc::too_large, "rows of cells", cut(make_cubic_grid(50000, 1))));
  EXPECT_TRUE(fails_with(Errc::index_out_of_range, "boxes[0] is [0, 5) on axis 2",
                         cut(AmrLevel{make_cubic_grid(4, 1), {{{0, 0, 0}, {4, 4, 5}}}})));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "InsideRule::solid", [&] {
    compute_cut_cells(exec, make_surface(exec, make_cube(), {.inside = InsideRule::none}),
                      make_cubic_grid(4, 1));
  }));
}

}  // namespace geokos::test
