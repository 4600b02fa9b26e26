#pragma once

#include <KokkosBatched_QR_Decl.hpp>

#include <geokos/math/mat3.hpp>
#include <geokos/math/norm.hpp>
#include <geokos/math/orientation.hpp>
#include <geokos/topology/detail/validate_indices.hpp>

// KokkosBatched's QR reduces the points to a 3 x 3 triangular factor, and Jacobi rotations find its singular
// vectors. A covariance matrix would square the condition number. KokkosBatched's SVD is not used, because it
// may not terminate if two singular values are nearly equal.

namespace geokos::impl {

/// The factor R of a matrix with three columns, updated one row at a time.
class TriangularFactor {
 public:
  KOKKOS_INLINE_FUNCTION void add_row(Vec3d row) {
    for (int j = 0; j < 3; ++j) block_[rows_][j] = row[j];
    if (++rows_ == size) factorize();
  }

  KOKKOS_INLINE_FUNCTION Mat3d get_factor() {
    if (rows_ > 3) factorize();
    auto const column = [&](int j) { return Vec3d{block_[0][j], block_[1][j], block_[2][j]}; };
    return Mat3d::from_columns(column(0), column(1), column(2));
  }

 private:
  static constexpr int size = 8;  // Kokkos Kernels 4.5 factors square matrices only.

  KOKKOS_INLINE_FUNCTION void factorize() {
    using Matrix = Kokkos::View<double[size][size], Kokkos::LayoutRight, Kokkos::AnonymousSpace,
                                Kokkos::MemoryUnmanaged>;
    using Vector =
        Kokkos::View<double[size], Kokkos::LayoutRight, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;
    double factors[size]{}, work[size]{};
    KokkosBatched::SerialQR<KokkosBatched::Algo::QR::Unblocked>::invoke(Matrix(&block_[0][0]),
                                                                        Vector(factors), Vector(work));
    for (int j = 0; j < 3; ++j) {
      for (int i = j + 1; i < size; ++i) block_[i][j] = 0;
    }
    rows_ = 3;
  }

  double block_[size][size]{};  ///< R, then the new rows
  int rows_ = 3;
};

struct Svd {
  Vec3d values;   ///< the largest first
  Vec3d axes[3];  ///< the right singular vectors
};

/// Hestenes' method: rotates pairs of columns until all are orthogonal.
KOKKOS_INLINE_FUNCTION Svd compute_svd(Mat3d const& m) {
  Vec3d columns[] = {m.column(0), m.column(1), m.column(2)};
  Svd result{{}, {Vec3d::unit_x(), Vec3d::unit_y(), Vec3d::unit_z()}};
  constexpr int max_rotations = 3 * 12;  // It converges quadratically.
  for (int rotation = 0, orthogonal_count = 0; rotation < max_rotations && orthogonal_count < 3; ++rotation) {
    int const i = rotation % 3, j = (i + 1) % 3;
    double const ii = squared_norm(columns[i]), jj = squared_norm(columns[j]);
    double const ij = dot(columns[i], columns[j]);
    orthogonal_count = square(ij) <= square(2 * roundoff<double>) * ii * jj ? orthogonal_count + 1 : 0;
    if (orthogonal_count > 0) continue;
    double const gap = (jj - ii) / 2;
    double const tangent = (gap < 0 ? -ij : ij) / (abs(gap) + norm(Vec3d{gap, ij, 0}));
    double const c = 1 / sqrt(1 + square(tangent)), s = c * tangent;
    auto const rotate = [&](Vec3d* vectors) {
      Vec3d const first = vectors[i];
      vectors[i] = c * first - s * vectors[j];
      vectors[j] = s * first + c * vectors[j];
    };
    rotate(columns);
    rotate(result.axes);
  }
  for (int i = 0; i < 3; ++i) result.values[i] = norm(columns[i]);
  for (int step = 0; step < 3; ++step) {
    int const i = step % 2;
    if (result.values[i] >= result.values[i + 1]) continue;
    Kokkos::kokkos_swap(result.values[i], result.values[i + 1]);
    Kokkos::kokkos_swap(result.axes[i], result.axes[i + 1]);
  }
  return result;
}

/// The `PlaneFit` of the points that `for_each_point(visit)` visits. It is called three times.
template <class Fit, class ForEachPoint>
KOKKOS_INLINE_FUNCTION Fit fit_points(ForEachPoint const& for_each_point) {
  using T = decltype(Fit{}.normal.x);
  int count = 0;
  Vec3d origin{}, other{};
  double extent = 0;
  bool are_finite = true, are_collinear = true;
  for_each_point([&](Vec3d p) {
    if (count++ == 0) origin = other = p;
    are_finite = are_finite && is_finite(p - origin);
    are_collinear = are_collinear && are_finite && is_collinear(p, origin, other);
    if (p != origin) other = p;
    extent = max(extent, max_norm(p - origin));
  });
  auto const nan = Vec3<T>::filled(not_a_number<T>);
  if (!are_finite) return {nan, nan, nan};
  if (count == 0) return {nan, {}, {}};

  auto const scale = get_scale(extent);
  Vec3d mean{};
  for_each_point([&](Vec3d p) { mean += (p - origin) * scale.factor; });
  mean = mean / count;
  TriangularFactor factor;
  for_each_point([&](Vec3d p) { factor.add_row((p - origin) * scale.factor - mean); });
  Svd const principal = compute_svd(factor.get_factor());

  Vec3d const normal = normalized(principal.axes[2]);
  return {
      vec3_cast<T>(origin + mean * scale.inverse_factor),
      vec3_cast<T>(are_collinear ? Vec3d{} : normal * sign(normal[find_largest_axis(component_abs(normal))])),
      vec3_cast<T>(principal.values * (scale.inverse_factor / sqrt(double(count))))};
}

/// Fits the points that one row of `neighbors` references.
template <class Fit, class Points, class Neighbors>
KOKKOS_INLINE_FUNCTION Fit fit_row(Points const& points, Neighbors const& neighbors, Index row) {
  return fit_points<Fit>([&](auto const& visit) {
    for (int k = 0; k < neighbors.extent_int(1); ++k) {
      if (auto const i = static_cast<Index>(neighbors(row, k)); i >= 0) visit(widen(load(points, i)));
    }
  });
}

/// Validates the arguments of a batch of fits, and returns its number of rows.
template <ExecutionSpace Exec, PointArray Points, class Neighbors, class Output>
Index validate_fit_arguments(Exec const& exec, Points const& points, Neighbors const& neighbors,
                             Output const& output) {
  require_accessible<Exec, Points, Output>();
  Index const point_count = count_points("points", points),
              row_count = static_cast<Index>(neighbors.extent(0));
  require_count("output", output, row_count, "the neighbors");
  require_in_range(exec, "neighbors", neighbors, -1, point_count, "points");
  return row_count;
}

}  // namespace geokos::impl
