#pragma once

// `Surface` and `Curve`, with their distance, ray and overlap queries.

#include <geokos/surface/boundary_surface.hpp>
#include <geokos/surface/curve_distance.hpp>
#include <geokos/surface/curve_rays.hpp>
#include <geokos/surface/distance.hpp>
#include <geokos/surface/mass_properties.hpp>
#include <geokos/surface/overlaps.hpp>
#include <geokos/surface/rays.hpp>
