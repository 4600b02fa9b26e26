#pragma once

// All the device-callable primitives. Nothing here depends on Views.

#include <geokos/math.hpp>
#include <geokos/shapes/barycentric.hpp>
#include <geokos/shapes/cell_coordinates.hpp>
#include <geokos/shapes/cell_faces.hpp>
#include <geokos/shapes/cell_measures.hpp>
#include <geokos/shapes/cell_quality.hpp>
#include <geokos/shapes/circle.hpp>
#include <geokos/shapes/closest_pairs.hpp>
#include <geokos/shapes/convex_polygon.hpp>
#include <geokos/shapes/convex_polyhedron.hpp>
#include <geokos/shapes/intersect_tetrahedra.hpp>
#include <geokos/shapes/line_and_plane.hpp>
#include <geokos/shapes/measures.hpp>
#include <geokos/shapes/overlap.hpp>
#include <geokos/shapes/polygon.hpp>
#include <geokos/shapes/ray.hpp>
