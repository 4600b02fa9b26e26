#pragma once

#include <geokos/arrays/detail/gather.hpp>
#include <geokos/shapes/cell_measures.hpp>
#include <geokos/shapes/cell_quality.hpp>
#include <geokos/shapes/polygon.hpp>
#include <geokos/topology/polyhedra.hpp>

namespace geokos::impl {

GEOKOS_LIFT(Volume, volume);
GEOKOS_LIFT(Centroid, centroid);
GEOKOS_LIFT(ScaledJacobian, scaled_jacobian);
GEOKOS_LIFT(IsInverted, is_inverted);

struct AspectRatio {
  template <class AnyCell>
  KOKKOS_FORCEINLINE_FUNCTION Unbounded operator()(AnyCell const& cell) const {
    return Unbounded{aspect_ratio(cell)};
  }
};

enum class CellMeasure { volume, centroid };

/// Sums the tetrahedra from one corner of a polyhedron to each triangle of its faces, in double.
template <CellMeasure Measure, class Gather, class MemorySpace>
struct PolyhedronOperation {
  Gather gather;
  CellFaceLists<MemorySpace> cells;

  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Index cell) const {
    Index const begin = cell > 0 ? cells.ends(cell - 1) : 0, end = cells.ends(cell);
    Vec3d const origin = begin < end
                             ? widen(load(gather.vertices, gather.faces(cells.half_faces(begin) / 2, 0)))
                             : Vec3d::filled(not_a_number<double>);
    Vec3d moment{}, corner_sum{};
    double total = 0, absolute_total = 0, count = 0;
    for (Index i = begin; i < end; ++i) {
      for_each_triangle(gather(cells.half_faces(i) / 2), origin, [&](Vec3d a, Vec3d b, Vec3d c) {
        double const term = dot(cross(b - a, c - a), a) * (cells.half_faces(i) % 2 == 0 ? 1 : -1);
        total += term;
        absolute_total += abs(term);
        moment += term * (a + b + c);
        corner_sum += a + b + c;
        count += 3;
      });
    }
    if constexpr (Measure == CellMeasure::centroid) {
      return origin + (abs(total) > 64 * roundoff<double> * absolute_total ? moment / (4 * total)
                                                                           : corner_sum / count);
    } else {
      return total / 6;
    }
  }
};

template <CellMeasure Measure, ExecutionSpace Exec, PointArray Points, class Faces, class Output>
void map_polyhedra(char const* label, Exec const& exec, Points const& nodes,
                   Polyhedra<Faces> const& polyhedra, Output const& output) {
  dispatch_faces(exec, nodes, polyhedra.faces, [&]<class Gather>(Gather const& gather) {
    generate_elements(
        label, exec, polyhedra.size(),
        PolyhedronOperation<Measure, Gather, typename Faces::memory_space>{gather, polyhedra.cells}, output);
  });
}

}  // namespace geokos::impl
