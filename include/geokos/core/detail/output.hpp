#pragma once

#include <geokos/core/points.hpp>

// Results are computed in double, and converted to the element type of the caller's array as they are stored.
// A result type declares its conversions as `convert_result` overloads in this namespace.

namespace geokos::impl {

/// An optional output that the caller did not pass.
struct NoOutput {};

/// The target type of a conversion. Argument-dependent lookup finds the overloads through it.
template <class T>
struct As {};

template <class To, std::same_as<To> From>
KOKKOS_FORCEINLINE_FUNCTION To convert_result(As<To>, From const& result) {
  return result;
}

/// A real result is never truncated to an integer.
template <Arithmetic To, Arithmetic From>
  requires(!std::same_as<To, From> && (Real<To> || !Real<From>))
KOKKOS_FORCEINLINE_FUNCTION To convert_result(As<To>, From result) {
  return static_cast<To>(result);
}

template <Real To, Real From>
  requires(!std::same_as<To, From>)
KOKKOS_FORCEINLINE_FUNCTION Vec3<To> convert_result(As<Vec3<To>>, Vec3<From> result) {
  return vec3_cast<To>(result);
}

template <class Result, class To>
concept ResultConvertibleTo = requires(Result result) { convert_result(As<To>{}, result); };

/// An array of that rank whose elements can hold a `Result`. A point array counts as rank 1.
template <class Output, class Result, unsigned Rank = 1>
concept OutputArray =
    (Rank == 1 && PointArray<Output> && ResultConvertibleTo<Result, Vec3<ScalarOf<Output>>>) ||
    (ArrayOfRank<Output, Rank> && ResultConvertibleTo<Result, typename Output::value_type>);

template <class Result, OutputArray<Result> Output>
KOKKOS_FORCEINLINE_FUNCTION void store_result(Output const& output, std::integral auto i,
                                              Result const& result) {
  if constexpr (PointArray<Output>) {
    store(output, i, convert_result(As<Vec3<ScalarOf<Output>>>{}, result));
  } else {
    output(i) = convert_result(As<typename Output::value_type>{}, result);
  }
}

template <class Result, OutputArray<Result, 3> Output>
KOKKOS_FORCEINLINE_FUNCTION void store_result(Output const& output, Vec3<int> index, Result const& result) {
  output(index.x, index.y, index.z) = convert_result(As<typename Output::value_type>{}, result);
}

}  // namespace geokos::impl
