#pragma once

#include <optional>

#include <geokos/core/spaces.hpp>

namespace geokos::impl {

/// A Kokkos reducer for a struct whose identity is `Value{}` and that has a `join` member. Reductions of
/// scalars use Kokkos's built-in reducers, combined if there are several.
template <class Value>
class JoinReducer {
 public:
  using reducer = JoinReducer;
  using value_type = Value;
  using result_view_type = Kokkos::View<Value, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;

  KOKKOS_INLINE_FUNCTION explicit JoinReducer(Value& result) : result_(&result) {}
  KOKKOS_INLINE_FUNCTION explicit JoinReducer(result_view_type const& result) : result_(result) {}

  KOKKOS_INLINE_FUNCTION void init(Value& value) const { value = Value{}; }
  KOKKOS_INLINE_FUNCTION void join(Value& value, Value const& other) const { value.join(other); }
  KOKKOS_INLINE_FUNCTION Value& reference() const { return *result_.data(); }
  KOKKOS_INLINE_FUNCTION result_view_type view() const { return result_; }
  KOKKOS_INLINE_FUNCTION bool references_scalar() const { return true; }

 private:
  result_view_type result_;
};

/// Runs `body(i, value)` for each i, fences `exec`, and returns the joined value.
template <class Value, ExecutionSpace Exec, class Count, class Body>
Value reduce(std::string const& label, Exec const& exec, Count count, Body const& body) {
  Value value;
  Kokkos::parallel_reduce(label, make_range(exec, count), body, JoinReducer<Value>(value));
  return value;
}

/// The identity of `Kokkos::Min<Index>`.
inline constexpr Index no_index = INT64_MAX;

/// Runs `body(i, first)` for each i, and fences `exec`. The body reports an index with
/// `first = min(first, index)`. Returns the lowest reported index.
template <ExecutionSpace Exec, class Count, class Body>
std::optional<Index> find_first(std::string const& label, Exec const& exec, Count count, Body const& body) {
  Index first = no_index;
  Kokkos::parallel_reduce(label, make_range(exec, count), body, Kokkos::Min<Index>(first));
  return first == no_index ? std::nullopt : std::optional(first);
}

}  // namespace geokos::impl
