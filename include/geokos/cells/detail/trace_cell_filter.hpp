#pragma once

#include <geokos/cells/detail/topologies.hpp>
#include <geokos/cells/detail/trace_filter.hpp>
#include <geokos/topology/detail/half_faces.hpp>

// The filter of one step of a trace. What it leaves undecided goes to `TraceState::step_exactly`.

namespace geokos::impl {

/// Whether a coordinate plane of `frame` certainly separates the line from all nodes of `face`.
template <class Topology, class Face>
KOKKOS_FORCEINLINE_FUNCTION bool is_face_culled(Topology const& topology, SegmentFrame const& frame,
                                                Face const& face) {
  Box<double> box;
  double radius = 0;
  for (int corner = 0; corner < face.size(); ++corner) {
    Vec3d const offset = topology.get_position(face[corner]) - frame.origin;
    radius = max(radius, max_norm(offset));
    box.include(frame.project(offset));
  }
  return max(max(box.low.x, -box.high.x), max(box.low.y, -box.high.y)) >
         (32 * radius) * (roundoff<double> / 2) + min_normal<double>;
}

/// The part of a segment that is below the `outer` planes of a polyhedron. Unless the planes classify the
/// start, it includes the line before the start, whose crossings then do. The padding of the planes covers
/// the rounding here.
class ClippedSegment {
 public:
  bool is_start_classified = false;  ///< whether the planes decide `contains_start`
  bool contains_start = false;

  KOKKOS_FORCEINLINE_FUNCTION ClippedSegment(PolyhedronTopology const& topology, int cell, Vec3d from,
                                             Vec3d to) {
    constexpr double max_offset = 0x1p20;
    PolyhedronRecord const& record = topology.polyhedra[cell];
    Vec3d const start = to_box_coordinates(record.box, from);
    Vec3d const step = to_box_coordinates(record.box, to) - start;
    if (!(max_norm(start) < max_offset && max_norm(step) < max_offset)) return;
    double max_inner = -infinity<double>;
    double max_outer = -infinity<double>;
    double first_t = -infinity<double>;
    double last_t = 1;
    int likely_neighbor = -1;
    for (int face = 0; face < record.face_count; ++face) {
      PolyhedronHalfFace const& half_face = topology.half_faces[record.first_half_face + face];
      double const height = dot(widen(half_face.normal), start);
      double const rate = dot(widen(half_face.normal), step);
      double const t = (widen(half_face.outer) - height) / rate;
      first_t = max(rate < 0 ? t : first_t, first_t);
      bool const is_earlier_exit = rate > 0 && t < last_t;
      last_t = is_earlier_exit ? t : last_t;
      likely_neighbor = is_earlier_exit ? half_face.neighbor : likely_neighbor;
      max_inner = max(max_inner, height - widen(half_face.inner));
      max_outer = max(max_outer, height - widen(half_face.outer));
    }
    if (likely_neighbor >= 0) {
      topology.prefetch_cell(likely_neighbor, 0);
      topology.prefetch_cell(likely_neighbor, 1);
    }
    contains_start = max_inner < 0 && record.has_kernel != 0;
    is_start_classified = contains_start || max_outer > 0;
    first_ = start + (is_start_classified ? max(first_t, 0.0) : first_t) * step;
    last_ = start + last_t * step;
    is_clipped_ = is_finite(first_ + last_) && max_norm(first_) < max_offset && max_norm(last_) < max_offset;
  }

  KOKKOS_FORCEINLINE_FUNCTION bool may_cross(PolyhedronHalfFace const& half_face) const {
    Vec3d const normal = widen(half_face.normal);
    return !is_clipped_ || max(dot(normal, first_), dot(normal, last_)) >= widen(half_face.inner);
  }

 private:
  bool is_clipped_ = false;
  Vec3d first_{};
  Vec3d last_{};
};

/// Decides the common case: the segment starts in `cell` (`previous_cell` < 0) or enters it once, and leaves
/// it at most once.
template <CellTopology Topology>
KOKKOS_FORCEINLINE_FUNCTION CellExit filter_cell(Topology const& topology, Vec3d from, Vec3d to, int cell,
                                                 int previous_cell, bool has_split_faces) {
  SegmentFrame const frame(from, to);
  CellExit exit{CellExit::none};
  bool is_decided = true;
  bool contains_start = false;
  int entry_count = 0;
  int exit_count = 0;
  auto const add = [&](int face, int piece, PieceCrossings const& crossings) GEOKOS_INLINE_LAMBDA {
    is_decided &= crossings.is_decided;
    contains_start ^= crossings.is_behind;
    if (crossings.count == 0) return;
    if (previous_cell >= 0 && topology.get_neighbor(cell, face) == previous_cell) {
      ++entry_count;
    } else {
      ++exit_count;
      exit = {face, piece, 0, crossings.t};
    }
  };
  auto const filter_face = [&](int face) GEOKOS_INLINE_LAMBDA {
    auto const nodes = topology.get_face(cell, face);
    auto const get = [&](int node) GEOKOS_INLINE_LAMBDA { return topology.get_position(node); };
    if constexpr (Topology::dimension == 2) {
      add(face, 0, filter_edge(frame, get(nodes[0]), get(nodes[1])));
    } else if constexpr (Topology::has_bilinear_faces) {
      HalfFace const n = HalfFace::from_nodes(nodes[0], nodes[1], nodes[2], nodes[3]);
      if (n.size == 4) {
        is_decided &= !has_split_faces || topology.get_neighbor(cell, face) >= 0;
        add(face, 0, filter_patch(frame, get(nodes[0]), get(nodes[1]), get(nodes[2]), get(nodes[3])));
      } else if (n.size == 3) {
        add(face, 0, filter_triangle(frame, get(n.nodes[0]), get(n.nodes[1]), get(n.nodes[2])));
      }
    } else if constexpr (std::same_as<Topology, TetrahedronTopology>) {
      add(face, 0, filter_triangle(frame, get(nodes[0]), get(nodes[1]), get(nodes[2])));
    } else if (nodes.size() <= 4 || !is_face_culled(topology, frame, nodes)) {
      for (int piece = 0; piece < nodes.get_triangle_count(); ++piece) {
        auto const n = nodes.get_triangle(piece);
        add(face, piece, filter_triangle(frame, get(n[0]), get(n[1]), get(n[2])));
      }
    }
  };
  if constexpr (std::same_as<Topology, TetrahedronTopology>) {
    GEOKOS_UNROLL_ALL
    for (int face = 0; face < 4; ++face) filter_face(face);
  } else if constexpr (std::same_as<Topology, PolyhedronTopology>) {
    ClippedSegment const clipped(topology, cell, from, to);
    for (int face = 0; face < topology.get_face_count(cell); ++face) {
      if (clipped.may_cross(topology.get_half_face(cell, face))) filter_face(face);
    }
    // A face that is skipped may be crossed before the start.
    if (clipped.is_start_classified) contains_start = clipped.contains_start;
  } else {
    int const face_total = topology.get_face_count(cell);
    for (int face = 0; face < face_total; ++face) filter_face(face);
  }
  bool const is_start = previous_cell < 0;
  return is_decided && contains_start == is_start && entry_count == int{!is_start} && exit_count <= 1
             ? exit
             : CellExit{};
}

}  // namespace geokos::impl
