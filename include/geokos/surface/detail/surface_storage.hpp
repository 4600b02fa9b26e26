#pragma once

#include <geokos/core/detail/published.hpp>
#include <geokos/surface/detail/merged_vertices.hpp>
#include <geokos/surface/detail/repaired_components.hpp>
#include <geokos/surface/detail/solid/solid_storage.hpp>
#include <geokos/surface/detail/surface_input.hpp>
#include <geokos/topology/connectivity.hpp>
#include <geokos/topology/detail/boundary.hpp>
#include <geokos/topology/detail/loops.hpp>
#include <geokos/topology/detail/orientation_repair.hpp>
#include <geokos/topology/detail/representatives.hpp>

namespace geokos::impl {

/// `conflict` holds the indices of two adjacent triangles that cannot have the same orientation.
std::string format_orientation_error(std::string const& name, auto const& conflict) {
  return name + ": the surface has no inside, because the component with triangles " +
         std::to_string(conflict[0]) + " and " + std::to_string(conflict[1]) +
         " is one-sided, like a Moebius strip";
}

/// Builds, updates and owns a `SurfaceData`.
template <class MemorySpace>
class SurfaceStorage {
 public:
  SurfaceData data;
  SolidStorage<MemorySpace> solid;
  Published<SurfaceData> published, published_solid;
  SurfaceInput input;
  std::string orientation_error;  ///< empty if the surface is orientable

  template <ExecutionSpace Exec, PointArray Points, Elements Triangles, class = PrecompiledTag>
  void build(Exec const& exec, Points const& vertices, Triangles const& unchecked,
             SurfaceOptions const& options);

  /// Refits to new vertices, or rebuilds. If it throws, the surface is consistent with either the old or the
  /// new vertices.
  template <ExecutionSpace Exec, PointArray Points>
  void update(Exec const& exec, Points const& vertices) {
    require_count("vertices", vertices, input.vertices.extent_int(0), "the surface");
    auto const summary = validate_update(exec, input, vertices);
    if (input.triangles.size() == 0) return;
    if (summary && !solid.is_built() && has_same_topology(exec, vertices, *summary)) {
      Kokkos::parallel_for("geokos::Surface::copy_vertices", make_range(exec, input.vertices.extent_int(0)),
                           CopyVertex<Points>{vertices, input.vertices.data()});
      refit(exec, *summary);
      publish_data(exec);
      if (!needs_rebuild(exec)) return;
    }
    rebuild(exec, vertices);
  }

  template <ExecutionSpace Exec, class Tags, class Faces>
  void tag_triangles(Exec const& exec, Tags const& tags, Faces const& faces) {
    data.tags = tags_.assign(exec, input.triangles.extent_int(0), tags, faces);
    if (input.triangles.size() == 0) return;
    publish_data(exec);
    exec.fence("geokos::Surface::tag_triangles");
  }

  std::size_t bytes() const {
    return input_memory_.bytes() + boundary_memory_.bytes() + mesh_.bytes() + caps_.bytes() + tags_.bytes() +
           repaired_.bytes() + solid.bytes() + embedding_scratch_.bytes();
  }

 private:
  template <ExecutionSpace Exec>
  void publish_data(Exec const& exec) {
    publish(exec, data, published);
    publish(exec, solid.apply(data), published_solid);
  }

  /// Whether a surface whose edges all cancel is its own solid. It needs the refitted BVH.
  template <ExecutionSpace Exec>
  bool is_simple_solid(Exec const& exec) {
    return is_embedded_component(exec, data.mesh, data.triangle_count, embedding_scratch_);
  }

  template <ExecutionSpace Exec>
  std::vector<Edge> find_boundary_edges(Exec const& exec, Arena<MemorySpace>& scratch) const {
    return find_boundary(exec, OrientedCorners{data.mesh.triangles}, data.triangle_count,
                         input.vertices.extent_int(0), scratch);
  }

