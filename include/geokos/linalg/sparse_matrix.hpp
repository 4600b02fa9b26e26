#pragma once

#include <KokkosSparse_CrsMatrix.hpp>

#include <geokos/core/spaces.hpp>

namespace geokos::linalg {

/// A CSR matrix whose column indices are strictly ascending in each row.
template <class T, ExecutionSpace Exec = Kokkos::DefaultExecutionSpace>
using SparseMatrix = KokkosSparse::CrsMatrix<T, int, Kokkos::Device<Exec, typename Exec::memory_space>>;

}  // namespace geokos::linalg
