#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>

#include "math/paired.hpp"

namespace geokos::perf {
namespace {

CGAL::Epick::Point_3 to_point(Vec3d const& p) {
  return {p.x, p.y, p.z};
}

OPERATION(CgalOrient3d, int, return CGAL::orientation(to_point(a), to_point(b), to_point(c), to_point(d)));

bool const are_cgal_predicates_registered = [] {
  add_pair<Orient3d, CgalOrient3d>("orient3d/cgal");
  add_pair<Orient3d, CgalOrient3d>("orient3d_on_lattice_plane/cgal", Input::on_a_lattice_plane);
  add_pair<Orient3d, CgalOrient3d>("orient3d_on_slanted_plane/cgal", Input::on_an_oblique_plane);
  return true;
}();

}  // namespace
}  // namespace geokos::perf
