// The primitives in a plain OpenMP loop. Kokkos is not initialized.

#include <cstdio>

#include <geokos/shapes.hpp>

int main() {
  using geokos::Vec3d;
  Vec3d const a{0, 0, 0}, b{3, 3, 0}, c{0, 0, 3};  // in the plane x = y

  int wrong = 0;
#pragma omp parallel for reduction(+ : wrong)
  for (int i = -500; i <= 500; ++i) {
    Vec3d const p{0.1 + i * 0x1p-56, 0.1, 1};  // i ulps from the plane
    int const side = geokos::orient3d(a, b, c, p);
    auto const closest = geokos::closest_point_on_triangle(p + Vec3d{1, -1, 0}, a, b, c);
    if (side != (i > 0) - (i < 0) || !(norm(closest.point - p) < 1e-13)) ++wrong;
  }
  std::printf("%d wrong answers\n", wrong);
  return wrong == 0 ? 0 : 1;
}
