#include <geokos/cloud/neighbors.hpp>
#include <geokos/linalg/plane_fit.hpp>
#include <geokos/math/basis.hpp>

#include "support/batches.hpp"
#include "support/random.hpp"

namespace geokos::test {

using Fit = linalg::PlaneFit<double>;

template <class Exec>
auto make_neighbor_table(Exec const& exec, std::vector<int> const& indices, std::size_t width) {
  Kokkos::View<int**, Kokkos::LayoutRight, typename Exec::memory_space> view("near", indices.size() / width,
                                                                             width);
  Kokkos::fence();
  impl::copy_from_host(exec, indices, view.data());
  return view;
}

/// One fit for each group, with the short rows padded.
template <class Exec>
std::vector<Fit> fit_groups(Exec const& exec, std::vector<std::vector<Vec3d>> const& groups) {
  constexpr int width = 40;
  std::vector<Vec3d> points;
  std::vector<int> indices;
  for (auto const& group : groups) {
    for (int k = 0; k < width; ++k) indices.push_back(k < std::ssize(group) ? int(points.size()) + k : -1);
    points.insert(points.end(), group.begin(), group.end());
  }
  return collect_output<Fit>(exec, groups.size(), [&](auto const& out) {
    linalg::fit_planes(exec, to_device(exec, points), make_neighbor_table(exec, indices, width), out);
  });
}

/// The corners of a box, whose principal axes are its own, and whose spreads are its half widths.
std::vector<Vec3d> make_box_corners(Vec3d center, Basis<double> const& axes, Vec3d half) {
  std::vector<Vec3d> corners;
  for (int k = 0; k < 8; ++k) {
    Vec3d const offset = half * Vec3d{k % 2 * 2 - 1.0, (k & 2) - 1.0, (k & 4) / 2.0 - 1};
    corners.push_back(center + offset.x * axes.tangent + offset.y * axes.bitangent + offset.z * axes.normal);
  }
  return corners;
}

BACKEND_TEST(PlaneFit, FindsTheAxesOfBoxes) {
  Random random(81);
  // A covariance matrix would lose the small spreads, and equal spreads slow the convergence of an iteration.
  for (Vec3d const half :
       {Vec3d{3, 2, 1}, Vec3d{1, 1, 0}, Vec3d{1, 1, 1e-12}, Vec3d{1, 1e-9, 1e-11}, Vec3d{1, 1 - 1e-9, 0.5}}) {
    std::vector<std::vector<Vec3d>> groups;
    std::vector<Vec3d> centers, normals;
    for (int i = 0; i < get_trial_count(500); ++i) {
      auto const axes = orthonormal_basis(random.next_vector());
      centers.push_back(random.next_vector());
      normals.push_back(axes.normal);
      groups.push_back(make_box_corners(centers.back(), axes, half));
    }
    auto const fits = fit_groups(exec, groups);
    for (std::size_t i = 0; i < fits.size(); ++i) {
      ASSERT_LT(norm(fits[i].centroid - centers[i]), 4e-15);
      ASSERT_LT(norm(fits[i].spread - half), 6e-15);
      ASSERT_LT(norm(cross(fits[i].normal, normals[i])), 6e-15 / (half.y - half.z));
      ASSERT_NEAR(norm(fits[i].normal), 1, 1e-15);
      ASSERT_GT(fits[i].normal[impl::find_largest_axis(component_abs(fits[i].normal))], 0);
    }
  }
}

BACKEND_TEST(PlaneFit, MinimizesTheResidual) {
  Random random(82);
  std::vector<std::vector<Vec3d>> groups(get_trial_count(300));
  for (int i = 0; i < std::ssize(groups); ++i) groups[i] = random.next_points(3 + i % 38, 1);
  auto const fits = fit_groups(exec, groups);
  for (std::size_t i = 0; i < fits.size(); ++i) {
    auto const compute_residual = [&](Vec3d normal) {
      double sum = 0;
      for (Vec3d const p : groups[i]) sum += impl::square(dot(p - fits[i].centroid, normal));
      return std::sqrt(sum / double(groups[i].size()));
    };
    ASSERT_NEAR(compute_residual(fits[i].normal), fits[i].spread.z, 1e-14);
    for (double const tilt : {1e-4, 1e-2, 1.0, 100.0})
      ASSERT_GE(compute_residual(normalized(fits[i].normal + tilt * random.next_vector())),
                fits[i].spread.z - 1e-14);
  }
}

BACKEND_TEST(PlaneFit, InAKernel) {
  auto const fits = map_in_kernel<linalg::PlaneFit<float>>(
      exec, std::vector{2.0F}, KOKKOS_LAMBDA(float y) {
        Vec3f const corners[] = {{-2, y, -1}, {2, y, -1}, {2, y, 1}, {-2, y, 1}};
        return linalg::fit_plane(4, [&](int k) { return corners[k]; });
      });
  EXPECT_EQ(fits[0].centroid, (Vec3f{0, 2, 0}));
  EXPECT_EQ(fits[0].normal, Vec3f::unit_y());
  EXPECT_EQ(fits[0].spread, (Vec3f{2, 1, 0}));
}

BACKEND_TEST(PlaneFit, NormalsOfAScannedSphere) {
  auto points = Random(84).next_points(4000, 1);
  for (Vec3d& p : points) normalize(p);
  auto const scan = to_device(exec, points);
  auto const neighbors = make_neighbor_table(exec, std::vector<int>(12 * points.size()), 12);
  nearest_neighbors(exec, PointCloud(exec, scan), scan, neighbors);
  auto const normals = collect_output<Vec3d>(exec, points.size(), [&](auto const& out) {
    linalg::point_normals(exec, scan, neighbors, {.viewpoint = Vec3d{}}, out);
  });
  for (std::size_t i = 0; i < points.size(); ++i) ASSERT_LT(dot(normals[i], points[i]), -0.98);
}

BACKEND_TEST(PlaneFit, DegenerateAndExtremeGroups) {
  Vec3d const p{0.5, 0.25, 3}, x = Vec3d::unit_x(), y = Vec3d::unit_y(), far{1e15, -1e15, 1e15};
  auto const fits = fit_groups(exec, {{},
                                      {p},
                                      {p, p, p},
                                      {p, p, 2 * p, -4 * p},
                                      {x, y, {0, NAN, 0}},
                                      {{}, x * 0x1p-700, y * 0x1p-700},
                                      {{}, x * 0x1p700, y * 0x1p700},
                                      {far, far + x, far + y}});
  EXPECT_FALSE(is_finite(fits[0].centroid));
  EXPECT_EQ(fits[2].centroid, p);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(fits[i].normal, Vec3d{});
  EXPECT_TRUE(std::isnan(fits[4].normal.x) && std::isnan(fits[4].spread.x));
  for (int i = 5; i < 8; ++i) EXPECT_EQ(fits[i].normal, Vec3d::unit_z());
  EXPECT_EQ(fits[5].spread * 0x1p700, fits[6].spread * 0x1p-700);
}

BACKEND_TEST(PlaneFit, InvalidInputIsReportedBeforeAnyOutput) {
  auto const points = to_device(exec, std::vector<Vec3d>(3));
  auto const normals = to_device(exec, std::vector<Vec3d>(2, Vec3d::unit_x()));
  auto const make_call = [&](std::vector<int> const& indices, linalg::NormalOptions const& options = {}) {
    return
        [=] { linalg::point_normals(exec, points, make_neighbor_table(exec, indices, 2), options, normals); };
  };
  EXPECT_TRUE(
      fails_with(Errc::index_out_of_range, "neighbors \"near\": entry (1, 0)", make_call({0, -1, 3, 1})));
  EXPECT_TRUE(fails_with(Errc::index_out_of_range, "entry (0, 1)", make_call({0, -2, 2, 1})));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "output", make_call({0, 1})));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "viewpoint", make_call({0, 1, 1, 2}, {Vec3d{NAN, 0, 0}})));
  EXPECT_EQ(to_host(exec, normals)[0], Vec3d::unit_x());
}

}  // namespace geokos::test
