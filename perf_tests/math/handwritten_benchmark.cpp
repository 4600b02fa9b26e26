#include "paired.hpp"

// The primitives against the same arithmetic on bare doubles.

namespace geokos::perf {
namespace handwritten {

KOKKOS_FORCEINLINE_FUNCTION double determinant(Vec3d const& a, Vec3d const& b, Vec3d const& c,
                                               Vec3d const& d) {
  double const ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z, vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z;
  return (uy * vz - uz * vy) * (d.x - a.x) + (uz * vx - ux * vz) * (d.y - a.y) +
         (ux * vy - uy * vx) * (d.z - a.z);
}

OPERATION(Dot, double, return a.x * b.x + a.y * b.y + a.z * b.z);
OPERATION(Cross, Vec3d, return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x});
OPERATION(Blend, Vec3d,
          return {0.25 * a.x + b.x * 2 - c.x, 0.25 * a.y + b.y * 2 - c.y, 0.25 * a.z + b.z * 2 - c.z});
OPERATION(Product, Vec3d,
          return {a.x * d.x + a.y * d.y + a.z * d.z, b.x * d.x + b.y * d.y + b.z * d.z,
                  c.x * d.x + c.y * d.y + c.z * d.z});
OPERATION(Norm, double, return std::sqrt(a.x * a.x + a.y * a.y + a.z * a.z));
OPERATION(Normalized, Vec3d, double const n = std::sqrt(a.x * a.x + a.y * a.y + a.z * a.z);
          return {a.x / n, a.y / n, a.z / n});
OPERATION(FaceNormal, Vec3d, double const ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z, vx = c.x - a.x,
          vy = c.y - a.y, vz = c.z - a.z;
          return {(uy * vz - uz * vy) / 2, (uz * vx - ux * vz) / 2, (ux * vy - uy * vx) / 2});
OPERATION(Volume, double, return determinant(a, b, c, d) / 6);
OPERATION(Orient3d, int, return impl::sign(determinant(a, b, c, d)));

}  // namespace handwritten

namespace {

bool const is_handwritten_math_registered = [] {
  add_pair<Dot, handwritten::Dot>("dot/by_hand");
  add_pair<Cross, handwritten::Cross>("cross/by_hand");
  add_pair<Blend, handwritten::Blend>("blend/by_hand");
  add_pair<Product, handwritten::Product>("matrix_product/by_hand");
  add_pair<FaceNormal, handwritten::FaceNormal>("face_normal/by_hand");
  add_pair<Volume, handwritten::Volume>("tetrahedron_volume/by_hand");
  add_pair<Norm, handwritten::Norm>("norm/plain");
  add_pair<Normalized, handwritten::Normalized>("normalized/plain");
  add_pair<Orient3d, handwritten::Orient3d>("orient3d/plain");
  add_pair<Orient3d, handwritten::Orient3d>("orient3d_on_lattice_plane/plain", Input::on_a_lattice_plane);
  add_pair<Orient3d, handwritten::Orient3d>("orient3d_on_slanted_plane/plain", Input::on_an_oblique_plane);
  return true;
}();

}  // namespace
}  // namespace geokos::perf
