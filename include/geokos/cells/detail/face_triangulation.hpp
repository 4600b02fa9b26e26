#pragma once

#include <Kokkos_Swap.hpp>

#include <geokos/cells/detail/topologies.hpp>

// Ear clipping in place, for warped and concave faces. It takes the best ear at each step, so that collinear
// nodes make no slivers. A face that overlaps itself still gets triangles with the face's own boundary.

namespace geokos::impl {

/// The nodes that are not yet clipped, as seen along `normal`.
struct EarRing {
  CellArrays const& cells;
  int* nodes;
  int count;
  double factor;
  Vec3d normal;

  KOKKOS_FORCEINLINE_FUNCTION int size() const { return count; }
  KOKKOS_FORCEINLINE_FUNCTION int operator[](int corner) const {
    return nodes[corner < 0 ? count - 1 : corner == count ? 0 : corner];
  }

  /// The smaller of the ear's area and its clearance from the other nodes, relative to its squared size. It
  /// is positive for a valid ear. The result is exact only if it exceeds `threshold`.
  KOKKOS_INLINE_FUNCTION double score_ear(int corner, double threshold) const {
    Vec3d const tip = cells.get_position(nodes[corner]);
    auto const get_offset = [&](int k) { return (cells.get_position((*this)[k]) - tip) * factor; };
    auto const get_area = [&](Vec3d u, Vec3d v) { return dot(normal, cross(u, v)); };
    Vec3d const previous = get_offset(corner - 1);
    Vec3d const next = get_offset(corner + 1);
    double const weight = 1 / (squared_norm(previous) + squared_norm(next) + squared_norm(next - previous) +
                               min_normal<double>);
    double score = get_area(next, previous) * weight;
    for (int k = 0; k < count && score > threshold; ++k) {
      Vec3d const other = get_offset(k);
      if (other == previous || other == next || other == Vec3d{}) continue;
      double const depth =
          min(min(get_area(next, other), get_area(other, previous)), get_area(previous - next, other - next));
      score = min(score, -depth * weight);
    }
    return score;
  }
};

/// Writes the `size` - 2 triangles of a face after its `size` nodes. They depend only on the cycle of
/// positions, so the two sides of a baffle get the same triangles.
GEOKOS_OUT_OF_LINE_FUNCTION inline void triangulate_face(CellArrays const& cells, int* face, int size) {
  auto const get_corner = [&](int corner) { return cells.get_position(face[corner % size]); };
  int start = 0;
  Box<double> box;
  for (int corner = 0; corner < size; ++corner) {
    box.include(get_corner(corner));
    if (LexicographicLess{}(get_corner(corner), get_corner(start))) start = corner;
  }
  bool const is_reversed = LexicographicLess{}(get_corner(start + size - 1), get_corner(start + 1));

  // The ring is at the end of the output. It shrinks as the triangles grow, and becomes the last one.
  int* const triangles = face + size;
  int const output_size = 3 * (size - 2);
  EarRing ring{cells, triangles + output_size - size, size, get_scale(box.extent()).factor, {}};
  for (int k = 0; k < size; ++k) ring.nodes[k] = face[(is_reversed ? start + size - k : start + k) % size];
  ring.normal = get_face_normal(cells, ring, Vec3d::filled(ring.factor));
  for (int* triangle = triangles; ring.count > 3; triangle += 3) {
    int ear = 0;
    double max_score = -infinity<double>;
    for (int corner = 0; corner < ring.count; ++corner) {
      double const score = ring.score_ear(corner, max_score);
      if (!(score > max_score)) continue;
      max_score = score;
      ear = corner;
    }
    SmallFace<3> const clipped{{ring[ear - 1], ring[ear], ring[ear + 1]}};
    for (int corner = ear; corner > 0; --corner) ring.nodes[corner] = ring.nodes[corner - 1];
    ++ring.nodes;
    --ring.count;
    for (int k = 0; k < 3; ++k) triangle[k] = clipped[k];
  }
  for (int k = 0; k < output_size && is_reversed; k += 3)
    Kokkos::kokkos_swap(triangles[k + 1], triangles[k + 2]);
}

}  // namespace geokos::impl
