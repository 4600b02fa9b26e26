#pragma once

#include <geokos/parallel/detail/simd.hpp>
#include <geokos/shapes/box.hpp>

// A `Float3` is a `Vec3f` that a CPU holds in one register, for running sums and extremes over many points.

namespace geokos::impl {

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)

using Float3 = Vec3f;

#else

// NOLINTNEXTLINE(modernize-use-using): nvcc drops the attribute from an alias.
typedef float Float3 __attribute__((vector_size(16)));

KOKKOS_FORCEINLINE_FUNCTION Float3 component_min(Float3 a, Float3 b) {
  return min(a, b);
}

KOKKOS_FORCEINLINE_FUNCTION Float3 component_max(Float3 a, Float3 b) {
  return max(a, b);
}

KOKKOS_FORCEINLINE_FUNCTION Float3 component_abs(Float3 a) {
  return max(a, -a);
}

using geokos::component_abs, geokos::component_max, geokos::component_min;

#endif

KOKKOS_FORCEINLINE_FUNCTION Float3 to_float3(Vec3f a) {
  return Float3{a.x, a.y, a.z};
}

KOKKOS_FORCEINLINE_FUNCTION Vec3f to_vec3(Float3 a) {
  return {a[0], a[1], a[2]};
}

/// The extremes of each component. It starts empty.
struct Float3Range {
  Float3 low, high;

  KOKKOS_FORCEINLINE_FUNCTION Float3Range() : low(to_float3(Vec3f::filled(infinity<float>))), high(-low) {}

  KOKKOS_FORCEINLINE_FUNCTION void include(Float3 from, Float3 to) {
    low = component_min(from, low);
    high = component_max(to, high);
  }

  KOKKOS_FORCEINLINE_FUNCTION Box<float> to_box() const { return {to_vec3(low), to_vec3(high)}; }
};

}  // namespace geokos::impl
