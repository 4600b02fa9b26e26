#pragma once

#include <geokos/core/detail/arena.hpp>
#include <geokos/shapes/detail/piece_shape.hpp>
#include <geokos/topology/detail/half_faces.hpp>

// A non-conforming interface is an unmatched coarse face, and two or more unmatched fine faces that tile it
// and use all of its nodes. Coincident faces with separate nodes are a baffle.

namespace geokos::impl {

/// A face that only one cell has. Its `size` is 2 for an edge of a planar mesh, and 0 if it is to be ignored.
struct UnmatchedFace : HalfFace {
  int cell;
  int face;
  int coarse_face;  ///< the index of the coarse face of its interface, which may be its own; or -1

  KOKKOS_FORCEINLINE_FUNCTION bool has_node(int node) const {
    for (int k = 0; k < size; ++k) {
      if (nodes[k] == node) return true;
    }
    return false;
  }
};

/// Finds the fine faces of each coarse face. `positions(node)` is a `Vec3d`.
template <class Positions>
struct FineFaceSearch {
  static constexpr int max_fine_face_count = 256;

  ArrayView<UnmatchedFace> faces;
  ArrayView<int> first_corner;  ///< for each node, the head of a list of the corners 4 face + k at it
  ArrayView<int> next_corner;
  ArrayView<int> valences;
  Positions positions;
  double unit_roundoff;

  KOKKOS_INLINE_FUNCTION PieceShape get_shape(UnmatchedFace const& face) const {
    return make_piece_shape(face.size, [&](int k) { return positions(face.nodes[k]); });
  }

  /// Adds 1 to `interface_count` if face `index` is a coarse face.
  KOKKOS_FUNCTION void operator()(int index, int& interface_count) const {
    UnmatchedFace const& coarse = faces(index);
    if (coarse.size == 0) return;
    PieceShape const shape = get_shape(coarse);
    Box<double> box;
    int seed = coarse.nodes[0];
    for (int k = 0; k < coarse.size; ++k) {
      box.include(positions(coarse.nodes[k]));
      if (valences(coarse.nodes[k]) < valences(seed)) seed = coarse.nodes[k];
    }
    Scale<double> const scale = get_scale(box.extent());
    Vec3d const area = shape.get_area(scale.factor);
    double const length = max_norm(box.extent());
    double const width =
        coarse.size == 2 ? length : max_norm(area) / (length * scale.factor) * scale.inverse_factor;
    if (!(width > 0)) return;
    // A hanging node is on the coarse face only to the precision with which it was stored.
    double const tolerance = min(0x1p-10 * width + 4 * unit_roundoff * max_norm(shape.a), width / 16);
    box = {box.low - tolerance, box.high + tolerance};
    auto const is_fine_face = [&](UnmatchedFace const& fine) {
      for (int k = 0; k < fine.size; ++k) {
        if (!box.contains(positions(fine.nodes[k]))) return false;
      }
      for (int k = 0; k < fine.size; ++k) {
        Vec3d const p = positions(fine.nodes[k]);
        if (!coarse.has_node(fine.nodes[k]) && max_norm(shape.project(p).point - p) > tolerance) return false;
      }
      return true;
    };

    int fine_faces[max_fine_face_count];
    int count = 0;
    double covered_fraction = 0;
    auto const add_faces_at = [&](int node) {
      for (int corner = first_corner(node); corner >= 0; corner = next_corner(corner)) {
        UnmatchedFace const& fine = faces(corner / 4);
        bool is_new = fine.cell != coarse.cell && count < max_fine_face_count;
        for (int i = 0; i < count && is_new; ++i) is_new = fine_faces[i] != corner / 4;
        if (!is_new || !is_fine_face(fine)) continue;
        double const fraction = abs(dot(get_shape(fine).get_area(scale.factor), area)) / squared_norm(area);
        if (fraction < 0x1p-20) continue;
        covered_fraction += fraction;
        fine_faces[count++] = corner / 4;
      }
    };
    unsigned shared_corner_mask = 0;
    for (int i = -1; i < count; ++i) {
      for (int k = 0; k < (i < 0 ? 1 : faces(fine_faces[i]).size); ++k)
        add_faces_at(i < 0 ? seed : faces(fine_faces[i]).nodes[k]);
      for (int k = 0; k < coarse.size && i >= 0; ++k)
        shared_corner_mask |= unsigned{faces(fine_faces[i]).has_node(coarse.nodes[k])} << k;
    }
    // One missing face of equal ones leaves a larger part uncovered.
    double const area_tolerance = 0.5 / max(count, 8);
    if (count < 2 || shared_corner_mask != (1U << coarse.size) - 1 ||
        abs(covered_fraction - 1) > area_tolerance)
      return;
    Kokkos::atomic_max(&faces(index).coarse_face, index);
    for (int i = 0; i < count; ++i) Kokkos::atomic_max(&faces(fine_faces[i]).coarse_face, index);
    ++interface_count;
  }
};

/// Sets `coarse_face` of each face, and returns the number of interfaces. It fences `exec`.
template <ExecutionSpace Exec, class Positions>
GEOKOS_LAUNCHER int find_hanging_faces(Exec const& exec, ArrayView<UnmatchedFace> faces,
                                       Positions const& positions, Index node_count, double unit_roundoff) {
  int const count = check_limit("mesh", "boundary faces", static_cast<Index>(faces.size()), INT32_MAX / 4);
  auto scratch = make_scratch_arena<Exec>();
  ArrayView<int> first_corner;
  ArrayView<int> next_corner;
  ArrayView<int> valences;
  std::tie(first_corner, next_corner, valences) =
      scratch.template allocate_arrays<int, int, int>(exec, node_count, 4 * count, node_count);
  Kokkos::parallel_for(
      "geokos::hanging_faces::clear", make_range(exec, node_count), KOKKOS_LAMBDA(Index node) {
        first_corner(node) = -1;
        valences(node) = 0;
      });
  Kokkos::parallel_for(
      "geokos::hanging_faces::list", make_range(exec, count), KOKKOS_LAMBDA(int i) {
        faces(i).coarse_face = -1;
        for (int k = 0; k < faces(i).size; ++k) {
          next_corner(4 * i + k) = Kokkos::atomic_exchange(&first_corner(faces(i).nodes[k]), 4 * i + k);
          Kokkos::atomic_add(&valences(faces(i).nodes[k]), 1);
        }
      });
  int interface_count = 0;
  Kokkos::parallel_reduce(
      "geokos::hanging_faces::search", make_range(exec, count),
      FineFaceSearch<Positions>{faces, first_corner, next_corner, valences, positions, unit_roundoff},
      interface_count);
  return interface_count;
}

}  // namespace geokos::impl
