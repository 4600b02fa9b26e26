#pragma once

// Sparse operators and small dense fits, on Kokkos Kernels. Link geokos::linalg.

#include <geokos/geokos.hpp>
#include <geokos/linalg/interpolation_matrix.hpp>
#include <geokos/linalg/plane_fit.hpp>
#include <geokos/linalg/remap_matrix.hpp>
#include <geokos/linalg/surface_operators.hpp>
