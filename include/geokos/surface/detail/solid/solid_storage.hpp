#pragma once

#include <geokos/surface/detail/solid/boundary.hpp>
#include <geokos/surface/detail/solid/sampling.hpp>

namespace geokos::impl {

/// The pairs of triangles of `mesh` that come within the offset of its side samples. `bvh` is over them.
template <ExecutionSpace Exec>
std::vector<TrianglePair> list_contacts(Exec const& exec, HostMesh const& mesh, TriangleBvh<Obb> const& bvh,
                                        BvhTransform const& to_bvh) {
  ContactTolerance const tolerance{get_sample_offset(max(mesh.tolerance.relative, open_relative_tolerance)),
                                   get_sample_offset(mesh.tolerance.floor) * to_bvh.unit};
  return find_contacts(exec, bvh, mesh.size(), to_bvh, tolerance);
}

/// The searches over an `Assembly`.
template <ExecutionSpace Exec, class MemorySpace>
class AssemblySearch {
 public:
  /// `vertices` are those of the assembly before scaling, in `MemorySpace`.
  AssemblySearch(Exec const& exec, Assembly const& assembly, SurfaceData const& input, Vec3d const* vertices)
      : exec_(exec), assembly_(assembly), input_(input), vertices_(vertices) {}

  std::vector<int> count_crossings(Shells const& shells, std::vector<WindingSample> const& samples) {
    if (samples.empty()) return {};
    auto scratch = make_scratch_arena<Exec>();
    ShellCrossings const count{get_bvh(assembly_.slivers), input_.to_bvh,
                               copy_to_arena(exec_, shells.weights, scratch),
                               copy_to_arena(exec_, shells.labels, scratch)};
    return evaluate_samples(exec_, samples, input_.to_bvh.unit, count);
  }

  /// The BVH over the triangles of the mesh, and then `slivers`.
  TriangleBvh<Obb> get_bvh(std::vector<TriangleIndices> const& slivers) {
    if (assembly_.is_mesh_input() && slivers.empty()) return input_.mesh;
    std::size_t const count = assembly_.mesh.triangles.size() + slivers.size();
    if (std::exchange(built_count_, count) == count) return bvh_;
    std::vector<TriangleIndices> triangles = assembly_.mesh.triangles;
    triangles.insert(triangles.end(), slivers.begin(), slivers.end());
    storage_ = {};
    bvh_ = storage_.build(exec_, vertices_, triangles, input_.box, input_.to_bvh);
    return bvh_;
  }

 private:
  Exec const& exec_;
  Assembly const& assembly_;
  SurfaceData const& input_;
  Vec3d const* vertices_;
  TriangleBvhStorage<Obb, MemorySpace> storage_;
  TriangleBvh<Obb> bvh_;
  std::size_t built_count_ = 0;
};

/// Builds and owns what signed queries use in place of the input, under `InsideRule::solid`. A surface that
/// is one closed component and does not intersect itself needs none of it.
template <class MemorySpace>
class SolidStorage {
 public:
  std::optional<SolidMoments> moments;  ///< set by `build`

  SolidBoundary boundary;  ///< empty if a hole stays open

  bool is_built() const { return moments.has_value(); }

  /// Calls `flip(marks)` if some triangles of `input` are opposite to their neighbors. It must flip them in
  /// `input.mesh`, and refit that.
  template <ExecutionSpace Exec, class Flip>
  void build(Exec const& exec, SurfaceData const& input, int vertex_count, Flip const& flip) {
    std::vector<Vec3d> vertices = copy_to_host(exec, input.mesh.vertices, vertex_count);
    for (int corner = 0; corner < 8; ++corner) {
      auto const get = [&](int axis) {
        return (corner >> axis & 1) != 0 ? input.box.high[axis] : input.box.low[axis];
      };
      vertices.push_back({get(0), get(1), get(2)});
    }
    std::vector<TriangleIndices> triangles(input.triangle_count);
    for (SortedTriangle const& sorted : copy_to_host(exec, input.mesh.triangles, triangles.size()))
      triangles[sorted.index] = sorted.corners;
    Assembly assembly(
        make_host_mesh(vertices, triangles, input.box, input.to_bvh.inverse_unit),
        [&](HostMesh const& mesh) { return list_contacts(exec, mesh, input.mesh, input.to_bvh); });
    if (auto const flips = assembly.get_flips(); std::ranges::count(flips, 1) > 0) flip(flips);

    data_ = input;
    Vec3d const* const closure_vertices = copy_to_arena(exec, vertices, memory_).data();
    find_shells(exec, assembly, closure_vertices);
    build_closure(exec, assembly, closure_vertices);
    double const unit = input.to_bvh.unit;
    assembly.classify([&](std::vector<WindingSample> const& samples) {
      return evaluate_samples(exec, samples, unit, ClosureWinding{data_});
    });
    build_hidden(exec, assembly, closure_vertices);
    build_boundary(exec, list_boundary(assembly, input.triangle_count, unit));

    ExposedMesh const exposed = list_exposed(triangles, assembly.shells.weights, assembly.split,
                                             assembly.exposures, static_cast<int>(vertices.size()), unit);
    if (exposed.is_input) return;
    vertices.insert(vertices.end(), exposed.added_vertices.begin(), exposed.added_vertices.end());
    data_.mesh = exposed_.build(exec, copy_to_arena(exec, vertices, memory_).data(), exposed.triangles,
                                input.box, input.to_bvh, exposed.flipped);
    data_.solid.sources = copy_to_arena(exec, exposed.sources, memory_).data();
  }

