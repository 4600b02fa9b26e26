#pragma once

// Connectivity, welding, face extraction and surface checks.

#include <geokos/topology/check_surface.hpp>
#include <geokos/topology/faces.hpp>
#include <geokos/topology/polyhedra.hpp>
#include <geokos/topology/weld.hpp>
