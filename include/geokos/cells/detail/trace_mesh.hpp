#pragma once

#include <geokos/cells/detail/cell_search.hpp>
#include <geokos/shapes/detail/piece_shape.hpp>
#include <geokos/topology/detail/half_faces.hpp>

namespace geokos::impl {

/// An edge, a triangle or a patch of a face, by its `size` of 2, 3 or 4; or nothing, if that is 0. The two
/// cells of an edge or a patch list its nodes in the same order.
struct FacePiece : HalfFace {
  int neighbor;  ///< as from `get_neighbor`
};

/// Any `CellTopology` behind one type, with each face as a list of pieces. The rare paths of a trace use it,
/// so they are compiled once. A split quadrilateral consists of the two triangles that face it.
struct TraceMesh {
  CellData const& data;

  GEOKOS_OUT_OF_LINE_FUNCTION int get_face_count(int cell) const {
    return dispatch_topology(data.cells, [&](auto const& topology) { return topology.get_face_count(cell); });
  }

  GEOKOS_OUT_OF_LINE_FUNCTION int get_neighbor(int cell, int face) const {
    return dispatch_topology(data.cells,
                             [&](auto const& topology) { return topology.get_neighbor(cell, face); });
  }

  GEOKOS_OUT_OF_LINE_FUNCTION bool contains(int cell, Vec3d p) const {
    return dispatch_topology(data.cells, [&](auto const& topology) { return topology.contains(cell, p); });
  }

  GEOKOS_OUT_OF_LINE_FUNCTION Vec3d get_coordinates(int cell, Vec3d p) const {
    return dispatch_topology(data.cells,
                             [&](auto const& topology) { return topology.get_coordinates(cell, p); });
  }

  GEOKOS_OUT_OF_LINE_FUNCTION Box<double> get_box(int cell) const {
    return dispatch_topology(data.cells, [&](auto const& topology) { return topology.get_box(cell); });
  }

  GEOKOS_OUT_OF_LINE_FUNCTION Vec3d get_centroid(int cell) const {
    return dispatch_topology(data.cells, [&](auto const& topology) { return topology.get_centroid(cell); });
  }

  GEOKOS_OUT_OF_LINE_FUNCTION int locate_cell(Vec3d p, int hint) const {
    return locate_point(data, p, hint).cell;
  }

  KOKKOS_INLINE_FUNCTION bool has_bilinear_faces() const {
    return dispatch_topology(data.cells,
                             []<class Topology>(Topology const&) { return Topology::has_bilinear_faces; });
  }

  GEOKOS_OUT_OF_LINE_FUNCTION int get_piece_count(int cell, int face) const {
    if (FaceLinkRange const links = find_split_links(cell, face); links.is_split()) return links.count;
    return dispatch_topology(data.cells, [&]<class Topology>(Topology const& topology) {
      if constexpr (std::same_as<decltype(topology.get_face(cell, face)), PolyhedronFace>) {
        return topology.get_face(cell, face).get_triangle_count();
      } else {
        return 1;
      }
    });
  }

  GEOKOS_OUT_OF_LINE_FUNCTION FacePiece get_piece(int cell, int face, int piece) const {
    FaceLinkRange const links = find_split_links(cell, face);
    if (!links.is_split()) return get_unsplit_piece(cell, face, piece);
    FaceLink const link = links.first[piece];
    FacePiece triangle = links.count == 1 ? get_unsplit_piece(cell, face, 0)
                                          : get_unsplit_piece(link.other_cell, link.other_face, 0);
    triangle.neighbor = link.other_cell;
    return triangle;
  }

  KOKKOS_INLINE_FUNCTION PieceShape get_shape(HalfFace const& piece) const {
    return make_piece_shape(piece.size, [&](int k) { return data.cells.get_position(piece.nodes[k]); });
  }

  /// Calls `visit(face, piece_index, piece)` for each piece of a cell.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_piece(int cell, Visit const& visit) const {
    int const face_total = get_face_count(cell);
    for (int face = 0; face < face_total; ++face) {
      int const piece_count = get_piece_count(cell, face);
      for (int index = 0; index < piece_count; ++index) {
        FacePiece const piece = get_piece(cell, face, index);
        if (piece.size > 0) visit(face, index, piece);
      }
    }
  }

  /// The piece as the topology has it, without regard to `FaceLinks`.
  GEOKOS_OUT_OF_LINE_FUNCTION FacePiece get_unsplit_piece(int cell, int face, int piece) const {
    return dispatch_topology(data.cells, [&]<class Topology>(Topology const& topology) {
      auto const n = topology.get_face(cell, face);
      int const neighbor = topology.get_neighbor(cell, face);
      if constexpr (Topology::dimension == 2) {
        int const high = max(n[0], n[1]);
        return FacePiece{{{min(n[0], n[1]), high, high, high}, n[0] == n[1] ? 0 : 2}, neighbor};
      } else if constexpr (std::same_as<decltype(n), PolyhedronFace const>) {
        auto const triangle = n.get_triangle(piece);
        return FacePiece{{{triangle[0], triangle[1], triangle[2], triangle[2]}, 3}, neighbor};
      } else {
        return FacePiece{canonicalize_face(HalfFace::from_nodes(n[0], n[1], n[2], n[3])), neighbor};
      }
    });
  }

 private:
  KOKKOS_INLINE_FUNCTION FaceLinkRange find_split_links(int cell, int face) const {
    return data.links.has_split_faces && get_neighbor(cell, face) < 0 ? data.links.find_links(cell, face)
                                                                      : FaceLinkRange{};
  }

  /// A quadrilateral starts at its lowest node, and continues to the lower of that node's neighbors.
  KOKKOS_INLINE_FUNCTION static HalfFace canonicalize_face(HalfFace const& face) {
    if (face.size < 4) return face.size == 3 ? face : HalfFace{};
    int const* const n = face.nodes;
    int first = 0;
    for (int k = 1; k < 4; ++k) first = n[k] < n[first] ? k : first;
    int const next = n[(first + 1) % 4];
    int const last = n[(first + 3) % 4];
    return {{n[first], min(next, last), n[(first + 2) % 4], max(next, last)}, 4};
  }
};

}  // namespace geokos::impl
