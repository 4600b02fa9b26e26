#pragma once

#include <geokos/cells/detail/cone_weights.hpp>
#include <geokos/shapes/detail/axis_crossing.hpp>
#include <geokos/shapes/incidence.hpp>

namespace geokos::impl {

/// A face of a polyhedron, and the triangulation that its two cells share.
struct PolyhedronFace {
  int const* nodes;
  int const* triangles;
  int node_count;
  bool is_reversed;

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return node_count; }
  KOKKOS_FORCEINLINE_FUNCTION int operator[](int corner) const {
    return nodes[is_reversed ? node_count - 1 - corner : corner];
  }

  KOKKOS_FORCEINLINE_FUNCTION int get_triangle_count() const { return node_count - 2; }

  /// It is oriented as the face is, and may be degenerate.
  KOKKOS_FORCEINLINE_FUNCTION SmallFace<3> get_triangle(int triangle) const {
    int const* const corners = triangles + 3 * std::int64_t{triangle};
    return {{corners[0], corners[is_reversed ? 2 : 1], corners[is_reversed ? 1 : 2]}};
  }
};

enum class Containment { outside, boundary, inside };

/// General polyhedra. A cell is the region that the triangles of its faces enclose. For each face of n nodes,
/// `records` has those nodes and then its n - 2 triangles.
struct PolyhedronTopology : CellArrays {
  static constexpr int dimension = 3;
  static constexpr bool has_bilinear_faces = false;
  static constexpr bool has_reference_cells = false;
  static constexpr int prefetch_stage_count = 2;

  KOKKOS_FORCEINLINE_FUNCTION explicit PolyhedronTopology(CellArrays const& arrays) : CellArrays(arrays) {}

  KOKKOS_FORCEINLINE_FUNCTION int get_face_count(int cell) const { return polyhedra[cell].face_count; }
  KOKKOS_FORCEINLINE_FUNCTION PolyhedronHalfFace& get_half_face(int cell, int face) const {
    return half_faces[polyhedra[cell].first_half_face + face];
  }
  KOKKOS_FORCEINLINE_FUNCTION int& get_neighbor(int cell, int face) const {
    return get_half_face(cell, face).neighbor;
  }
  KOKKOS_FORCEINLINE_FUNCTION PolyhedronFace get_face(int cell, int face) const {
    PolyhedronHalfFace const& half_face = get_half_face(cell, face);
    int const size = max(half_face.signed_size, -half_face.signed_size);
    return {records + half_face.first, records + half_face.first + size, size, half_face.signed_size < 0};
  }

