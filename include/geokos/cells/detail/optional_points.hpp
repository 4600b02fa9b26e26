#pragma once

#include <geokos/cells/detail/cell_batch.hpp>

namespace geokos::impl {

template <class Points>
concept OptionalPointArray = PointArray<Points> || std::same_as<Points, NoOutput>;

/// Throws unless an optional output for this mesh is absent, or has `count` points.
template <ExecutionSpace Exec, class Mesh, OptionalPointArray Points>
void require_optional_points([[maybe_unused]] char const* role, [[maybe_unused]] Mesh const& mesh,
                             [[maybe_unused]] Points const& points, [[maybe_unused]] Index count) {
  if constexpr (PointArray<Points>) {
    require_accessible<Exec, Points>();
    require_points(role, mesh, points, count);
  }
}

}  // namespace geokos::impl
