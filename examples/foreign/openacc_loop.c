// The C primitives in an OpenACC loop.

#include <math.h>
#include <stdio.h>

#include <geokos/c/primitives.h>

int main(void) {
  double const a[3] = {0, 0, 0}, b[3] = {3, 3, 0}, c[3] = {0, 0, 3};  // in the plane x = y

  int wrong = 0;
#pragma acc parallel loop copyin(a, b, c) reduction(+ : wrong)
  for (int i = -500; i <= 500; ++i) {
    double const p[3] = {0.1 + i * 0x1p-56, 0.1, 1};  // i ulps from the plane
    double const away[3] = {1.1, -0.9, 1};
    double point[3], squared_distance, weights[3];
    int feature;
    geokos_closest_point_on_triangle(away, a, b, c, point, &squared_distance, weights, &feature);
    if (geokos_orient3d(a, b, c, p) != (i > 0) - (i < 0) || !(fabs(point[0] - 0.1) < 1e-13)) ++wrong;
  }
  printf("%d wrong answers\n", wrong);
  return wrong == 0 ? 0 : 1;
}
