#pragma once

#include <geokos/cells/detail/cone_weights.hpp>
#include <geokos/cells/detail/planar_coordinates.hpp>
#include <geokos/math/orientation.hpp>

namespace geokos::impl {

/// Polygons of either orientation at z = 0. `records` has a node and a neighbor for each corner, and
/// `polygon_offsets` the first corner of each cell. Edge k joins corners k and k + 1.
struct PolygonTopology : CellArrays {
  static constexpr int dimension = 2;
  static constexpr bool has_bilinear_faces = false;
  static constexpr bool has_reference_cells = false;
  static constexpr int prefetch_stage_count = 3;

  KOKKOS_FORCEINLINE_FUNCTION explicit PolygonTopology(CellArrays const& arrays) : CellArrays(arrays) {}

  KOKKOS_FORCEINLINE_FUNCTION int* get_record(int cell) const {
    return records + 2 * std::int64_t{polygon_offsets[cell]};
  }
  KOKKOS_FORCEINLINE_FUNCTION int get_face_count(int cell) const {
    return polygon_offsets[cell + 1] - polygon_offsets[cell];
  }
  KOKKOS_FORCEINLINE_FUNCTION int& get_node(int cell, int corner) const {
    return get_record(cell)[2 * std::int64_t{corner}];
  }
  KOKKOS_FORCEINLINE_FUNCTION int& get_neighbor(int cell, int face) const {
    return get_record(cell)[2 * std::int64_t{face} + 1];
  }
  KOKKOS_FORCEINLINE_FUNCTION SmallFace<2> get_face(int cell, int face) const {
    return {{get_node(cell, face), get_node(cell, face + 1 < get_face_count(cell) ? face + 1 : 0)}};
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_node(int cell, Visit const& visit) const {
    int const size = get_face_count(cell);
    for (int corner = 0; corner < size; ++corner) visit(get_node(cell, corner));
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_cell(int cell, int stage) const {
    if (stage == 0) return prefetch(polygon_offsets + cell);
    if (stage == 1) return prefetch(get_record(cell));
    for_each_node(cell, [&](int node) GEOKOS_INLINE_LAMBDA { prefetch(nodes + node); });
  }

  KOKKOS_INLINE_FUNCTION Box<double> get_box(int cell) const {
    Box<double> box;
    for_each_node(cell, [&](int node) { box.include(get_position(node)); });
    return box;
  }

  /// The mean of the nodes.
  KOKKOS_INLINE_FUNCTION Vec3d get_centroid(int cell) const {
    double const weight = 1.0 / get_face_count(cell);
    Vec3d sum{};
    for_each_node(cell, [&](int node) { sum += get_position(node) * weight; });
    return sum;
  }

  /// By the exact winding number. With no face masked, `undecided` means that p is on an edge.
  GEOKOS_OUT_OF_LINE_FUNCTION PointInCellResult probe(int cell, Vec3d p, unsigned boundary_face_mask = 0,
                                                      FaceTest = FaceTest::exit_early) const {
    int const size = get_face_count(cell);
    int winding = 0;
    double twice_area = 0;
    FaceDepth rightmost{0, 0};
    FaceDepth leftmost{0, 0};
    Vec3d a = get_position(get_node(cell, 0));
    double const factor = get_scale(a - p).factor;
    for (int face = 0; face < size; ++face) {
      Vec3d const b = get_position(get_node(cell, face + 1 < size ? face + 1 : 0));
      if (min(a.y, b.y) <= p.y && p.y <= max(a.y, b.y) && p.x <= max(a.x, b.x)) {
        int const side = orient2d(drop_axis(a, 2), drop_axis(b, 2), drop_axis(p, 2));
        if (side == 0 && min(a.x, b.x) <= p.x) return {PointInCellResult::undecided};
        winding += int{a.y <= p.y && p.y < b.y && side > 0} - int{b.y <= p.y && p.y < a.y && side < 0};
      }
      double const depth = cross_xy((a - p) * factor, (b - p) * factor);
      twice_area += depth;
      bool const is_masked = (boundary_face_mask & get_face_bit(face)) != 0;
      if (!is_masked && depth < rightmost.depth) rightmost = {face, depth};
      if (!is_masked && depth > leftmost.depth) leftmost = {face, depth};
      a = b;
    }
    if (winding != 0) return {PointInCellResult::inside, get_coordinates(cell, p)};
    FaceDepth const exit = twice_area < 0 ? leftmost : rightmost;
    return {boundary_face_mask != 0 && exit.depth == 0 ? PointInCellResult::undecided : exit.face};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool contains(int, Vec3d, PointInCellResult const& probed) const {
    return probed.face < 0;
  }
  KOKKOS_INLINE_FUNCTION bool contains(int cell, Vec3d p) const { return probe(cell, p).face < 0; }

  KOKKOS_INLINE_FUNCTION Vec3d get_coordinates(int cell, Vec3d p) const {
    int const size = get_face_count(cell);
    p.z = 0;
    if (size > 4) return clamp_to_reference_cell(CellKind::hexahedron, to_box_coordinates(get_box(cell), p));
    auto const get_corner = [&](int corner) { return get_position(get_node(cell, corner)); };
    return find_planar_coordinates(p, get_corner(0), get_corner(1), get_corner(2), get_corner(size - 1),
                                   size == 3);
  }

  template <Real T>
  KOKKOS_FORCEINLINE_FUNCTION NodeWeights<T> get_weights(Location<T> const& at) const {
    if (!is_valid(at.cell)) return {};
    Vec3d const coordinates{widen(at.coordinates.x), widen(at.coordinates.y), 0};
    return round_weights<T>(compute_weights(*this, at.cell, coordinates));
  }

 private:
  GEOKOS_OUT_OF_LINE_FUNCTION static NodeWeights<double> compute_weights(CellArrays arrays, int cell,
                                                                         Vec3d at) {
    PolygonTopology const cells(arrays);
    int const size = cells.get_face_count(cell);
    NodeWeights<double> result;
    result.count = size <= 8 ? size : 6;
    for (int k = 0; k < result.count; ++k)
      result.nodes[k] = cells.get_node(cell, static_cast<int>(std::int64_t{k} * size / result.count));
    if (size <= 4) {
      auto const triangle = shape_functions<CellKind::tetrahedron>(at);
      auto const quadrilateral = shape_functions<CellKind::pyramid>(at);
      for (int k = 0; k < size; ++k) result.weights[k] = size == 3 ? triangle[k] : quadrilateral[k];
      return result;
    }
    Box<double> const box = cells.get_box(cell);
    // A third corner above the apex makes each cone a tetrahedron, and gets a weight of 0.
    auto const for_each_base = [&](Vec3d apex, auto const& visit) {
      for (int face = 0; face < size; ++face) {
        SmallFace<2> const edge = cells.get_face(cell, face);
        visit(SmallFace<3>{{edge[0], edge[1], edge[1]}}, to_box_coordinates(box, cells.get_position(edge[0])),
              to_box_coordinates(box, cells.get_position(edge[1])), apex + Vec3d::unit_z());
      }
    };
    get_cone_weights(cells, box, at, for_each_base, result);
    return result;
  }
};

}  // namespace geokos::impl
