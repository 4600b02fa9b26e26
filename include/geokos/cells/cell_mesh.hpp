#pragma once

#include <geokos/cells/cell_query.hpp>
#include <geokos/cells/detail/boundary_tags.hpp>
#include <geokos/cells/detail/cell_storage.hpp>
#include <geokos/core/detail/shared_state.hpp>
#include <geokos/core/dimension.hpp>
#include <geokos/topology/polyhedra.hpp>

namespace geokos {

/// A mesh of tetrahedra, pyramids, wedges and hexahedra, of general polyhedra, or of planar polygons, indexed
/// for point location. In a planar mesh, a query's z is ignored.
/// It keeps its own copy of the input, which copies of a `CellMesh` share. Queries never change it.
template <class T, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
  requires std::same_as<T, float> || std::same_as<T, double>
class CellMesh {
 public:
  using value_type = T;
  using memory_space = MemorySpace;

  /// A mesh with no cells.
  CellMesh() = default;

  /// Builds on `exec`, and fences it. Throws `Error` for a wrong extent, an index out of range, a non-finite
  /// node, or a face that more than two cells share. With a periodic box, queries are wrapped into it.
  template <ExecutionSpace Exec, PointArray Nodes, AnyElements Cells>
  CellMesh(Exec const& exec, Nodes const& nodes, Cells const& cells, PeriodicBox const& periodic = {})
      : CellMesh(exec, nodes, cells, Dimension::automatic, periodic) {}

  /// The same, with the dimension of the cells stated.
  template <ExecutionSpace Exec, PointArray Nodes, AnyElements Cells>
  CellMesh(Exec const& exec, Nodes const& nodes, Cells const& cells, Dimension dimension,
           PeriodicBox const& periodic = {}) {
    impl::require_ieee<T>();
    impl::require_accessible<Exec, CellMesh, Nodes, Cells>();
    mesh_.edit().build(exec, nodes, cells, dimension, periodic);
  }

  /// A mesh of general polyhedra. Their faces may be warped, and the cells concave. Throws
  /// `Errc::invalid_argument` for a cell that its faces do not close.
  template <ExecutionSpace Exec, PointArray Nodes, class Faces>
  CellMesh(Exec const& exec, Nodes const& nodes, Polyhedra<Faces> const& cells,
           PeriodicBox const& periodic = {}) {
    impl::require_ieee<T>();
    impl::require_accessible<Exec, CellMesh, Nodes, Faces>();
    mesh_.edit().build(exec, nodes, cells, periodic);
  }

  /// Moves the nodes, and fences `exec`. It allocates only if the index has degraded and is rebuilt. Throws
  /// as the constructor does, before it changes anything.
  template <ExecutionSpace Exec, PointArray Nodes>
  void update(Exec const& exec, Nodes const& nodes) {
    impl::require_accessible<Exec, CellMesh, Nodes>();
    mesh_.edit().update(exec, nodes);
  }

  /// Gives faces, listed by their nodes in any order, the tags that `trace` reports. Tags are not negative,
  /// and start as 0. A face that is listed twice gets its last tag, and an interior face never stops a trace.
  /// Throws `Errc::invalid_argument` for a face that no cell has.
  template <ExecutionSpace Exec, AnyElements Faces, IndexList Tags>
  void tag_boundary(Exec const& exec, Faces const& faces, Tags const& tags) {
    impl::require_accessible<Exec, CellMesh, Faces, Tags>();
    impl::set_boundary_tags(exec, mesh_->data.cells, impl::check_connectivity(exec, faces, node_count()),
                            tags);
  }

  /// Makes two boundary patches periodic: `transform` maps the faces tagged `first_tag` onto those tagged
  /// `second_tag`, and a trace that leaves through either patch enters through the other. Fences `exec`.
  /// Throws `Errc::invalid_argument` if the patches do not coincide, or if a tag is in another pair.
  template <ExecutionSpace Exec>
  void add_periodic_pair(Exec const& exec, int first_tag, int second_tag,
                         RigidTransform<double> const& transform) {
    impl::require_accessible<Exec, CellMesh>();
    mesh_.edit().add_periodic_pair(exec, {first_tag, second_tag, transform});
  }

  /// The handle to capture in a kernel. It stays valid across `update`.
  CellQuery<T> query() const { return CellQuery<T>(mesh_->published); }

  int cell_count() const { return mesh_->data.cells.count; }
  int node_count() const { return mesh_->data.cells.node_count; }
  bool is_planar() const { return mesh_->data.cells.is_planar(); }

  /// The box around the nodes that cells use. That of a planar mesh has z = 0.
  Box<T> bounds() const { return {vec3_cast<T>(mesh_->data.box.low), vec3_cast<T>(mesh_->data.box.high)}; }

  /// The memory that it holds.
  std::size_t bytes() const { return mesh_->bytes(); }

  /// For the batch functions; not part of the public interface.
  impl::CellData const& impl_data() const { return mesh_->data; }
  impl::Published<impl::CellData> impl_published_data() const { return mesh_->published; }

 private:
  impl::SharedState<impl::CellStorage<MemorySpace>> mesh_;
};

template <ExecutionSpace Exec, PointArray Nodes, class Cells, class... Options>
CellMesh(Exec, Nodes, Cells, Options...) -> CellMesh<ScalarOf<Nodes>, typename Exec::memory_space>;

}  // namespace geokos
