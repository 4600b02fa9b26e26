#pragma once

#include <geokos/linalg/detail/assembly.hpp>

// The matrices of linear finite elements on a triangle mesh, with a row and a column for each vertex. They
// are summed in double and fence `exec`. A triangle with collinear corners contributes nothing.

namespace geokos::linalg {

/// L(i, j) is half the sum of the cotangents of the angles opposite to edge ij, and each row sums to zero. So
/// L is symmetric and negative semidefinite, and M^-1 L approximates the Laplace-Beltrami operator.
template <ExecutionSpace Exec, PointArray Points, Elements Triangles>
SparseMatrix<ScalarOf<Points>, Exec> cotangent_laplacian(Exec const& exec, Points const& vertices,
                                                         Triangles const& triangles) {
  return impl::assemble_matrix<impl::Operator::laplacian, ScalarOf<Points>>(exec, vertices, triangles);
}

enum class Mass {
  consistent,   ///< the integrals of the products of the hat functions, in the Laplacian's pattern
  barycentric,  ///< diagonal: a third of the area of each triangle at the vertex
  voronoi,      ///< diagonal: the area nearer to the vertex than to the others, clipped to obtuse triangles
};

/// The entries of each kind sum to the surface's area.
template <ExecutionSpace Exec, PointArray Points, Elements Triangles>
SparseMatrix<ScalarOf<Points>, Exec> mass_matrix(Exec const& exec, Points const& vertices,
                                                 Triangles const& triangles, Mass kind = Mass::consistent) {
  using enum impl::Operator;
  using T = ScalarOf<Points>;
  switch (kind) {
    case Mass::consistent: return impl::assemble_matrix<consistent_mass, T>(exec, vertices, triangles);
    case Mass::barycentric: return impl::assemble_matrix<barycentric_mass, T>(exec, vertices, triangles);
    case Mass::voronoi: return impl::assemble_matrix<voronoi_mass, T>(exec, vertices, triangles);
  }
  impl::throw_error(Errc::invalid_argument, "kind is ", static_cast<int>(kind),
                    "; expected an enumerator of linalg::Mass");
}

}  // namespace geokos::linalg
