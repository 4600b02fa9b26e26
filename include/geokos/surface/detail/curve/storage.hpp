#pragma once

#include <geokos/core/detail/published.hpp>
#include <geokos/core/detail/validate_vertices.hpp>
#include <geokos/core/planar_points.hpp>
#include <geokos/surface/detail/curve/region.hpp>
#include <geokos/topology/connectivity.hpp>

namespace geokos::impl::planar {

/// Owns an `EdgeBvh`.
template <class MemorySpace>
class EdgeBvhStorage {
 public:
  /// `curve` gives the box and the BVH space. It fences `exec`.
  template <ExecutionSpace Exec>
  EdgeBvh build(Exec const& exec, EdgeList const& list, CurveData const& curve) {
    int const count = check_limit("Curve", "edges", std::ssize(list.ends), NodeRef::max_items);
    if (count == 0) return {};
    std::vector<TriangleIndices> triangles(list.ends.size());
    for (int i = 0; i < count; ++i) triangles[i] = {2 * i, 2 * i + 1, 2 * i + 1};
    auto const [vertices, edges] =
        memory_.template allocate_arrays<Vec3d, CurveEdge>(exec, 2 * count, std::ssize(list.edges));
    copy_bytes<MemorySpace, Kokkos::HostSpace>(exec, vertices.data(), list.ends.data(),
                                               list.ends.size() * sizeof(Line));
    copy_from_host(exec, list.edges, edges.data());
    return {bvh_.build(exec, vertices.data(), triangles, curve.box, curve.to_bvh), edges.data(), count};
  }

  /// Shares the tree of `other`, whose edges have the same ends.
  template <ExecutionSpace Exec>
  EdgeBvh share(Exec const& exec, EdgeList const& list, EdgeBvh const& other) {
    auto const edges = memory_.template allocate_array<CurveEdge>(exec, std::ssize(list.edges));
    copy_from_host(exec, list.edges, edges.data());
    return {other.mesh, edges.data(), other.count};
  }

  std::size_t bytes() const { return memory_.bytes() + bvh_.bytes(); }

 private:
  Arena<MemorySpace> memory_{"geokos::Curve::edges"};
  TriangleBvhStorage<Obb, MemorySpace> bvh_;
};

template <PlanarPointArray Points>
struct CopyPlanarVertex {
  Points vertices;
  Vec3d* copy;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Index i) const {
    return copy[i] = lift(load_planar(vertices, i));
  }
};

/// Throws if a vertex is not finite.
template <ExecutionSpace Exec, PlanarPointArray Points>
std::vector<Vec3d> copy_vertices_to_host(Exec const& exec, Points const& vertices) {
  int const count = check_limit("Curve", "vertices", count_planar("vertices", vertices), INT32_MAX);
  auto scratch = make_scratch_arena<Exec>();
  auto const copy = scratch.template allocate_array<Vec3d>(exec, count);
  validate_vertices(exec, format_label("vertices", vertices.label()), count,
                    CopyPlanarVertex<Points>{vertices, copy.data()});
  return copy_to_host(exec, copy);
}

/// `segments` is a `Connectivity`.
template <ExecutionSpace Exec, class Segments>
GEOKOS_LAUNCHER std::vector<Edge> copy_segments_to_host(Exec const& exec, Segments const& segments) {
  if (segments.size() != 0 && segments.corners() != 2) {
    throw_error(Errc::wrong_extent, format_label("segments", segments.label()), ": extent 1 is ",
                segments.corners(), ", but must be 2");
  }
  int const count = check_limit("Curve", "segments", segments.size(), NodeRef::max_items);
  auto scratch = make_scratch_arena<Exec>();
  auto const copy = scratch.template allocate_array<Edge>(exec, count);
  Kokkos::parallel_for(
      "geokos::Curve::copy_segments", make_range(exec, count), KOKKOS_LAMBDA(int i) {
        copy(i) = {static_cast<int>(segments(i, 0)), static_cast<int>(segments(i, 1))};
      });
  return copy_to_host(exec, copy);
}

/// The part of a curve that depends on the positions of its vertices.
template <class MemorySpace>
class CurveGeometry {
 public:
  /// Fences `exec`. `tolerance` is the `contact_tolerance` of the input.
  template <ExecutionSpace Exec>
  CurveData build(Exec const& exec, std::vector<Vec3d> const& vertices, std::vector<Edge> const& segments,
                  InsideRule rule, double tolerance) {
    CurveData data;
    data.inside_rule = rule;
    if (segments.empty()) return data;
    EdgeList input;
    Vec3d mean{};
    for (Edge const segment : segments) {
      input.ends.push_back({vertices[segment.from], vertices[segment.to]});
      input.edges.push_back({input.ends.back(), static_cast<int>(input.edges.size()), 1});
      data.box.include(input.ends.back().get_box());
      mean += vertices[segment.from] / static_cast<double>(segments.size());
    }
    data.to_bvh = BvhTransform(data.box, mean);
    if (rule == InsideRule::none) {
      data.segments = segments_.build(exec, input, data);
      return data;
    }

    WeldedLines welded = weld_lines(input.ends);
    OrientedSegments const oriented = orient_segments(segments, vertices.size(), welded);
    for (CurveEdge& edge : input.edges) edge.weight = oriented.directions[edge.segment];
    data.boundary = data.segments = segments_.build(exec, input, data);
    store_ends(exec, find_ends(welded, oriented.directions), data);
    if (rule == InsideRule::solid) build_region(exec, input, std::move(welded), oriented, tolerance, data);
    return data;
  }

