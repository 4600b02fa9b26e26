#pragma once

// Element-wise functions and reductions over arrays of points, faces and cells.

#include <geokos/arrays/cell_measures.hpp>
#include <geokos/arrays/point_sets.hpp>
#include <geokos/arrays/point_summaries.hpp>
#include <geokos/arrays/surface_integrals.hpp>
