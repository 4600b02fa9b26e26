#pragma once

#include <geokos/core/detail/output.hpp>
#include <geokos/core/workspace.hpp>

namespace geokos {

/// The optional arguments of a distance query: `{.max_distance = 0.1, .workspace = &workspace}`.
template <class MemorySpace>
struct DistanceOptions {
  /// The search radius. Beyond it, a distance to a surface is this value with the correct sign.
  double max_distance = impl::infinity<double>;
  Workspace<MemorySpace>* workspace = nullptr;
};

/// The optional arguments of any other query.
template <class MemorySpace>
struct QueryOptions {
  Workspace<MemorySpace>* workspace = nullptr;
};

namespace impl {

/// Returns `max_distance`.
inline double require_positive(double max_distance) {
  if (!(max_distance > 0))
    throw_error(Errc::invalid_argument, "max_distance is ", max_distance, ", but must be positive");
  return max_distance;
}

}  // namespace impl
}  // namespace geokos

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
/// Defines the overload of the batch function `scope::function` that has no options.
#define GEOKOS_WITHOUT_OPTIONS(function, scope, Mesh, PointConcept)                                         \
  template <ExecutionSpace Exec, class T, class Space, PointConcept Points, class Output>                   \
  void function(Exec const& exec, Mesh<T, Space> const& mesh, Points const& points, Output const& output) { \
    scope::function(exec, mesh, points, {}, output);                                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
