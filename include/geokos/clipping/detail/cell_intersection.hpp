#pragma once

#include <geokos/clipping/detail/cell_pieces.hpp>
#include <geokos/shapes/intersect_tetrahedra.hpp>

// The intersection of two cells of any shape.

namespace geokos::impl {

/// The cells of a mesh, and the `CellBody` of each.
struct MeasuredCells {
  CellRecords records;
  CellBody const* bodies;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_anchor(int cell) const {
    return dispatch_topology(
        records, [&](auto const& cells) GEOKOS_INLINE_LAMBDA { return impl::get_anchor(cells, cell); });
  }
};

/// A sum of signed pieces, and the scale of its rounding error.
struct SignedMoments : VolumeMoments<double> {
  double unsigned_volume = 0;
};

template <int Dimension>
class CellIntersection {
 public:
  /// The moments about the anchor of the first cell. Neither cell is flat.
  GEOKOS_OUT_OF_LINE_FUNCTION static VolumeMoments<double> integrate(MeasuredCells const& first_mesh,
                                                                     int first_cell,
                                                                     MeasuredCells const& second_mesh,
                                                                     int second_cell) {
    Operand const first{first_mesh, first_cell, first_mesh.bodies[first_cell],
                        first_mesh.records.get_box(first_cell)};
    Operand const second{second_mesh, second_cell, second_mesh.bodies[second_cell],
                         second_mesh.records.get_box(second_cell)};
    // Rounding errors are then relative to the smaller cell.
    bool const is_first_smaller = first.body.volume <= second.body.volume;
    Operand const& smaller = is_first_smaller ? first : second;
    Vec3d const origin = smaller.mesh.get_anchor(smaller.cell);
    bool const clips_first = first.get_clipper_rank() == second.get_clipper_rank()
                                 ? is_first_smaller
                                 : first.get_clipper_rank() < second.get_clipper_rank();
    SignedMoments const sums =
        CellIntersection(clips_first ? first : second, clips_first ? second : first, origin).sum_pieces();
    if (abs(sums.volume) <=
        min_overlap_fraction * smaller.body.volume + 32 * roundoff<double> * sums.unsigned_volume)
      return {};
    return {sums.volume, sums.moment + sums.volume * (origin - first_mesh.get_anchor(first_cell))};
  }

 private:
  struct Operand {
    MeasuredCells const& mesh;
    int cell;
    CellBody body;
    Box<double> box;

    /// A convex cell clips in one piece, and a tetrahedron is clipped in one piece too.
    KOKKOS_FORCEINLINE_FUNCTION int get_clipper_rank() const {
      return body.shape == CellShape::convex ? 2 : int{body.shape == CellShape::tetrahedron};
    }
  };

  KOKKOS_INLINE_FUNCTION CellIntersection(Operand const& subject, Operand const& clipper, Vec3d origin)
      : subject_(subject),
        clipper_(clipper),
        origin_(origin),
        extent_(component_max(get_extent_about(origin, subject.box), get_extent_about(origin, clipper.box))) {
  }

  /// A convex clipper is applied whole, unless a polytope then exceeds its capacity. Two simplices never do.
  KOKKOS_INLINE_FUNCTION SignedMoments sum_pieces() const {
    if (clipper_.body.shape == CellShape::convex) {
      RoundedHalfSpace half_spaces[2 * max_convex_face_count];
      int const count = list_half_spaces(clipper_, half_spaces);
      SignedMoments const sums =
          subject_.body.shape == CellShape::convex
              ? clip_common_box(half_spaces, count + list_half_spaces(subject_, half_spaces + count))
              : clip_subject(half_spaces, count);
      if (is_finite(sums.volume)) return sums;
    }
    SignedMoments sums;
    visit_pieces(clipper_, [&](auto const& pieces) {
      pieces.for_each_simplex([&](Simplex<Dimension> const& simplex) {
        int const orientation = simplex.get_orientation();
        if (orientation == 0) return;
        auto const half_spaces = simplex.get_half_spaces(orientation, extent_);
        SignedMoments const part = clip_subject(half_spaces.data(), Dimension + 1);
        sums.add(part, orientation * clipper_.body.orientation);
        sums.unsigned_volume += part.unsigned_volume;
      });
    });
    return sums;
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void visit_pieces(Operand const& operand, Visit const& visit) const {
    dispatch_topology(operand.mesh.records, [&]<class Topology>(Topology const& cells) {
      if constexpr (Topology::dimension == Dimension)
        visit(CellPieces<Topology>{cells, operand.cell, origin_});
    });
  }

  /// Returns their number.
  GEOKOS_OUT_OF_LINE_FUNCTION int list_half_spaces(Operand const& convex,
                                                   RoundedHalfSpace* half_spaces) const {
    int const count = convex.mesh.records.get_face_count(convex.cell);
    visit_pieces(convex, [&](auto const& pieces) {
      for (int face = 0; face < count; ++face)
        half_spaces[face] = pieces.get_half_space(face, convex.body.orientation, extent_);
    });
    return count;
  }

  KOKKOS_INLINE_FUNCTION SignedMoments clip_common_box(RoundedHalfSpace const* half_spaces, int count) const {
    Box<double> const box{component_max(subject_.box.low, clipper_.box.low) - origin_,
                          component_min(subject_.box.high, clipper_.box.high) - origin_};
    if (box.is_empty()) return {};
    Polytope<Dimension> polytope;
    set_polytope(polytope, box);
    return {clip_and_integrate(polytope, half_spaces, count)};
  }

  GEOKOS_OUT_OF_LINE_FUNCTION SignedMoments clip_subject(RoundedHalfSpace const* half_spaces,
                                                         int count) const {
    SignedMoments sums;
    visit_pieces(subject_, [&](auto const& pieces) {
      if (!pieces.is_tetrahedron() && pieces.is_outside(half_spaces, count)) return;
      pieces.for_each_simplex([&](Simplex<Dimension> const& simplex) {
        VolumeMoments<double> const part = integrate_clipped_simplex(simplex, half_spaces, count);
        sums.add(part, subject_.body.orientation);
        sums.unsigned_volume += abs(part.volume);
      });
    });
    return sums;
  }

  Operand const& subject_;
  Operand const& clipper_;
  Vec3d origin_;
  Vec3d extent_;
};

}  // namespace geokos::impl