  /// Refits the mesh, and resolves its solid. `boundary` is updated if triangles are flipped.
  template <ExecutionSpace Exec>
  void build_solid(Exec const& exec, PointSummary const& summary, std::vector<Edge>& boundary) {
    refit(exec, summary);
    if (boundary.empty() && is_simple_solid(exec)) return;
    auto const flip = [&](std::vector<std::uint8_t> const& flipped) {
      auto scratch = mesh_.borrow_scratch();
      mesh_.flip_triangles(exec, scratch, flipped);
      boundary = find_boundary_edges(exec, scratch);
      refit(exec, summary);
    };
    try {
      solid.build(exec, data, input.vertices.extent_int(0), flip);
    } catch (std::bad_alloc const&) {
      throw_error(Errc::out_of_memory, "Surface: out of host memory while resolving the solid of ",
                  data.triangle_count, " triangles");
    }
  }
  /// Whether a new build would weld and flip as the last one did, given that no vertices have separated. It
  /// overwrites the float data of the triangles.
  template <ExecutionSpace Exec, PointArray Points>
  bool has_same_topology(Exec const& exec, Points const& vertices, PointSummary const& summary) {
    auto scratch = mesh_.borrow_scratch();
    double const inverse_unit = BvhTransform(summary.box, summary.mean).inverse_unit;
    return !have_vertices_merged(exec, vertices, input.representatives, input.triangles, scratch) &&
           repaired_.has_same_majorities(exec, vertices, input.triangles, inverse_unit, scratch);
  }

  /// Whether the refitted surface must be rebuilt. Every condition that needs the refitted BVH belongs here.
  /// It fences `exec`.
  template <ExecutionSpace Exec>
  bool needs_rebuild(Exec const& exec) {
    return mesh_.needs_rebuild(exec) || (data.inside_rule == InsideRule::solid && !is_simple_solid(exec));
  }

  /// Replaces everything but the input memory, which query handles point into. If it throws, the previous
  /// vertices and BVH remain.
  template <ExecutionSpace Exec, PointArray Points>
  void rebuild(Exec const& exec, Points const& vertices) {
    auto scratch = make_scratch_arena<Exec>();
    SurfaceInput saved;
    bool is_saved = false;
    try {
      Index const count = input.vertices.extent_int(0);
      std::tie(saved.vertices, saved.representatives) =
          scratch.template allocate_arrays<Vec3d, int>(exec, count, count);
      copy_welded_vertices(exec, input, saved);
      is_saved = true;
      SurfaceStorage rebuilt;
      rebuilt.data.inside_rule = data.inside_rule;
      rebuilt.data.tags = data.tags;
      rebuilt.tags_ = tags_;
      rebuilt.published = published;
      rebuilt.published_solid = published_solid;
      rebuilt.input = input;
      rebuilt.input_memory_ = input_memory_;
      using Triangles =
          Kokkos::View<int const* [3], Kokkos::LayoutRight, MemorySpace, Kokkos::MemoryUnmanaged>;
      Triangles const triangles(&input.triangles.data()->x, input.triangles.size());
      rebuilt.build_in_input_memory(exec, vertices, check_connectivity(exec, triangles, count));
      *this = std::move(rebuilt);
    } catch (...) {
      if (is_saved) copy_welded_vertices(exec, saved, input);
      mesh_.refit(exec, data.to_bvh);  // `has_same_topology` may have overwritten the float data.
      exec.fence("geokos::Surface::update");
      throw;
    }
  }

  /// The steps that a rebuild repeats. It publishes the result last, and fences `exec`.
  template <ExecutionSpace Exec, PointArray Points, class Triangles>
  void build_in_input_memory(Exec const& exec, Points const& vertices, Triangles const& triangles) {
    copy_valid_vertices(exec, vertices, input.vertices.data());
    if (int const count = input.triangles.extent_int(0); count > 0) {
      data.input_triangles = input.triangles.data();
      data.triangle_count = count;
      auto scratch = mesh_.reserve(exec, input.vertices.data(), count);
      weld_vertices(exec, scratch.arena);
      build_bvhs(exec, scratch, copy_welded(exec, triangles, input, scratch.triangles), triangles.label());
    }
    publish_data(exec);
    exec.fence("geokos::Surface::build");
  }

  template <ExecutionSpace Exec>
  void weld_vertices(Exec const& exec, Arena<MemorySpace>& scratch) {
    auto const scope = scratch.open_scope();
    auto const slots =
        scratch.template allocate_array<int>(exec, get_weld_table_size<Exec>(input.vertices.extent_int(0)));
    find_representatives(exec, input.vertices, slots, input.representatives);
  }

  template <ExecutionSpace Exec, class = PrecompiledTag>
  void refit(Exec const& exec, PointSummary const& summary);

  template <ExecutionSpace Exec, class = PrecompiledTag>
  void build_bvhs(Exec const& exec, BuildScratch<MemorySpace>& scratch, PointSummary const& summary,
                  std::string const& label);

