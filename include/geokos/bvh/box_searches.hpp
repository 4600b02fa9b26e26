#pragma once

#include <geokos/bvh/detail/box_batch.hpp>
#include <geokos/core/options.hpp>

// The traversals of `BvhQuery`, for batches. Each function runs on `exec` only, and may return before it has
// finished. It calls `callback(query_index, result)` in a kernel, and one thread makes all the calls for a
// query.

namespace geokos {

/// A `BoxArray`, or a `Bvh` whose boxes are the queries.
template <class T, class MemorySpace>
concept BoxQueries = BoxArray<T> || std::same_as<T, Bvh<MemorySpace>>;

/// Passes the index of each box of `bvh` that intersects or touches a query box.
template <ExecutionSpace Exec, class Space, BoxQueries<Space> Queries, class Callback>
void for_each_overlap(Exec const& exec, Bvh<Space> const& bvh, Queries const& boxes, Callback const& callback,
                      std::type_identity_t<QueryOptions<Space>> const& options = {}) {
  impl::require_accessible<Exec, Bvh<Space>, Queries>();
  impl::CallScratch<Space> scratch(options.workspace);
  impl::make_box_overlap_batch(exec, scratch, bvh.impl_data(), boxes)
      .run(impl::CallbackOutput<Callback>{callback});
}

/// The same indices in CSR form, ascending in each row. It fences `exec`.
template <ExecutionSpace Exec, class Space, BoxQueries<Space> Queries>
Rows<int, Space> overlapping_boxes(Exec const& exec, Bvh<Space> const& bvh, Queries const& boxes,
                                   std::type_identity_t<QueryOptions<Space>> const& options = {}) {
  impl::require_accessible<Exec, Bvh<Space>, Queries>();
  impl::CallScratch<Space> scratch(options.workspace);
  return impl::collect_sorted_rows<Space>(
      impl::make_box_overlap_batch(exec, scratch, bvh.impl_data(), boxes));
}

/// Passes a `NearBox` for each box within `max_distance` of a point.
template <ExecutionSpace Exec, class Space, PointArray Points, class Callback>
void for_each_near_box(Exec const& exec, Bvh<Space> const& bvh, Points const& points,
                       Callback const& callback,
                       std::type_identity_t<DistanceOptions<Space>> const& options = {}) {
  impl::require_accessible<Exec, Bvh<Space>, Points>();
  int const count = impl::check_query_count(impl::count_points("points", points));
  impl::NearBoxQuery<Points> const query{bvh.impl_data(), points,
                                         impl::require_positive(options.max_distance)};
  impl::CallScratch<Space> scratch(options.workspace);
  auto const order = impl::sort_queries(exec, scratch.arena, count, impl::PointLoader<Points>{points});
  impl::Batch{"geokos::for_each_near_box", exec, order, query}.run(impl::CallbackOutput<Callback>{callback});
}

/// Passes a `HitBox` for each box that a ray or a segment meets.
template <ExecutionSpace Exec, class Space, RaysOrSegments Paths, class Callback>
void for_each_hit_box(Exec const& exec, Bvh<Space> const& bvh, Paths const& paths, Callback const& callback,
                      std::type_identity_t<RayOptions<Space>> const& options = {}) {
  impl::require_accessible<Exec, Bvh<Space>>();
  int const count = impl::check_query_count(impl::count_paths<Exec>(paths, options.range));
  impl::HitBoxQuery<Paths> const query{bvh.impl_data(), paths, options.range};
  impl::CallScratch<Space> scratch(options.workspace);
  auto const order = impl::sort_queries(exec, scratch.arena, count, query);
  impl::Batch{"geokos::for_each_hit_box", exec, order, query}.run(impl::CallbackOutput<Callback>{callback});
}

}  // namespace geokos