  /// Calls `visit(node)` for each corner of each face.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_node(int cell, Visit const& visit) const {
    for (int face = 0; face < get_face_count(cell); ++face) {
      PolyhedronFace const polygon = get_face(cell, face);
      for (int corner = 0; corner < polygon.size(); ++corner) visit(polygon.nodes[corner]);
    }
  }

  /// Calls `visit(triangle)` for each triangle of each face.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_triangle(int cell, Visit const& visit) const {
    for (int face = 0; face < get_face_count(cell); ++face) {
      PolyhedronFace const polygon = get_face(cell, face);
      for (int k = 0; k < polygon.get_triangle_count(); ++k) visit(polygon.get_triangle(k));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION void prefetch_cell(int cell, int stage) const {
    if (stage == 0) return prefetch(polyhedra + cell);
    for (int face = 0; face < get_face_count(cell); face += 2) prefetch(&get_half_face(cell, face));
  }

  KOKKOS_FORCEINLINE_FUNCTION Box<double> get_box(int cell) const { return polyhedra[cell].box; }

  /// The mean of the corners of the faces.
  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_centroid(int cell) const { return polyhedra[cell].centroid; }

  /// By the exact winding number.
  GEOKOS_OUT_OF_LINE_FUNCTION Containment classify(int cell, Vec3d p) const {
    int winding = 0;
    bool is_on_boundary = false;
    for_each_triangle(cell, [&](SmallFace<3> const& triangle) {
      Vec3d const a = get_position(triangle[0]);
      Vec3d const b = get_position(triangle[1]);
      Vec3d const c = get_position(triangle[2]);
      Box<double> const box = make_bounding_box(a, b, c);
      double const gap = max(max(box.low.x - p.x, p.x - box.high.x), max(box.low.y - p.y, p.y - box.high.y));
      if (max(gap, p.z - box.high.z) > 0 || is_on_boundary) return;
      is_on_boundary = p.z >= box.low.z && is_on_triangle(p, a, b, c);
      if (!is_on_boundary) winding += get_z_crossing(p, a, b, c);
    });
    return is_on_boundary ? Containment::boundary : winding != 0 ? Containment::inside : Containment::outside;
  }

  /// The planes of the half-faces decide most points, and `classify` the others. With no face masked,
  /// `undecided` means that p is on a face.
  GEOKOS_OUT_OF_LINE_FUNCTION PointInCellResult probe(int cell, Vec3d p, unsigned boundary_face_mask = 0,
                                                      FaceTest = FaceTest::exit_early) const {
    constexpr double max_offset = 0x1p40;
    PolyhedronRecord const& record = polyhedra[cell];
    Vec3d const at = to_box_coordinates(record.box, p);
    Vec3f const x = vec3_cast<float>(
        closest_point_in_box(at, Box<double>{Vec3d::filled(-max_offset), Vec3d::filled(max_offset)}));
    float max_inner = -infinity<float>;
    float max_outer = -infinity<float>;
    float exit_height = -infinity<float>;
    int exit_face = 0;
    for (int face = 0; face < record.face_count; ++face) {
      PolyhedronHalfFace const& half_face = fetch(half_faces[record.first_half_face + face]);
      float const height = dot(half_face.normal, x);
      max_inner = max(max_inner, height - half_face.inner);
      max_outer = max(max_outer, height - half_face.outer);
      bool const is_masked = (boundary_face_mask & get_face_bit(face)) != 0;
      float const candidate = is_masked ? -infinity<float> : height - half_face.inner;
      exit_face = candidate > exit_height ? face : exit_face;
      exit_height = max(exit_height, candidate);
    }
    if (max_outer <= 0 && record.box.contains(p)) {
      Containment const containment =
          max_inner < 0 && record.has_kernel != 0 ? Containment::inside : classify(cell, p);
      if (containment == Containment::inside) return {PointInCellResult::inside, at};
      if (containment == Containment::boundary) return {PointInCellResult::undecided};
    }
    return {boundary_face_mask != 0 && exit_height < 0 ? PointInCellResult::undecided : exit_face};
  }

  KOKKOS_FORCEINLINE_FUNCTION bool contains(int, Vec3d, PointInCellResult const& probed) const {
    return probed.face < 0;
  }
  KOKKOS_INLINE_FUNCTION bool contains(int cell, Vec3d p) const { return probe(cell, p).face < 0; }

  KOKKOS_INLINE_FUNCTION Vec3d get_coordinates(int cell, Vec3d p) const {
    return clamp_to_reference_cell(CellKind::hexahedron, to_box_coordinates(get_box(cell), p));
  }

  template <Real T>
  KOKKOS_FORCEINLINE_FUNCTION NodeWeights<T> get_weights(Location<T> const& at) const {
    if (!is_valid(at.cell)) return {};
    return round_weights<T>(compute_weights(*this, at.cell, vec3_cast<double>(at.coordinates)));
  }

 private:
  GEOKOS_OUT_OF_LINE_FUNCTION static NodeWeights<double> compute_weights(CellArrays arrays, int cell,
                                                                         Vec3d at) {
    PolyhedronTopology const cells(arrays);
    PolyhedronRecord const& record = cells.polyhedra[cell];
    NodeWeights<double> result;
    result.count = record.anchor_count;
    for (int k = 0; k < result.count; ++k) result.nodes[k] = record.anchors[k];
    Vec3d const factor =
        Vec3d::filled(1) / component_max(record.box.extent(), Vec3d::filled(min_normal<double>));
    auto const get_corner = [&](int node) { return (cells.get_position(node) - record.box.low) * factor; };
    auto const for_each_base = [&](Vec3d, auto const& visit) {
      cells.for_each_triangle(cell, [&](SmallFace<3> const& base) {
        visit(base, get_corner(base[0]), get_corner(base[1]), get_corner(base[2]));
      });
    };
    get_cone_weights(cells, record.box, at, for_each_base, result);
    return result;
  }
};

}  // namespace geokos::impl
