// Solves the Poisson equation around a torus by finite volumes on cut cells, and prints the order of
// convergence. The scheme is that of Ng, Min and Gibou (2009), with a Neumann condition on the part and a
// Dirichlet condition on the box. The data come from a known solution.

#include <cstdio>
#include <numbers>

#include <geokos/geokos.hpp>

namespace {

using geokos::Vec3d;
using Exec = Kokkos::DefaultExecutionSpace;
using Index3 = geokos::Vec3<int>;
using Vector = Kokkos::View<double*>;

KOKKOS_FUNCTION double get_solution(Vec3d p) {
  return Kokkos::sin(2 * p.x + p.y) * Kokkos::exp(p.z);
}

KOKKOS_FUNCTION Vec3d get_gradient(Vec3d p) {
  double const slope = Kokkos::cos(2 * p.x + p.y) * Kokkos::exp(p.z);
  return {2 * slope, slope, get_solution(p)};
}

/// Minus the Laplacian of the solution.
KOKKOS_FUNCTION double get_source(Vec3d p) {
  return 4 * get_solution(p);
}

geokos::Surface<double> make_tilted_torus() {
  constexpr int count = 128;
  Kokkos::View<Vec3d*> const vertices("vertices", count * count);
  Kokkos::View<int* [3]> const triangles("triangles", 2 * count * count);
  auto const tilt = geokos::rotation_matrix(normalized(Vec3d{1, 2, 0}), 0.6);
  Kokkos::parallel_for(
      "torus", count * count, KOKKOS_LAMBDA(int vertex) {
        int const i = vertex / count;
        int const j = vertex % count;
        double const u = 2 * std::numbers::pi * i / count;
        double const v = 2 * std::numbers::pi * j / count;
        double const radius = 0.55 + 0.25 * Kokkos::cos(v);
        vertices(vertex) =
            tilt * Vec3d{radius * Kokkos::cos(u), radius * Kokkos::sin(u), 0.25 * Kokkos::sin(v)};
        int const next_ring = (i + 1) % count * count;
        int const quad[] = {vertex, next_ring + j, next_ring + (j + 1) % count, i * count + (j + 1) % count};
        for (int k = 0; k < 3; ++k) {
          triangles(2 * vertex, k) = quad[k];
          triangles(2 * vertex + 1, k) = quad[(k + 2) % 4];
        }
      });
  return {Exec(), vertices, triangles};
}

/// The flux balance of each cell of [-1, 1]^3, divided by the cell width.
struct LinearSystem {
  int n;
  Kokkos::View<double* [6]> couplings;  ///< to the neighbor across each face
  Vector diagonal, right_side;

  KOKKOS_FUNCTION Index3 get_index(int cell) const { return {cell % n, cell / n % n, cell / (n * n)}; }
  KOKKOS_FUNCTION Vec3d get_center(int cell) const {
    return (geokos::vec3_cast<double>(get_index(cell)) + 0.5) * (2.0 / n) - 1.0;
  }

