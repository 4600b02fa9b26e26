#pragma once

#include <bit>

#include <Kokkos_Swap.hpp>

#include <geokos/core/detail/validate_vertices.hpp>
#include <geokos/linalg/detail/matrix_arrays.hpp>
#include <geokos/math/norm.hpp>
#include <geokos/math/orientation.hpp>
#include <geokos/parallel/detail/radix_sort.hpp>
#include <geokos/topology/connectivity.hpp>

// Assembles a matrix over the vertices of a triangle mesh. Sorting the contributions, in place of scattering
// them, fixes the order of each sum: the matrix is bitwise symmetric and independent of the thread count.

namespace geokos::impl {

/// The corner of a triangle that is opposite to the edge from a to b. It is bitwise symmetric in a and b.
struct OppositeCorner {
  double cotangent = 0;  ///< of the angle at that corner
  double area = 0;

  KOKKOS_INLINE_FUNCTION OppositeCorner(Vec3d a, Vec3d b, Vec3d corner) {
    if (is_collinear(a, b, corner)) return;
    if (a.x != b.x ? a.x > b.x : a.y != b.y ? a.y > b.y : a.z > b.z) Kokkos::kokkos_swap(a, b);
    auto const scale = get_scale(a - corner, b - corner);
    Vec3d const u = (a - corner) * scale.factor, v = (b - corner) * scale.factor;
    Vec3d const edge = (b - a) * scale.factor;
    // At a needle's sharp corner, the long edges have lost the digits that the short one keeps.
    bool const is_sharp = max_norm(edge) < min(max_norm(u), max_norm(v));
    double const sine = norm(cross_accurate(u, is_sharp ? edge : v));
    if (sine == 0) return;
    cotangent = fused_dot(u, v) / sine;
    area = sine / 2 * scale.inverse_factor * scale.inverse_factor;
  }
};

enum class Operator { laplacian, consistent_mass, barycentric_mass, voronoi_mass };

struct EdgeTerms {
  double off_diagonal, diagonal;
};

/// What a triangle adds to the matrix row of its corner `row`, for its edge to the corner `column`.
template <Operator Kind>
KOKKOS_INLINE_FUNCTION EdgeTerms get_edge_terms(Vec3d row, Vec3d column, Vec3d third) {
  OppositeCorner const opposite(row, column, third);
  if (Kind == Operator::laplacian) return {opposite.cotangent / 2, -opposite.cotangent / 2};
  if (Kind == Operator::consistent_mass) return {opposite.area / 12, opposite.area / 12};
  if (Kind == Operator::barycentric_mass) return {0, opposite.area / 6};
  // The mixed areas of Meyer, Desbrun, Schroeder and Barr (2003).
  if (OppositeCorner(column, third, row).cotangent < 0) return {0, opposite.area / 4};
  if (min(opposite.cotangent, OppositeCorner(row, third, column).cotangent) < 0)
    return {0, opposite.area / 8};
  return {0, squared_norm(column - row) * opposite.cotangent / 8};
}

/// Indexes the contributions: one per vertex, which keeps its diagonal in the pattern, then six per triangle.
template <class Triangles>
struct Contributions {
  Triangles triangles;
  int vertex_count;

