#pragma once

#include <geokos/mpi/detail/repair.hpp>
#include <geokos/mpi/detail/top_level_bvh.hpp>
#include <geokos/surface/detail/surface_storage.hpp>

namespace geokos::impl {

/// The kernel-side view of one rank's partition and of the top-level BVHs. All ranks share one `to_bvh`.
struct PartitionData {
  BvhTransform to_bvh;
  Box<double> box;  ///< of the whole surface

  TriangleBvh<Obb> mesh;
  int triangle_count = 0;
  TopLevelBvh<Obb> top_mesh;

  TriangleBvh<DipoleObb> caps, replicated_caps;
  TopLevelBvh<DipoleObb> top_caps;  ///< with one bound for each rank

  ArrayView<Edge> boundary;       ///< this rank's part
  ArrayView<int> boundary_ranks;  ///< the ranks that have a part
  Index global_boundary_size = 0;
};

/// Builds and owns a `PartitionData`, as `SurfaceStorage` does a `SurfaceData`. The boundary, the orientation
/// repair and the caps are those of the whole surface: an edge that two ranks share is not a boundary edge,
/// and their triangles vote together.
template <class MemorySpace>
class LocalPartition {
 public:
  PartitionData data;
  std::string orientation_error;  ///< empty if the surface is orientable

  /// `triangles` are the owned ones, checked, with their `global_indices`. `name` is for error messages.
  template <class Call, PointArray Points, class Triangles>
  void build(Call const& call, Points const& vertices, Triangles const& triangles,
             Index const* global_indices, std::string const& name) {
    auto const& exec = call.exec;
    int const vertex_count = check_count(count_points("vertices", vertices));
    int const count = data.triangle_count =
        check_limit("rank", "triangles", triangles.size(), NodeRef::max_items);
    auto const points = vertex_memory_.template allocate_array<Vec3d>(exec, vertex_count);
    copy_valid_vertices(exec, vertices, points.data());
    auto scratch = mesh_.reserve(exec, points.data(), count);
    PointSummary const summary = weld(exec, points, triangles, scratch);
    set_global_transform(call.communicator, summary);
    auto const host_points = copy_to_host(exec, points);
    data.mesh = mesh_.build(exec, scratch, summary.box);

    auto const find_edges = [&] {
      auto const edges =
          find_boundary(exec, OrientedCorners{data.mesh.triangles}, count, vertex_count, scratch.arena);
      return cancel_shared_edges(call.communicator, edges, host_points);
    };
    DistributedBoundary boundary = find_edges();
    if (boundary.has_duplicates) {
      DistributedRepair const repair(call.communicator, host_points, copy_to_host(exec, scratch.triangles),
                                     copy_to_host(exec, global_indices, count), data.to_bvh.inverse_unit);
      if (repair.conflict) orientation_error = format_orientation_error(name, *repair.conflict);
      if (!repair.conflict) mesh_.flip_triangles(exec, scratch.arena, repair.flipped);
      boundary = repair.conflict ? DistributedBoundary{} : find_edges();
    }
    mesh_.refit(exec, data.to_bvh);
    data.top_mesh = build_top_level(call, data.mesh, get_bounds_per_rank(call.communicator));
    data.global_boundary_size = call.communicator.sum(std::ssize(boundary.edges));
    if (data.global_boundary_size > 0) build_caps(call, boundary.edges, host_points);
  }

  std::size_t bytes() const {
    return vertex_memory_.bytes() + boundary_memory_.bytes() + top_level_memory_.bytes() + mesh_.bytes() +
           caps_.bytes() + replicated_caps_.bytes();
  }

 private:
  template <ExecutionSpace Exec, class Triangles>
  static PointSummary weld(Exec const& exec, ArrayView<Vec3d> points, Triangles const& triangles,
                           BuildScratch<MemorySpace>& scratch) {
    auto const scope = scratch.arena.open_scope();
    int const count = points.extent_int(0);
    auto const [slots, representatives, input] =
        scratch.arena.template allocate_arrays<int, int, TriangleIndices>(
            exec, get_weld_table_size<Exec>(count), count, triangles.size());
    find_representatives(exec, points, slots, representatives);
    return copy_welded(exec, triangles, {points, representatives, input}, scratch.triangles);
  }

  void set_global_transform(Communicator& communicator, PointSummary local) {
    auto const total = static_cast<double>(communicator.sum(data.triangle_count));
    if (total == 0) return;
    local.mean = local.mean * (data.triangle_count / total);
    PointSummary global;
    for (PointSummary const& summary : communicator.gather(local)) global.join(summary);
    data.box = global.box;
    data.to_bvh = BvhTransform(global.box, global.mean);
  }

  template <class Call, class Bound>
  TopLevelBvh<Bound> build_top_level(Call const& call, BvhPair<Bound> const& bvhs, int bound_count) {
    auto const bounds = call.communicator.concatenate(find_rank_bounds(call, bvhs, bound_count));
    return build_top_level_bvh(call.exec, bounds, top_level_memory_);
  }

  template <class Call>
  void build_caps(Call const& call, std::vector<Edge> const& edges, std::vector<Vec3d> const& points) {
    Communicator& communicator = call.communicator;
    auto const caps = span_boundary(communicator, make_directed_edges(edges, points));
    auto const ranks = communicator.concatenate(std::vector<int>(edges.empty() ? 0 : 1, communicator.rank()));
    auto const [boundary, boundary_ranks, local, replicated] =
        boundary_memory_.template allocate_arrays<Edge, int, Vec3d, Vec3d>(
            call.exec, std::ssize(edges), std::ssize(ranks), std::ssize(caps.local),
            std::ssize(caps.replicated));
    copy_from_host(call.exec, edges, boundary.data());
    copy_from_host(call.exec, ranks, boundary_ranks.data());
    data.boundary = boundary;
    data.boundary_ranks = boundary_ranks;
    auto const build_bvh = [&](auto& storage, std::vector<Vec3d> const& corners, ArrayView<Vec3d> copy) {
      check_limit("rank", "cap triangles over its holes", std::ssize(corners) / 3, NodeRef::max_items);
      std::vector<TriangleIndices> triangles;
      for (int i = 0; i < std::ssize(corners); i += 3) triangles.push_back({i, i + 1, i + 2});
      Box<double> box;
      for (Vec3d const corner : corners) box.include(corner);
      copy_from_host(call.exec, corners, copy.data());
      return storage.build(call.exec, copy.data(), triangles, box, data.to_bvh);
    };
    data.caps = build_bvh(caps_, caps.local, local);
    data.replicated_caps = build_bvh(replicated_caps_, caps.replicated, replicated);
    data.top_caps = build_top_level(call, data.caps, 1);
  }

  Arena<MemorySpace> vertex_memory_{"geokos::Surface::vertices"};
  Arena<MemorySpace> boundary_memory_{"geokos::Surface::boundary"};
  Arena<MemorySpace> top_level_memory_{"geokos::mpi::top_level_bvh"};
  TriangleBvhStorage<Obb, MemorySpace> mesh_;
  TriangleBvhStorage<DipoleObb, MemorySpace> caps_, replicated_caps_;
};

}  // namespace geokos::impl
