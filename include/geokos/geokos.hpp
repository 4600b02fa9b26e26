#pragma once

// All of the header-only library.

#include <geokos/arrays.hpp>
#include <geokos/bvh.hpp>
#include <geokos/cells.hpp>
#include <geokos/clipping.hpp>
#include <geokos/cloud.hpp>
#include <geokos/config/version.hpp>
#include <geokos/core/production.hpp>
#include <geokos/precompiled.hpp>
#include <geokos/shapes.hpp>
#include <geokos/surface.hpp>
#include <geokos/topology.hpp>
