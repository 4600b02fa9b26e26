#include <geokos/geokos.h>

int main(void) {
  double const vertices[] = {0, 0, 0, 4, 0, 0, 0, 4, 0}, point[] = {1, 1, 3};
  int const triangle[] = {0, 1, 2};
  geokos_surface plate;
  double distance = 0;
  return geokos_initialize() || geokos_surface_create(GEOKOS_HOST, 3, vertices, 1, triangle, 0, 0, &plate) ||
         geokos_distance(plate, 1, point, 0, &distance) || geokos_finalize() || distance != 3;
}