  KOKKOS_FUNCTION double multiply(Vector const& x, int cell) const {
    int const strides[] = {-1, 1, -n, n, -n * n, n * n};
    double product = diagonal(cell) * x(cell);
    for (int face = 0; face < 6; ++face) {
      if (couplings(cell, face) > 0) product -= couplings(cell, face) * x(cell + strides[face]);
    }
    return product;
  }
};

LinearSystem assemble_system(geokos::CutCells<> const& cut, int n) {
  int const cell_count = n * n * n;
  double const h = 2.0 / n;
  LinearSystem const system{n, Kokkos::View<double* [6]>("couplings", cell_count),
                            Vector("diagonal", cell_count), Vector("right_side", cell_count)};
  Kokkos::parallel_for(
      "assemble", cell_count, KOKKOS_LAMBDA(int cell) {
        Index3 const index = system.get_index(cell);
        int const found = cut.find_cell(index.x, index.y, index.z);
        double const fluid = 1 - cut.solid_fractions(index.x, index.y, index.z);
        Vec3d const center = system.get_center(cell);
        double balance = fluid * h * h * get_source(found < 0 ? center : cut.cells(found).fluid_centroid);
        if (found >= 0)
          balance -=
              dot(get_gradient(cut.cells(found).boundary_centroid), cut.cells(found).boundary_area_vector) /
              h;
        for (int face = 0; face < 6; ++face) {
          double const aperture = found < 0 ? fluid : cut.cells(found).apertures[face];
          system.diagonal(cell) += aperture;
          if (index[face / 2] != (face % 2 == 0 ? 0 : n - 1)) {
            system.couplings(cell, face) = aperture;
            continue;
          }
          Vec3d ghost = center;
          ghost[face / 2] += face % 2 == 0 ? -h : h;
          balance += aperture * get_solution(ghost);
        }
        // A solid cell has no unknown.
        system.right_side(cell) = system.diagonal(cell) > 0 ? balance : 0;
        if (system.diagonal(cell) == 0) system.diagonal(cell) = 1;
      });
  return system;
}

/// Conjugate gradients, with the diagonal as the preconditioner.
Vector solve_system(LinearSystem const& system) {
  int const count = system.diagonal.extent_int(0);
  Vector const x("solution", count);
  Vector const direction("direction", count);
  Vector const product("product", count);
  Vector const residual("residual", count);
  Kokkos::deep_copy(residual, system.right_side);
  double step = 0;
  double previous_norm = 1;
  for (int iteration = 0; iteration < 20 * system.n; ++iteration) {
    double norm = 0;
    Kokkos::parallel_reduce(
        "step", count,
        KOKKOS_LAMBDA(int i, double& sum) {
          x(i) += step * direction(i);
          residual(i) -= step * product(i);
          sum += residual(i) * residual(i) / system.diagonal(i);
        },
        norm);
    if (norm < 1e-16) break;
    double const ratio = norm / previous_norm;
    Kokkos::parallel_for(
        "direction", count,
        KOKKOS_LAMBDA(int i) { direction(i) = residual(i) / system.diagonal(i) + ratio * direction(i); });
    double curvature = 0;
    Kokkos::parallel_reduce(
        "multiply", count,
        KOKKOS_LAMBDA(int i, double& sum) {
          product(i) = system.multiply(direction, i);
          sum += direction(i) * product(i);
        },
        curvature);
    step = norm / curvature;
    previous_norm = norm;
  }
  return x;
}

/// The L2 norm of the error over the fluid, on n^3 cells.
double measure_error(geokos::Surface<double> const& part, int n) {
  geokos::RegularGrid<double> const grid{Vec3d::filled(-1), Vec3d::filled(2.0 / n), Index3::filled(n + 1)};
  auto const cut = geokos::compute_cut_cells(Exec(), part, grid);
  LinearSystem const system = assemble_system(cut, n);
  Vector const x = solve_system(system);
  double squared_error = 0;
  Kokkos::parallel_reduce(
      "error", n * n * n,
      KOKKOS_LAMBDA(int cell, double& sum) {
        Index3 const index = system.get_index(cell);
        double const error = x(cell) - get_solution(system.get_center(cell));
        sum += (1 - cut.solid_fractions(index.x, index.y, index.z)) * error * error;
      },
      squared_error);
  return std::sqrt(squared_error * std::pow(2.0 / n, 3));
}

}  // namespace

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  auto const part = make_tilted_torus();
  double previous_error = measure_error(part, 8);
  double order = 0;
  for (int const n : {16, 32, 64}) {
    double const error = measure_error(part, n);
    order = std::log2(previous_error / error);
    previous_error = error;
    std::printf("%2d^3 cells: error %.2e, order %.2f\n", n, error, order);
  }
  return order > 1.8 ? 0 : 1;
} catch (std::exception const& error) {
  std::puts(error.what());
  return 1;
}
