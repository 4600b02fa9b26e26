#include <geokos/math/orientation.hpp>

// This file must fail to compile under flags that disable IEEE 754 arithmetic.
int get_side(geokos::Vec3d a, geokos::Vec3d b, geokos::Vec3d c, geokos::Vec3d d) {
  return geokos::orient3d(a, b, c, d);
}
