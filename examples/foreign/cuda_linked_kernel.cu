// A CUDA kernel that links to the C primitives. It includes no Kokkos header, and is compiled as
// relocatable device code.

#include <cstdio>

#include <geokos/c/primitives.h>

__device__ int right = 0;

__global__ void check() {
  double const a[3] = {0, 0, 0}, b[3] = {3, 3, 0}, c[3] = {0, 0, 3};  // in the plane x = y

  int const i = static_cast<int>(threadIdx.x) - 128;
  double const p[3] = {0.1 + i * 0x1p-56, 0.1, 1};  // i ulps from the plane
  double const away[3] = {1.1, -0.9, 1};
  double point[3], squared_distance, weights[3];
  int feature;
  geokos_closest_point_on_triangle(away, a, b, c, point, &squared_distance, weights, &feature);
  if (geokos_orient3d(a, b, c, p) == (i > 0) - (i < 0) && fabs(point[0] - 0.1) < 1e-13 && feature == 7)
    atomicAdd(&right, 1);
}

int main() {
  check<<<1, 256>>>();
  int count = 0;
  cudaError_t const status = cudaMemcpyFromSymbol(&count, right, sizeof count);
  std::printf("%d of 256 answers are right (%s)\n", count, cudaGetErrorString(status));
  return count == 256 ? 0 : 1;
}
