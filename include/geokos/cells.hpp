#pragma once

// `CellMesh`, with point location, tracing, interpolation, deposition, and the seeding and motion of
// particles.

#include <geokos/cells/advance_particles.hpp>
#include <geokos/cells/sample_points.hpp>
#include <geokos/cells/transfer.hpp>
