#include <Eigen/Geometry>
#include <glm/glm.hpp>

#include "math/paired.hpp"

namespace geokos::perf {
namespace {

Eigen::Vector3d to_eigen(Vec3d const& a) {
  return {a.x, a.y, a.z};
}

Vec3d to_vec3(Eigen::Vector3d const& a) {
  return {a.x(), a.y(), a.z()};
}

glm::dvec3 to_glm(Vec3d const& a) {
  return {a.x, a.y, a.z};
}

Vec3d to_vec3(glm::dvec3 const& a) {
  return {a.x, a.y, a.z};
}

OPERATION(EigenDot, double, return to_eigen(a).dot(to_eigen(b)));
OPERATION(EigenCross, Vec3d, return to_vec3(to_eigen(a).cross(to_eigen(b))));
OPERATION(EigenNorm, double, return to_eigen(a).stableNorm());
OPERATION(EigenNormalized, Vec3d, return to_vec3(to_eigen(a).stableNormalized()));
OPERATION(EigenVolume, double,
          return (to_eigen(b) - to_eigen(a)).cross(to_eigen(c) - to_eigen(a)).dot(to_eigen(d) - to_eigen(a)) /
                 6);
OPERATION(GlmDot, double, return glm::dot(to_glm(a), to_glm(b)));
OPERATION(GlmCross, Vec3d, return to_vec3(glm::cross(to_glm(a), to_glm(b))));
OPERATION(GlmVolume, double,
          return glm::dot(glm::cross(to_glm(b) - to_glm(a), to_glm(c) - to_glm(a)), to_glm(d) - to_glm(a)) /
                 6);

bool const are_vector_libraries_registered = [] {
  add_pair<Dot, EigenDot>("dot/eigen");
  add_pair<Cross, EigenCross>("cross/eigen");
  add_pair<Norm, EigenNorm>("norm/eigen_stable");
  add_pair<Normalized, EigenNormalized>("normalized/eigen_stable");
  add_pair<Volume, EigenVolume>("tetrahedron_volume/eigen");
  add_pair<Dot, GlmDot>("dot/glm");
  add_pair<Cross, GlmCross>("cross/glm");
  add_pair<Volume, GlmVolume>("tetrahedron_volume/glm");
  return true;
}();

}  // namespace
}  // namespace geokos::perf
