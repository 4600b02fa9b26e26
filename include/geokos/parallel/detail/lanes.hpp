#pragma once

#include <geokos/core/detail/fetch.hpp>
#include <geokos/math/vec3.hpp>
#include <geokos/parallel/detail/simd.hpp>
#include <geokos/parallel/detail/tuning.hpp>

// A packet is a group of queries that traverse a BVH together, one in each lane. A lane is a SIMD lane on a
// CPU and a thread of a warp on a GPU. Code is written once over a lanes type, which has:
//
//   per_thread          the number of lanes that one thread holds
//   Float, Word         a float or a 32-bit word for each of them
//   any(mask)           whether the mask is set in any lane of the packet
//   count(mask)         the number of such lanes
//   find_max(score)     the lane of the packet with the highest score
//   read(values, i)     the value in lane i of the packet
//   get_lane_mask(i)    the mask that is set only in lane i of the packet
//
// These calls are collective: all threads of a packet must make them together.

namespace geokos::impl {

/// A value for each lane that one thread holds.
template <class Lanes, class T>
using PerLane = Kokkos::Array<T, Lanes::per_thread>;

/// Calls `action(lane)` for each of this thread's lanes in `mask`.
template <class Lanes, class Action>
KOKKOS_FORCEINLINE_FUNCTION void for_each_lane(Mask mask, Action const& action) {
  if constexpr (Lanes::per_thread == 1) {
    if (mask != 0) action(0);
  } else {
    for (; mask != 0; mask &= mask - 1) action(countr_zero_builtin(mask));
  }
}

template <class Lanes>
KOKKOS_FORCEINLINE_FUNCTION typename Lanes::Float to_lanes(PerLane<Lanes, float> const& values) {
  return bit_cast<typename Lanes::Float>(values);
}

template <class Lanes>
KOKKOS_FORCEINLINE_FUNCTION PerLane<Lanes, float> from_lanes(typename Lanes::Float values) {
  return bit_cast<PerLane<Lanes, float>>(values);
}

/// A vector for each lane, stored axis by axis so that it converts to SIMD registers.
template <class Lanes, class T = float>
struct LaneVectors {
  PerLane<Lanes, T> x, y, z;

  KOKKOS_FORCEINLINE_FUNCTION void set(int lane, Vec3<T> const& p) {
    x[lane] = p.x;
    y[lane] = p.y;
    z[lane] = p.z;
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3<T> operator[](int lane) const { return {x[lane], y[lane], z[lane]}; }

  template <class Register = typename Lanes::Float>
  KOKKOS_FORCEINLINE_FUNCTION Vec3<Register> load() const {
    return {bit_cast<Register>(x), bit_cast<Register>(y), bit_cast<Register>(z)};
  }
};

/// A packet of one query, as in a user's kernel.
struct OneLane {
  static constexpr int per_thread = 1;
  using Float = float;
  using Word = std::uint32_t;

  KOKKOS_FORCEINLINE_FUNCTION bool any(Mask mask) const { return mask != 0; }
  KOKKOS_FORCEINLINE_FUNCTION int count(Mask mask) const { return static_cast<int>(mask); }
  KOKKOS_FORCEINLINE_FUNCTION int find_max(Float) const { return 0; }
  KOKKOS_FORCEINLINE_FUNCTION Mask get_lane_mask(int) const { return 1; }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T read(Kokkos::Array<T, 1> const& values, int) const {
    return values[0];
  }
};

/// The width is a parameter so that files compiled for different processors do not share code.
template <int Width = simd_width>
struct SimdLanes {
  static constexpr int per_thread = Width;
  using Float = SimdFloat;
  using Word = SimdWord;

  KOKKOS_FORCEINLINE_FUNCTION bool any(Mask mask) const { return mask != 0; }
  KOKKOS_FORCEINLINE_FUNCTION int count(Mask mask) const { return popcount_builtin(mask); }
  KOKKOS_FORCEINLINE_FUNCTION int find_max(Float score) const {
    auto const scores = from_lanes<SimdLanes>(score);
    float highest = scores[0];
    for (int i = 1; i < Width; ++i) highest = max(highest, scores[i]);
    return countr_zero_builtin(not_greater(splat<Float>(highest), score));
  }
  KOKKOS_FORCEINLINE_FUNCTION Mask get_lane_mask(int lane) const { return Mask{1} << lane; }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T read(PerLane<SimdLanes, T> const& values, int lane) const {
    return values[lane];
  }
};

/// The threads of a warp. `Warp` has the hardware's operations, which the tests emulate on the host.
template <class Warp>
struct BasicWarpLanes : OneLane {
  KOKKOS_FORCEINLINE_FUNCTION bool any(Mask mask) const { return Warp::any(mask != 0); }
  KOKKOS_FORCEINLINE_FUNCTION int count(Mask mask) const { return Warp::count(mask != 0); }
  KOKKOS_FORCEINLINE_FUNCTION Mask get_lane_mask(int lane) const { return Mask{lane == Warp::get_lane()}; }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T read(Kokkos::Array<T, 1> const& values, int lane) const {
    return Warp::shuffle(values[0], lane);
  }

  KOKKOS_INLINE_FUNCTION int find_max(Float score) const {
    int best = Warp::get_lane();
    for (int step = 1; step < Warp::get_size(); step *= 2) {
      float const other_score = Warp::shuffle(score, Warp::get_lane() ^ step);
      int const other = Warp::shuffle(best, Warp::get_lane() ^ step);
      if (other_score > score || (other_score == score && other < best)) {
        score = other_score;
        best = other;
      }
    }
    return best;
  }
};

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
struct DeviceWarp {
#ifdef __CUDA_ARCH__
  static constexpr unsigned all = 0xffffffff;
  __device__ static bool any(bool condition) { return __any_sync(all, condition) != 0; }
  __device__ static int count(bool condition) { return __popc(__ballot_sync(all, condition)); }
  template <class T>
  __device__ static T shuffle(T value, int lane) {
    return __shfl_sync(all, value, lane);
  }
#else
  __device__ static bool any(bool condition) { return __any(condition) != 0; }
  __device__ static int count(bool condition) { return __popcll(__ballot(condition)); }
  template <class T>
  __device__ static T shuffle(T value, int lane) {
    return __shfl(value, lane);
  }
#endif
  __device__ static int get_size() { return warpSize; }
  // Kokkos maps a range to threadIdx.y.
  __device__ static int get_lane() { return static_cast<int>(threadIdx.y % warpSize); }
};

struct WarpLanes : BasicWarpLanes<DeviceWarp> {};
#else
// The host pass parses device code but never runs it.
struct WarpLanes : OneLane {};
#endif

}  // namespace geokos::impl
