#include <algorithm>
#include <numeric>

#include "remap_meshes.hpp"

namespace geokos::test {
namespace {

template <class Exec, class Space>
std::vector<double> remap_values(Exec const& exec, Overlaps<Space> const& overlaps,
                                 std::vector<double> const& values,
                                 std::type_identity_t<RemapOptions<Space>> const& options = {}) {
  return collect_output<double>(exec, overlaps.target_volumes.size(), [&](auto const& output) {
    remap_field(exec, overlaps, to_device(exec, values), output, options);
  });
}

/// `field` at the centroid of each cell.
template <class Exec, class Mesh, class Function>
std::vector<double> sample_at_centroids(Exec const& exec, Mesh const& mesh, Function const& field) {
  std::vector<double> values;
  for (Vec3d const centroid : to_host(exec, compute_overlaps(exec, mesh, Mesh{}).source_centroids))
    values.push_back(field(centroid));
  return values;
}

double sum_products(std::vector<double> const& values, std::vector<double> const& weights) {
  long double sum = 0;
  for (std::size_t i = 0; i < values.size(); ++i) sum += values[i] * weights[i];
  return static_cast<double>(sum);
}

template <class Exec>
void check_remaps_of_all_pairs(Exec const& exec, MeshFamily<Exec> const& family) {
  Random random(9);
  auto const linear_field = [](Vec3d p) { return 1 + dot(p, {2, -3, 5}); };
  for (auto const& source : family.members) {
    std::vector<double> values(source.volumes.size());
    for (double& value : values) value = random.next_int(1, 2);
    for (auto const& target : family.members) {
      SCOPED_TRACE(std::to_string(source.mesh.cell_count()) + " cells to " +
                   std::to_string(target.mesh.cell_count()));
      auto const overlaps = compute_overlaps(exec, source.mesh, target.mesh);
      for (int const order : {1, 2}) {
        auto const remapped = remap_values(exec, overlaps, values, {.order = order});
        EXPECT_NEAR(sum_products(remapped, target.volumes), sum_products(values, source.volumes), 1e-14);
        EXPECT_GE(std::ranges::min(remapped), 1);
        EXPECT_LE(std::ranges::max(remapped), 2);
        EXPECT_TRUE(&source != &target || order == 2 || remapped == values);
        EXPECT_EQ(remap_values(exec, overlaps, std::vector(values.size(), 0.3), {.order = order}),
                  std::vector(remapped.size(), 0.3));
        auto const totals =
            remap_values(exec, overlaps, values, {.order = order, .quantity = Quantity::extensive});
        EXPECT_NEAR(std::accumulate(totals.begin(), totals.end(), 0.0) /
                        std::accumulate(values.begin(), values.end(), 0.0),
                    1, 1e-14);
      }
      auto const linear = remap_values(exec, overlaps, sample_at_centroids(exec, source.mesh, linear_field),
                                       {.order = 2, .use_limiter = false});
      auto const expected = sample_at_centroids(exec, target.mesh, linear_field);
      for (std::size_t cell = 0; cell < linear.size(); ++cell)
        ASSERT_NEAR(linear[cell], expected[cell], 1e-12);
    }
  }
}

}  // namespace

BACKEND_TEST(Remap, ConservesKeepsBoundsAndReproducesLinearFields) {
  check_remaps_of_all_pairs(exec, make_solid_family(exec, [](Vec3d p) { return p; }));
  check_remaps_of_all_pairs(exec, make_planar_family(exec));
}

BACKEND_TEST(Remap, ConvergesAtItsOrder) {
  auto const field = [](Vec3d p) { return std::sin(4 * p.x) * std::cos(3 * p.y); };
  auto const measure_error = [&](int n, int order, bool use_limiter) {
    auto const source = make_cell_mesh(exec, make_planar_mesh(n, 0.2));
    auto const target = make_cell_mesh(exec, make_planar_mesh(3 * n / 2 + 1, 0.2));
    auto const overlaps = compute_overlaps(exec, source, target);
    auto errors = remap_values(exec, overlaps, sample_at_centroids(exec, source, field),
                               {.order = order, .use_limiter = use_limiter});
    auto const expected = sample_at_centroids(exec, target, field);
    for (std::size_t cell = 0; cell < errors.size(); ++cell)
      errors[cell] = std::abs(errors[cell] - expected[cell]);
    return sum_products(errors, to_host(exec, overlaps.target_volumes));
  };
  EXPECT_NEAR(std::log2(measure_error(16, 1, true) / measure_error(32, 1, true)), 1, 0.1);
  for (bool const use_limiter : {false, true})
    EXPECT_NEAR(std::log2(measure_error(16, 2, use_limiter) / measure_error(32, 2, use_limiter)), 2, 0.25);
}

BACKEND_TEST(Remap, GradientsStayInALayerThatIsOneCellThick) {
  Vec3d const u{0.6, 0, 0.8};
  auto const tilt = [=](Vec3d p) { return p.x * u + Vec3d{-0.8 * p.z, p.y, 0.6 * p.z}; };
  auto const make_layers = [&](int n, int layer_count) {
    FaceListMesh mesh = extrude_polygons(make_planar_mesh(n, 0.2), layer_count);
    for (Vec3d& node : mesh.nodes) node = tilt(node);
    return make_cell_mesh(exec, mesh);
  };
  auto const source = make_layers(3, 1);
  auto const target = make_layers(4, 2);
  auto const field = [=](Vec3d p) { return dot(p, u) + 2 * p.y; };
  auto const values =
      remap_values(exec, compute_overlaps(exec, source, target), sample_at_centroids(exec, source, field),
                   {.order = 2, .use_limiter = false});
  auto const expected = sample_at_centroids(exec, target, field);
  for (std::size_t cell = 0; cell < values.size(); ++cell) ASSERT_NEAR(values[cell], expected[cell], 1e-12);
}

BACKEND_TEST(Remap, OptionsDecidePartlyCoveredCells) {
  RegularGrid<double> const source{{}, {1, 2, 1}, {3, 2, 2}};
  RegularGrid<double> const target{{0.5, 0, 0}, {1, 2, 1}, {4, 2, 2}};
  auto const overlaps = compute_overlaps(exec, source, target);
  EXPECT_EQ(to_host(exec, overlaps.covered_fractions), (std::vector{1.0, 0.5, 0.0}));
  EXPECT_TRUE(std::isnan(remap_values(exec, overlaps, {4, 8})[2]));
  for (Quantity const quantity : {Quantity::intensive, Quantity::extensive}) {
    EXPECT_EQ(remap_values(exec, overlaps, {4, 8}, {.quantity = quantity, .fill_value = -1}),
              (std::vector{6.0, 4.0, -1.0}));
    EXPECT_EQ(remap_values(
                  exec, overlaps, {4, 8},
                  {.quantity = quantity, .partial_cells = PartialCells::preserve_constants, .fill_value = 0}),
              (std::vector{6.0, 8.0, 0.0}));
  }
}

BACKEND_TEST(Remap, NanStaysInTheCellsThatItOverlaps) {
  auto const overlaps = compute_overlaps(exec, RegularGrid<double>{{}, {2, 1, 1}, {4, 2, 1}},
                                         RegularGrid<double>{{}, {1, 1, 1}, {7, 2, 1}});
  auto const values = remap_values(exec, overlaps, {NAN, 3, 5}, {.order = 2, .use_limiter = false});
  EXPECT_TRUE(std::isnan(values[0]) && std::isnan(values[1]));
  for (int cell = 2; cell < 6; ++cell) EXPECT_NEAR(values[cell], cell + 0.5, 1e-14);
}

BACKEND_TEST(Remap, FlatCellGetsTheValueAroundIt) {
  VolumeMesh target{{{1, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 0, 1}}, {}};
  target.cells.add({0, 1, 2, 3});
  target.cells.add({0, 1, 3, 4});
  auto const overlaps =
      compute_overlaps(exec, RegularGrid<double>{{}, {1, 1, 1}, {3, 2, 2}}, make_cell_mesh(exec, target));
  EXPECT_EQ(remap_values(exec, overlaps, {4, 6}), (std::vector{6.0, 6.0}));
  EXPECT_EQ(remap_values(exec, overlaps, {4, 6}, {.quantity = Quantity::extensive})[0], 0);
}

BACKEND_TEST(Remap, ComponentsAreIndependent) {
  auto const overlaps = compute_overlaps(exec, RegularGrid<double>{{}, {2, 1, 1}, {4, 2, 1}},
                                         RegularGrid<double>{{}, {3, 1, 1}, {3, 2, 1}});
  auto const source = to_device(exec, std::vector<Vec3d>{{1, 2, 7}, {3, 2, 1}, {5, 2, 7}});
  Array2d<Exec, float> const target("target", 2, 3);
  remap_field(exec, overlaps, source, target, {.order = 2});
  EXPECT_EQ(to_host(exec, target), (std::vector<float>{1.5, 2, 5, 4.5, 2, 5}));

  Array2d<Exec, float> const narrow("narrow", 2, 2);
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "has 2 components",
                         [&] { remap_field(exec, overlaps, source, narrow); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "the source cells", [&] { remap_values(exec, overlaps, {1}); }));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "order is 3",
                         [&] { remap_field(exec, overlaps, source, target, {.order = 3}); }));
  auto const shared = to_device(exec, std::vector<double>(3));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "aliases", [&] {
    remap_field(exec, overlaps, shared, Array<Exec, double>(shared.data(), 2));
  }));
}

}  // namespace geokos::test
