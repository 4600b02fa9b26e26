// The primitives in a raw CUDA kernel. Kokkos is not initialized.

#include <cstdio>

#include <geokos/shapes.hpp>

__device__ int right = 0;

__global__ void check() {
  using geokos::Vec3d;
  Vec3d const a{0, 0, 0}, b{3, 3, 0}, c{0, 0, 3};  // in the plane x = y

  int const i = static_cast<int>(threadIdx.x) - 128;
  Vec3d const p{0.1 + i * 0x1p-56, 0.1, 1};  // i ulps from the plane
  int const side = geokos::orient3d(a, b, c, p);
  auto const closest = geokos::closest_point_on_triangle(p + Vec3d{1, -1, 0}, a, b, c);
  if (side == (i > 0) - (i < 0) && norm(closest.point - p) < 1e-13) atomicAdd(&right, 1);
}

int main() {
  check<<<1, 256>>>();
  int count = 0;
  cudaError_t const status = cudaMemcpyFromSymbol(&count, right, sizeof count);
  std::printf("%d of 256 answers are right (%s)\n", count, cudaGetErrorString(status));
  return count == 256 ? 0 : 1;
}
