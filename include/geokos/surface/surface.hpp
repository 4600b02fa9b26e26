#pragma once

#include <cmath>

#include <geokos/core/detail/shared_state.hpp>
#include <geokos/surface/detail/surface_storage.hpp>
#include <geokos/surface/surface_query.hpp>

namespace geokos {

/// A triangle surface, indexed for queries. It may be open, unwelded, overlapping or degenerate.
/// It keeps its own copy of the input, and copies of a `Surface` share that. Queries never change it.
template <class T, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
  requires std::same_as<T, float> || std::same_as<T, double>
class Surface {
 public:
  using value_type = T;
  using memory_space = MemorySpace;

  /// A surface with no triangles.
  Surface() = default;

  /// Builds on `exec`, and fences it. Throws `Error` for a wrong extent, an index out of range or a vertex
  /// that is not finite.
  template <ExecutionSpace Exec, PointArray Vertices, Elements Triangles>
  Surface(Exec const& exec, Vertices const& vertices, Triangles const& triangles,
          SurfaceOptions const& options = {}) {
    impl::require_ieee<T>();
    impl::require_accessible<Exec, Surface, Vertices, Triangles>();
    surface_.edit().build(exec, vertices, triangles, options);
  }

  /// Moves the vertices, and fences `exec`. The surface then answers as a new one does. It allocates only if
  /// it must rebuild. Throws as the constructor does, before it changes anything, and
  /// `Errc::invalid_argument` on the result of `transformed`.
  template <ExecutionSpace Exec, PointArray Vertices>
  void update(Exec const& exec, Vertices const& vertices) {
    impl::require_accessible<Exec, Surface, Vertices>();
    if (pose_.is_moved) {
      impl::throw_error(
          Errc::invalid_argument,
          "update: this Surface is the result of transformed(); update the original, in body coordinates");
    }
    surface_.edit().update(exec, vertices);
  }

  /// Gives each triangle the `tag` and the source `face` that closest points and hits report, and fences
  /// `exec`. They start as 0 and the triangle's index. Throws `Error` for a wrong extent or a value outside
  /// [0, 2^31), before it changes anything.
  template <ExecutionSpace Exec, IndexList Tags, IndexList Faces>
  void tag_triangles(Exec const& exec, Tags const& tags, Faces const& faces) {
    impl::require_accessible<Exec, Surface, Tags, Faces>();
    surface_.edit().tag_triangles(exec, tags, faces);
  }

  /// The same, but keeps the source faces.
  template <ExecutionSpace Exec, IndexList Tags>
  void tag_triangles(Exec const& exec, Tags const& tags) {
    impl::require_accessible<Exec, Surface, Tags>();
    surface_.edit().tag_triangles(exec, tags, impl::CurrentFaces{surface_->data.tags});
  }

  /// The same surface, moved as a rigid body. It shares all memory, and costs nothing. Queries are
  /// transformed to body coordinates, which rounds them; from there on, results are exact. Throws
  /// `Errc::invalid_argument` unless the matrix is a rotation, to the precision of `float`.
  template <Real U>
  Surface transformed(RigidTransform<U> const& transform) const {
    Surface moved = *this;
    moved.pose_ = pose_.compose(transform);
    return moved;
  }

  /// The handle to capture in a kernel. It stays valid across `update`.
  SurfaceQuery<T> query() const {
    return SurfaceQuery<T>(surface_->published, surface_->published_solid, pose_);
  }

  int triangle_count() const { return surface_->input.triangles.extent_int(0); }
  int vertex_count() const { return surface_->input.vertices.extent_int(0); }

  InsideRule inside_rule() const { return surface_->data.inside_rule; }

  /// The box around the triangles, rounded outward. That of a transformed surface contains the body's own
  /// box.
  Box<T> bounds() const {
    Box<double> const box = pose_.to_world(surface_->data.box);
    if (box.is_empty()) return {};
    return {round_toward(box.low, -impl::infinity<T>), round_toward(box.high, impl::infinity<T>)};
  }

  /// Whether every edge cancels against another, once vertices are welded and flipped faces repaired.
  bool is_closed() const { return is_orientable() && surface_->data.boundary_size == 0; }

  /// Signed queries need this. Like `is_closed`, it throws `Errc::invalid_argument` with `InsideRule::none`.
  bool is_orientable() const {
    if (inside_rule() == InsideRule::none) {
      impl::throw_error(Errc::invalid_argument,
                        "the surface was built with InsideRule::none; signed queries, is_closed and "
                        "is_orientable need another SurfaceOptions::inside");
    }
    return surface_->data.is_orientable;
  }

  /// Throws `Errc::not_orientable`, with the cause, unless `is_orientable()`.
  void require_orientable() const {
    if (!is_orientable()) throw Error(Errc::not_orientable, surface_->orientation_error);
  }

  /// The memory that it holds.
  std::size_t bytes() const { return surface_->bytes(); }

  /// For the batch functions; not part of the public interface.
  impl::SurfaceData impl_data() const {
    impl::SurfaceData data = surface_->data;
    data.pose = pose_;
    return data;
  }

  /// The same, for the queries that depend on the inside rule.
  impl::SurfaceData impl_solid_data() const { return surface_->solid.apply(impl_data()); }

  impl::SolidStorage<MemorySpace> const& impl_solid() const { return surface_->solid; }

 private:
  /// Rounds each coordinate toward `limit`, which is an infinity.
  static Vec3<T> round_toward(Vec3d p, T limit) {
    auto const round = [&](double x) {
      auto const nearest = static_cast<T>(x);
      double const rounded = impl::widen(nearest);
      return (limit > 0 ? rounded < x : rounded > x) ? std::nextafter(nearest, limit) : nearest;
    };
    return {round(p.x), round(p.y), round(p.z)};
  }

  impl::SharedState<impl::SurfaceStorage<MemorySpace>> surface_;
  impl::Pose pose_;
};

template <ExecutionSpace Exec, PointArray Vertices, Elements Triangles>
Surface(Exec, Vertices, Triangles, SurfaceOptions = {})
    -> Surface<ScalarOf<Vertices>, typename Exec::memory_space>;

}  // namespace geokos