  std::size_t bytes() const { return segments_.bytes() + boundary_.bytes() + caps_.bytes() + ends_.bytes(); }

 private:
  template <ExecutionSpace Exec>
  void store_ends(Exec const& exec, std::vector<CurveEnd> const& ends, CurveData& data) {
    auto const copy = ends_.template allocate_array<CurveEnd>(exec, std::ssize(ends));
    copy_from_host(exec, ends, copy.data());
    data.ends = copy.data();
    data.end_count = copy.extent_int(0);
  }

  template <ExecutionSpace Exec>
  void build_region(Exec const& exec, EdgeList const& input, WeldedLines welded,
                    OrientedSegments const& oriented, double tolerance, CurveData& data) {
    auto const copy_index = [&](TriangleBvh<Obb> const& mesh, std::size_t count) {
      return LineIndex{copy_to_host(exec, mesh.aabbs.nodes, mesh.node_count),
                       copy_to_host(exec, mesh.triangles, count), data.to_bvh};
    };
    MakeLineIndex const make_index = [&](std::vector<Line> const& lines) {
      EdgeBvhStorage<MemorySpace> storage;
      return copy_index(storage.build(exec, {lines, {}}, data).mesh, lines.size());
    };
    LineIndex index = copy_index(data.segments.mesh, input.ends.size());
    Contacts const contacts = find_contacts(welded, index, tolerance);
    CurveParts const parts =
        find_parts(std::move(welded), oriented, contacts, data.box, tolerance, make_index);
    if (parts.lines.empty()) return;
    if (parts.lines != input.ends) index = make_index(parts.lines);
    RegionBoundary const boundary = find_region_boundary(parts, index);
    data.boundary = boundary.walls.ends == input.ends ? boundary_.share(exec, boundary.walls, data.segments)
                                                      : boundary_.build(exec, boundary.walls, data);
    data.caps = caps_.build(exec, boundary.caps, data);
  }

  EdgeBvhStorage<MemorySpace> segments_, boundary_, caps_;
  Arena<MemorySpace> ends_{"geokos::Curve::ends"};
};

/// Builds, updates and owns a `CurveData`.
template <class MemorySpace>
class CurveStorage {
 public:
  CurveData data;
  Published<CurveData> published;
  std::vector<Edge> segments;
  int vertex_count = 0;

  template <ExecutionSpace Exec, PlanarPointArray Points, Elements Segments>
  void build(Exec const& exec, Points const& vertices, Segments const& unchecked, InsideRule rule,
             double tolerance) {
    if (rule == InsideRule::side)
      throw_error(Errc::invalid_argument,
                  "Curve: options.inside is side; expected solid, winding_number or none");
    vertex_count = check_limit("Curve", "vertices", count_planar("vertices", vertices), INT32_MAX);
    segments = copy_segments_to_host(exec, check_connectivity(exec, unchecked, vertex_count));
    data.inside_rule = rule;
    update(exec, vertices, tolerance);
  }

  /// Rebuilds. If it throws, nothing changes.
  template <ExecutionSpace Exec, PlanarPointArray Points>
  void update(Exec const& exec, Points const& vertices, double tolerance) {
    require_row_count("vertices", vertices, vertex_count, "the curve");
    CurveGeometry<MemorySpace> geometry;
    CurveData rebuilt =
        geometry.build(exec, copy_vertices_to_host(exec, vertices), segments, data.inside_rule, tolerance);
    rebuilt.tags = data.tags;
    set_data(exec, rebuilt);
    geometry_ = std::move(geometry);
  }

  template <ExecutionSpace Exec, IndexList Tags>
  void tag_segments(Exec const& exec, Tags const& tags) {
    CurveData tagged = data;
    tagged.tags =
        tags_.assign(exec, static_cast<int>(segments.size()), tags, CurrentFaces{data.tags}, "segment");
    set_data(exec, tagged);
  }

  std::size_t bytes() const { return memory_.bytes() + geometry_.bytes() + tags_.bytes(); }

 private:
  template <ExecutionSpace Exec>
  void set_data(Exec const& exec, CurveData const& new_data) {
    if (published.copy == nullptr) published = {memory_.template allocate_array<CurveData>(exec, 1).data()};
    data = new_data;
    publish(exec, data, published);
    exec.fence("geokos::Curve::build");
  }

  Arena<MemorySpace> memory_{"geokos::Curve::data"};
  CurveGeometry<MemorySpace> geometry_;
  TriangleTagStorage<MemorySpace> tags_;
};

}  // namespace geokos::impl::planar