  template <ExecutionSpace Exec>
  void orient_triangles(Exec const& exec, BuildScratch<MemorySpace>& scratch, BvhTransform const& to_bvh,
                        std::string const& label) {
    auto const repair = repair_orientation(copy_to_host(exec, input.vertices),
                                           copy_to_host(exec, scratch.triangles), to_bvh.inverse_unit);
    repaired_.build(exec, repair);
    if (!repair.conflict) return mesh_.flip_triangles(exec, scratch.arena, repair.flipped);
    data.is_orientable = false;
    orientation_error = format_orientation_error(format_label("triangles", label), *repair.conflict);
  }

  template <ExecutionSpace Exec>
  void store_boundary(Exec const& exec, Loops const& loops) {
    auto const edges = copy_to_arena(exec, loops.edges, boundary_memory_);
    data.boundary = edges.data();
    data.boundary_size = edges.extent_int(0);
  }

  Arena<MemorySpace> input_memory_{"geokos::Surface::vertices"},
      boundary_memory_{"geokos::Surface::boundary"};
  Arena<MemorySpace> embedding_scratch_{
      "geokos::Surface::embedding"};  ///< kept, so that an update allocates nothing
  TriangleBvhStorage<Obb, MemorySpace> mesh_;
  TriangleBvhStorage<DipoleObb, MemorySpace> caps_;
  RepairedComponents<MemorySpace> repaired_;
  TriangleTagStorage<MemorySpace> tags_;
};

template <class MemorySpace>
template <ExecutionSpace Exec, PointArray Points, Elements Triangles, class>
void SurfaceStorage<MemorySpace>::build(Exec const& exec, Points const& vertices, Triangles const& unchecked,
                                        SurfaceOptions const& options) {
  data.inside_rule = options.inside;
  int const vertex_count = check_limit("Surface", "vertices", count_points("vertices", vertices), INT32_MAX);
  auto const triangles = check_connectivity(exec, unchecked, vertex_count);
  if (triangles.size() != 0 && triangles.corners() != 3) {
    throw_error(Errc::wrong_extent, format_label("triangles", triangles.label()), ": extent 1 is ",
                triangles.corners(), ", but must be 3");
  }
  int const count = check_limit("Surface", "triangles", triangles.size(), NodeRef::max_items);
  ArrayView<SurfaceData> copy;
  std::tie(input.vertices, input.representatives, input.triangles, copy) =
      input_memory_.template allocate_arrays<Vec3d, int, TriangleIndices, SurfaceData>(
          exec, vertex_count, vertex_count, count, 2);
  published = {copy.data()};
  published_solid = {copy.data() + 1};
  build_in_input_memory(exec, vertices, triangles);
}

template <class MemorySpace>
template <ExecutionSpace Exec, class>
void SurfaceStorage<MemorySpace>::refit(Exec const& exec, PointSummary const& summary) {
  data.box = summary.box;
  data.to_bvh = BvhTransform(summary.box, summary.mean);
  mesh_.refit(exec, data.to_bvh);
  caps_.refit(exec, data.to_bvh);
}

template <class MemorySpace>
template <ExecutionSpace Exec, class>
void SurfaceStorage<MemorySpace>::build_bvhs(Exec const& exec, BuildScratch<MemorySpace>& scratch,
                                             PointSummary const& summary, std::string const& label) {
  data.mesh = mesh_.build(exec, scratch, summary.box);
  data.closure = data.mesh;
  if (data.inside_rule == InsideRule::none) return refit(exec, summary);
  std::vector<Edge> boundary = find_boundary_edges(exec, scratch.arena);
  if (data.inside_rule == InsideRule::solid) {
    build_solid(exec, summary, boundary);
  } else {
    // Two neighbors of opposite orientation leave their shared edge twice.
    if (std::adjacent_find(boundary.begin(), boundary.end()) != boundary.end()) {
      orient_triangles(exec, scratch, BvhTransform(summary.box, summary.mean), label);
      boundary = data.is_orientable ? find_boundary_edges(exec, scratch.arena) : std::vector<Edge>{};
    }
    refit(exec, summary);
  }
  if (boundary.empty()) return;
  Loops const loops = find_loops(boundary);
  store_boundary(exec, loops);
  if (data.inside_rule == InsideRule::winding_number)
    data.caps = caps_.build(exec, input.vertices.data(), loops.caps, data.box, data.to_bvh);
}

}  // namespace geokos::impl
