#pragma once

#include <geokos/core/detail/shared_state.hpp>
#include <geokos/surface/curve_query.hpp>
#include <geokos/surface/detail/curve/storage.hpp>

namespace geokos {

/// Segments in the plane, indexed for queries. They may be open, unwelded, overlapping or degenerate.
/// It keeps its own copy of the input, and copies of a `Curve` share that. Queries never change it.
template <class T, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
  requires std::same_as<T, float> || std::same_as<T, double>
class Curve {
 public:
  using value_type = T;
  using memory_space = MemorySpace;

  /// A curve with no segments.
  Curve() = default;

  /// Builds on `exec` and the host, and fences `exec`. `segments` has two columns. Throws `Error` for a wrong
  /// extent, an index out of range, a vertex that is not finite, or `InsideRule::side`.
  template <ExecutionSpace Exec, PlanarPointArray Vertices, Elements Segments>
  Curve(Exec const& exec, Vertices const& vertices, Segments const& segments,
        SurfaceOptions const& options = {}) {
    impl::require_ieee<T>();
    impl::require_accessible<Exec, Curve, Vertices, Segments>();
    curve_.edit().build(exec, vertices, segments, options.inside, impl::planar::contact_tolerance<T>);
  }

  /// Moves the vertices, keeps the tags, and fences `exec`. It costs as much as a build. Throws as the
  /// constructor does, before it changes anything.
  template <ExecutionSpace Exec, PlanarPointArray Vertices>
  void update(Exec const& exec, Vertices const& vertices) {
    impl::require_accessible<Exec, Curve, Vertices>();
    curve_.edit().update(exec, vertices, impl::planar::contact_tolerance<T>);
  }

  /// Gives each segment the `tag` that closest points and hits report, and fences `exec`. Tags start as 0.
  /// Throws `Error` for a wrong extent or a value outside [0, 2^31), before it changes anything.
  template <ExecutionSpace Exec, IndexList Tags>
  void tag_segments(Exec const& exec, Tags const& tags) {
    impl::require_accessible<Exec, Curve, Tags>();
    curve_.edit().tag_segments(exec, tags);
  }

  /// The handle to capture in a kernel. It stays valid across `update`.
  CurveQuery<T> query() const { return CurveQuery<T>(curve_->published); }

  int segment_count() const { return static_cast<int>(curve_->segments.size()); }
  int vertex_count() const { return curve_->vertex_count; }

  InsideRule inside_rule() const { return curve_->data.inside_rule; }

  /// The box around the segments, at z = 0.
  Box<T> bounds() const { return {vec3_cast<T>(curve_->data.box.low), vec3_cast<T>(curve_->data.box.high)}; }

  /// The memory that it holds in `MemorySpace`.
  std::size_t bytes() const { return curve_->bytes(); }

  /// For the batch functions; not part of the public interface.
  impl::planar::CurveData const& impl_data() const { return curve_->data; }

 private:
  impl::SharedState<impl::planar::CurveStorage<MemorySpace>> curve_;
};

template <ExecutionSpace Exec, PlanarPointArray Vertices, Elements Segments>
Curve(Exec, Vertices, Segments, SurfaceOptions = {})
    -> Curve<decltype(impl::load_planar(std::declval<Vertices>(), 0).x), typename Exec::memory_space>;

}  // namespace geokos
