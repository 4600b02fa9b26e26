#pragma once

#include <geokos/clipping/detail/remap_kernels.hpp>
#include <geokos/math/mat3.hpp>
#include <geokos/math/orientation.hpp>

// A least-squares gradient in each source cell, from the cells that share a node with it or, if those are
// coplanar, from their neighbors too. The limiter is that of
// Barth and Jespersen (1989), applied at the centroids of the overlaps.

namespace geokos::impl {

struct GradientFit {
  Vec3d gradient;
  int rank;  ///< the number of independent directions in the stencil
};

/// The normal equations of a gradient, with weights of one over the squared distance.
struct GradientEquations {
  Mat3d matrix{};
  Vec3d right_side{};

  KOKKOS_FORCEINLINE_FUNCTION void add(Vec3d step, double change) {
    Vec3d const weighted = step * (1 / squared_norm(step));
    matrix = matrix + outer_product(weighted, step);
    right_side += change * weighted;
  }

  /// The shortest solution. The rank is below 3 in a planar mesh, and in a mesh that is one cell thick.
  KOKKOS_INLINE_FUNCTION GradientFit solve() const {
    constexpr double min_eigenvalue_ratio = 0x1p-43;
    auto const get_trace = [](Mat3d const& a) { return a(0, 0) + a(1, 1) + a(2, 2); };
    auto const get_adjugate = [](Mat3d const& a) {
      return Mat3d::from_rows(cross(a.rows[1], a.rows[2]), cross(a.rows[2], a.rows[0]),
                              cross(a.rows[0], a.rows[1]));
    };
    double const trace = get_trace(matrix);
    if (!(trace > 0)) return {{}, 0};
    Mat3d const adjugate = get_adjugate(matrix);
    if (get_trace(adjugate) <= min_eigenvalue_ratio * square(trace)) return {right_side / trace, 1};
    double const error_bound =
        16 * roundoff<double> * permanent(matrix.rows[0], matrix.rows[1], matrix.rows[2]);
    bool const is_regular =
        determinant(matrix) > min_eigenvalue_ratio * trace * get_trace(adjugate) + error_bound;
    // At rank 2, the adjugate is a multiple of the projection onto the null space.
    Mat3d const regular = is_regular ? matrix : matrix + trace / get_trace(adjugate) * adjugate;
    return {get_adjugate(regular) * right_side / determinant(regular), is_regular ? 3 : 2};
  }
};

/// One component in one source cell.
struct LinearPiece {
  Vec3d gradient;
  double limiter;  ///< the factor of the gradient
  double mean, low, high;
};

struct LinearReconstruction {
  ArrayView<LinearPiece> pieces;
  Vec3d const* centroid_offsets;

  KOKKOS_FORCEINLINE_FUNCTION double get_mean(Index entry, int cell, int) const {
    LinearPiece const& piece = pieces(cell);
    double const value = piece.mean + piece.limiter * dot(piece.gradient, centroid_offsets[entry]);
    return value < piece.low ? piece.low : value > piece.high ? piece.high : value;
  }
};

/// A neighbor that is flat or has no finite value is left out.
template <class MemorySpace, class Density>
struct FitLinearPieces {
  Overlaps<MemorySpace> overlaps;
  Density density;
  int component;
  bool use_limiter;
  ArrayView<LinearPiece> pieces;

  KOKKOS_FUNCTION void operator()(int cell) const {
    double const mean = density(cell, component);
    Vec3d const centroid = overlaps.source_centroids(cell);
    GradientEquations equations;
    auto const add_neighbor = [&](int neighbor, double value) GEOKOS_INLINE_LAMBDA {
      Vec3d const step = overlaps.source_centroids(neighbor) - centroid;
      if (!(step == Vec3d{}) && is_finite(mean)) equations.add(step, value - mean);
    };
    double low = use_limiter ? mean : -infinity<double>;
    double high = use_limiter ? mean : +infinity<double>;
    for_each_neighbor(cell, [&](int neighbor, double value) GEOKOS_INLINE_LAMBDA {
      add_neighbor(neighbor, value);
      low = min(value, low);
      high = max(value, high);
    });
    GradientFit fit = equations.solve();
    if (fit.rank < overlaps.dimension) {
      for_each_neighbor(cell, [&](int neighbor, double) { for_each_neighbor(neighbor, add_neighbor); });
      if (GradientFit const wider = equations.solve(); wider.rank > fit.rank) fit = wider;
    }
    pieces(cell) = {fit.gradient, 1, mean, low, high};
  }

  /// Calls `visit(neighbor, value)` once for each node that a cell shares with `cell`, which is one of them.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_neighbor(int cell, Visit const& visit) const {
    auto const& cell_nodes = overlaps.impl_cell_nodes;
    auto const& node_cells = overlaps.impl_node_cells;
    for (Index i = cell_nodes.offsets(cell); i < cell_nodes.offsets(cell + 1) && cell_nodes.values(i) >= 0;
         ++i) {
      int const node = cell_nodes.values(i);
      for (Index j = node_cells.offsets(node); j < node_cells.offsets(node + 1); ++j) {
        int const neighbor = node_cells.values(j);
        double const value = density(neighbor, component);
        if (is_finite(value) && overlaps.source_volumes(neighbor) > 0) visit(neighbor, value);
      }
    }
  }
};

template <ExecutionSpace Exec, class MemorySpace>
GEOKOS_LAUNCHER void limit_gradients(Exec const& exec, Overlaps<MemorySpace> const& overlaps,
                                     ArrayView<LinearPiece> pieces) {
  Kokkos::parallel_for(
      "geokos::remap_field::limit", make_range(exec, static_cast<Index>(overlaps.size())),
      KOKKOS_LAMBDA(Index entry) {
        LinearPiece& piece = pieces(overlaps.source_cells(entry));
        double const change = dot(piece.gradient, overlaps.centroid_offsets(entry));
        double const allowed = (change > 0 ? piece.high : piece.low) - piece.mean;
        if (abs(change) > abs(allowed)) Kokkos::atomic_min(&piece.limiter, abs(allowed / change));
      });
}

}  // namespace geokos::impl
