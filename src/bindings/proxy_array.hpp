#pragma once

#include <geokos/core/spaces.hpp>

namespace geokos::bindings {

/// Models a rank-1 View of `T` whose elements the caller stores in another form: one-based, or as a structure
/// of arrays. Element i is the proxy reference `Proxy{arrays, i}`, which converts on access. That avoids a
/// temporary array and a pass over it.
template <class T, class Proxy, ExecutionSpace Exec>
struct ProxyArray {
  using value_type = T;
  using non_const_value_type = T;
  using memory_space = typename Exec::memory_space;

  decltype(Proxy::arrays) arrays;
  std::int64_t count;

  KOKKOS_FORCEINLINE_FUNCTION Proxy operator()(std::int64_t i) const { return {arrays, i}; }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr unsigned rank() { return 1; }
  KOKKOS_FUNCTION std::size_t extent(int) const { return static_cast<std::size_t>(count); }
  std::string label() const { return {}; }
};

}  // namespace geokos::bindings
