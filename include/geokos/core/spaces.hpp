#pragma once

#include <cstdint>
#include <string>

#include <Kokkos_Core.hpp>

#include <geokos/config/compiler.hpp>

namespace geokos {

template <class T>
concept ExecutionSpace = Kokkos::is_execution_space_v<T>;

/// A `Kokkos::View`, or another type with this part of its interface and an `operator()` for its elements.
template <class T, unsigned Rank>
concept ArrayOfRank = requires(T const array) {
  typename T::value_type;
  typename T::non_const_value_type;
  typename T::memory_space;
  requires T::rank() == Rank;
  array.extent(0);
};

namespace impl {

using Index = std::int64_t;

template <ExecutionSpace Exec>
inline constexpr bool runs_on_host = Kokkos::SpaceAccessibility<Exec, Kokkos::HostSpace>::accessible;

/// Whether a kernel has completed when its dispatch returns.
template <ExecutionSpace Exec>
inline constexpr bool is_synchronous = false;
#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr bool is_synchronous<Kokkos::Serial> = true;
#endif
#ifdef KOKKOS_ENABLE_OPENMP
template <>
inline constexpr bool is_synchronous<Kokkos::OpenMP> = true;
#endif

/// Orders work on the calling thread after the kernels of an asynchronous host backend, such as HPX.
template <ExecutionSpace Exec>
void fence_before_inline_work(Exec const& exec, char const* label) {
  if constexpr (!is_synchronous<Exec>) exec.fence(label);
}

template <ExecutionSpace Exec, class... Arrays>
constexpr void require_accessible() {
  static_assert((Kokkos::SpaceAccessibility<Exec, typename Arrays::memory_space>::accessible && ...),
                "geokos: an argument lives in memory that this execution space cannot reach. Copy it there, "
                "for example with Kokkos::create_mirror_view_and_copy.");
}

template <class Count, ExecutionSpace Exec>
auto make_range(Exec const& exec, Count count) {
  return Kokkos::RangePolicy<Exec, Kokkos::IndexType<Count>>(exec, 0, count);
}

template <class T>
constexpr T ceil_div(T count, std::type_identity_t<T> divisor) {
  return (count + divisor - 1) / divisor;
}

}  // namespace impl
}  // namespace geokos
