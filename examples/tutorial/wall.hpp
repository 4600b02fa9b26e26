#pragma once

#include <algorithm>

#include "tutorial.hpp"

/// Returns the triangles of the physical group "wall". The surface is open at both ends of the duct.
inline geokos::io::TriangleMesh read_wall() {
  return geokos::io::triangulate(geokos::io::read_mesh("duct.msh"), "wall");
}

inline double exact_wall_distance(Vec3d p) {
  return std::min({p.y, 1 - p.y, p.z, 1 - p.z});
}