  /// The row, the column, and the triangle's third vertex.
  KOKKOS_FORCEINLINE_FUNCTION Vec3<int> operator()(int index) const {
    if (index < vertex_count) return Vec3<int>::filled(index);
    int const triangle = (index - vertex_count) / 6, half_edge = (index - vertex_count) % 6;
    auto const get_vertex = [&](int steps) {
      return static_cast<int>(triangles(triangle, (half_edge / 2 + steps) % 3));
    };
    return {get_vertex(0), get_vertex(1 + half_edge % 2), get_vertex(2 - half_edge % 2)};
  }
};

/// The contributions in the order of their rows, then columns, then triangles.
template <ExecutionSpace Exec, class Triangles>
GEOKOS_LAUNCHER SortArrays sort_contributions(Exec const& exec, Contributions<Triangles> const& contributions,
                                              int count, Arena<typename Exec::memory_space>& arena) {
  RadixSort<Exec> sort(exec, count, std::bit_width(unsigned(contributions.vertex_count)));
  auto arrays = std::make_from_tuple<SortArrays>(arena.template allocate_arrays<int, int, int, int, int>(
      exec, count, count, count, count, sort.get_scratch_size()));
  for (int key = 1; key >= 0 && count > 0; --key) {
    Kokkos::parallel_for(
        "geokos::linalg::keys", make_range(exec, count), KOKKOS_LAMBDA(int i) {
          if (key == 1) arrays.values(i) = i;
          arrays.keys(i) = contributions(arrays.values(i))[key];
        });
    sort(arrays);
  }
  return arrays;
}

template <Operator Kind, class T, ExecutionSpace Exec, PointArray Points, class Input>
GEOKOS_LAUNCHER linalg::SparseMatrix<T, Exec> assemble_matrix(Exec const& exec, Points const& points,
                                                              Input const& input) {
  constexpr bool is_diagonal = Kind == Operator::barycentric_mass || Kind == Operator::voronoi_mass;
  using Offset = typename MatrixArrays<T, Exec>::Offset;
  require_accessible<Exec, Points>();
  int const row_count = check_matrix_limit("rows", count_points("vertices", points));
  auto const triangles = check_connectivity(exec, input, row_count);
  if (triangles.size() > 0 && triangles.corners() != 3) {
    throw_error(Errc::wrong_extent, format_label("triangles", triangles.label()), ": extent 1 is ",
                triangles.corners(), ", but must be 3");
  }
  int const count = check_matrix_limit("contributions", row_count + 6 * triangles.size());
  auto arena = make_scratch_arena<Exec>();
  auto const arrays = arena.template allocate_arrays<Vec3d, int>(exec, row_count, row_count + 1);
  auto const vertices = std::get<0>(arrays);
  auto const row_begins = std::get<1>(arrays);  // in the sorted contributions
  copy_valid_vertices(exec, points, vertices.data());
  Contributions<std::remove_const_t<decltype(triangles)>> const contributions{triangles, row_count};
  SortArrays const sorted = sort_contributions(exec, contributions, count, arena);

  MatrixArrays<T, Exec> matrix(exec, row_count);
  auto const offsets = matrix.offsets;
  int entry_count = 0;
  Kokkos::parallel_scan(
      "geokos::linalg::pattern", make_range(exec, count + 1),
      KOKKOS_LAMBDA(int i, int& entry, bool is_final) {
        Vec3<int> const previous = i > 0 ? contributions(sorted.values(i - 1)) : Vec3<int>::filled(-1);
        Vec3<int> const current = i < count ? contributions(sorted.values(i)) : Vec3<int>::filled(row_count);
        if (is_final && current.x != previous.x) {
          offsets(current.x) = static_cast<Offset>(entry);
          row_begins(current.x) = i;
        }
        entry += int{i < count && (current.x != previous.x || (current.y != previous.y && !is_diagonal))};
      },
      entry_count);

  matrix.allocate_entries(exec, entry_count);
  auto const columns = matrix.columns;
  auto const values = matrix.values;
  Kokkos::parallel_for(
      "geokos::linalg::entries", make_range(exec, row_count), KOKKOS_LAMBDA(int row) {
        Offset entry = offsets(row), diagonal_entry = entry;
        double diagonal = 0;
        for (int i = row_begins(row), end = row_begins(row + 1); i < end;) {
          int const column = contributions(sorted.values(i)).y;
          double sum = 0;
          for (Vec3<int> current; i < end && (current = contributions(sorted.values(i))).y == column; ++i) {
            EdgeTerms const terms =
                get_edge_terms<Kind>(vertices(row), vertices(column), vertices(current.z));
            sum += terms.off_diagonal;
            diagonal += terms.diagonal;
          }
          if (column == row) diagonal_entry = entry;
          if (column != row && is_diagonal) continue;
          columns(entry) = column;
          values(entry++) = static_cast<T>(sum);
        }
        values(diagonal_entry) = static_cast<T>(diagonal);
      });
  return matrix.make_matrix(exec, row_count);
}

}  // namespace geokos::impl
