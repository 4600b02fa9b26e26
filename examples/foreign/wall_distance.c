// The signed distance from some points to a tetrahedron, from C.

#include <stdio.h>
#include <stdlib.h>

#include <geokos/geokos.h>

static void check(int status) {
  if (status == GEOKOS_SUCCESS) return;
  fprintf(stderr, "%s: %s\n", geokos_status_message(status), geokos_last_error());
  exit(1);
}

int main(void) {
  double const vertices[] = {0, 0, 0, 4, 0, 0, 0, 4, 0, 0, 0, 4};
  int const triangles[] = {0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
  double const points[] = {0.25, 1, 1, -3, -4, 1};
  double distances[2], band[2];

  check(geokos_initialize());
  geokos_surface wall;
  check(geokos_surface_create(GEOKOS_HOST, 4, vertices, 4, triangles, 0, nullptr, &wall));
  check(geokos_signed_distance(wall, 2, points, nullptr, distances));
  check(geokos_signed_distance(wall, 2, points, &(geokos_options){.max_distance = 1}, band));
  check(geokos_surface_destroy(wall));
  check(geokos_finalize());

  printf("distances %g and %g; within a band, %g and %g\n", distances[0], distances[1], band[0], band[1]);
  return distances[0] == -0.25 && distances[1] == 5 && band[0] == -0.25 && band[1] == 1 ? 0 : 1;
}