  /// The counterpart of `input` for signed queries.
  SurfaceData apply(SurfaceData const& input) const {
    if (!is_built()) return input;
    SurfaceData data = data_;
    data.pose = input.pose;
    data.tags = input.tags;
    return data;
  }

  std::size_t bytes() const {
    return memory_.bytes() + closure_.bytes() + spans_.bytes() + exposed_.bytes() + hidden_.bytes();
  }

 private:
  /// Finds the shells, their fragments and the cavities.
  template <ExecutionSpace Exec>
  void find_shells(Exec const& exec, Assembly& assembly, Vec3d const* vertices) const {
    AssemblySearch<Exec, MemorySpace> search(exec, assembly, data_, vertices);
    CountCrossings const count_crossings = [&](Shells const& shells,
                                               std::vector<WindingSample> const& samples) {
      return search.count_crossings(shells, samples);
    };
    assembly.find_shells(count_crossings);
    assembly.split_at_contacts(
        [&](HostMesh const& mesh) { return list_contacts(exec, mesh, search.get_bvh({}), data_.to_bvh); },
        count_crossings);
  }

  template <ExecutionSpace Exec>
  void build_closure(Exec const& exec, Assembly const& assembly, Vec3d const* vertices) {
    data_.solid.has_cavities = assembly.has_cavities;
    if (!assembly.is_closure_input())
      data_.closure = closure_.build(exec, vertices, assembly.make_closure(), data_.box, data_.to_bvh);
    Loops const holes = assembly.find_holes();
    data_.boundary = copy_to_arena(exec, holes.edges, memory_).data();
    data_.boundary_size = static_cast<int>(holes.edges.size());
    data_.caps = spans_.build(exec, vertices, holes.caps, data_.box, data_.to_bvh);
  }

  template <ExecutionSpace Exec>
  void build_boundary(Exec const& exec, BoundaryMesh const& mesh) {
    moments = integrate_boundary(mesh, data_.box.center());
    if (data_.boundary_size > 0) {
      moments->values[0] = not_a_number<double>;
      return;
    }
    boundary = {copy_to_arena(exec, mesh.vertices, memory_).data(),
                copy_to_arena(exec, mesh.triangles, memory_).data(),
                check_limit("Surface", "fragments", std::ssize(mesh.triangles), INT32_MAX)};
  }

  template <ExecutionSpace Exec>
  void build_hidden(Exec const& exec, Assembly const& assembly, Vec3d const* vertices) {
    auto const hidden = hidden_.build(exec, vertices, assembly.list_hidden(), data_.box, data_.to_bvh);
    double const unit = data_.to_bvh.unit;
    data_.solid.hidden_nodes = hidden.obbs;
    data_.solid.hidden_triangles = hidden.precomputed;
    data_.solid.gap_width = get_sample_offset(assembly.mesh.get_tolerance(assembly.mesh.box)) * unit;
    data_.solid.clearance_loss = data_.to_bvh.round_length_up(assembly.measure_clearance_loss() * unit);
  }

  SurfaceData data_;
  Arena<MemorySpace> memory_{"geokos::Surface::solid"};
  TriangleBvhStorage<Obb, MemorySpace> closure_, exposed_, hidden_;
  TriangleBvhStorage<DipoleObb, MemorySpace> spans_;
};

}  // namespace geokos::impl
