#pragma once

#include <geokos/arrays/detail/gather.hpp>
#include <geokos/math/angle.hpp>
#include <geokos/parallel/detail/reproducible_sum.hpp>
#include <geokos/shapes/detail/cone_moments.hpp>
#include <geokos/shapes/polygon.hpp>

namespace geokos::impl {

struct VectorArea {
  template <class Polygon>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Polygon const& p) const {
    return p.size() == 4 ? face_normal(p[0], p[1], p[2], p[p.size() - 1]) : polygon_vector_area(p);
  }
};

struct Area {
  template <class Polygon>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Polygon const& polygon) const {
    return norm(VectorArea{}(polygon));
  }
};

GEOKOS_LIFT(PolygonNormal, polygon_unit_normal);
GEOKOS_LIFT(PolygonCentroid, polygon_centroid);

/// Vertex normals in fixed point, so that the order of the faces does not matter.
template <ExecutionSpace Exec>
struct NormalSums {
  static constexpr double fixed_point_scale = 0x1p48;
  static constexpr int non_finite_flag = 3;

  /// Three components in two's complement, and a flag, in the backend's default layout. On CUDA, Kokkos has a
  /// native atomic for this type, but only a loop for `unsigned long long`.
  Kokkos::View<std::uint64_t* [4], Exec, Kokkos::MemoryUnmanaged> sums;

  KOKKOS_FORCEINLINE_FUNCTION void add(Index vertex, Vec3d term) const {
    if (!is_finite(term)) return Kokkos::atomic_store(&sums(vertex, +non_finite_flag), std::uint64_t{1});
    auto const fixed = vec3_cast<std::int64_t>(term * +fixed_point_scale);
    for (int axis = 0; axis < 3; ++axis) Kokkos::atomic_add(&sums(vertex, axis), std::uint64_t(fixed[axis]));
  }

  KOKKOS_FORCEINLINE_FUNCTION Vec3d operator()(Index vertex) const {
    if (sums(vertex, +non_finite_flag) != 0) return Vec3d::filled(not_a_number<double>);
    auto const fixed = vec3_cast<std::int64_t>(Vec3{sums(vertex, 0), sums(vertex, 1), sums(vertex, 2)});
    return normalized(vec3_cast<double>(fixed));
  }
};

template <class Gather, class Sums>
struct ScatterNormal {
  Gather gather;
  Sums sums;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Index face) const {
    auto const polygon = gather(face);
    if (polygon.size() == 3) return scatter_triangle(face, polygon[0], polygon[1], polygon[2]);
    auto const normal = polygon_unit_normal(polygon);
    int const size = static_cast<int>(polygon.size());
    for (int k = 0; k < size; ++k) {
      Index const vertex = gather.faces(face, k);
      int first = 0;
      while (gather.faces(face, first) != vertex) ++first;
      if (first < k) continue;
      // A face that returns to a vertex covers the sum of its angles there, less any full turns.
      double total_angle = 0;
      for (int j = k; j < size; ++j) {
        if (gather.faces(face, j) != vertex || gather.faces(face, j > 0 ? j - 1 : size - 1) == vertex)
          continue;
        total_angle += get_interior_angle(polygon, j, normal);
        if (total_angle > 2 * pi<double>) total_angle -= 2 * pi<double>;
      }
      sums.add(vertex, widen(normal) * total_angle);
    }
  }

  /// The angle at a corner, between the nearest edges that have a length.
  template <class Polygon, Real T>
  KOKKOS_FORCEINLINE_FUNCTION static double get_interior_angle(Polygon const& polygon, int corner,
                                                               Vec3<T> normal) {
    int const size = static_cast<int>(polygon.size());
    Vec3<T> to_next{}, to_previous{};
    for (int step = 1; step < size && to_next == Vec3<T>{}; ++step)
      to_next = polygon[corner + step - (corner + step < size ? 0 : size)] - polygon[corner];
    for (int step = 1; step < size && to_previous == Vec3<T>{}; ++step)
      to_previous = polygon[corner - step + (step <= corner ? 0 : size)] - polygon[corner];
    double const smaller_angle = angle(to_next, to_previous);
    bool const is_reflex = dot(get_normal_direction(to_next, to_previous), normal) < 0;
    return is_reflex ? 2 * pi<double> - smaller_angle : smaller_angle;
  }

  /// The three corners share one cross product.
  template <Real T>
  KOKKOS_FORCEINLINE_FUNCTION void scatter_triangle(Index face, Vec3<T> a, Vec3<T> b, Vec3<T> c) const {
    T const factor = get_scale(b - a, c - a).factor;
    Vec3<T> const ab = (b - a) * factor, bc = (c - b) * factor, ca = (a - c) * factor;
    Vec3<T> const area_normal = cross_accurate(ca, ab);
    T const twice_area = norm(area_normal);
    Vec3d const normal = widen(area_normal / max(min_normal<T>, twice_area));
    sums.add(gather.faces(face, 0), normal * widen(atan2(twice_area, -dot(ca, ab))));
    sums.add(gather.faces(face, 1), normal * widen(atan2(twice_area, -dot(ab, bc))));
    sums.add(gather.faces(face, 2), normal * widen(atan2(twice_area, -dot(bc, ca))));
  }
};

template <class Gather>
struct AreaTerms {
  Gather gather;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d origin() const { return {}; }
  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<double, 1> operator()(Index face, Vec3d) const {
    return {{static_cast<double>(Area{}(gather(face)))}};
  }
};

/// The terms of `add_cone_moments` for a face, relative to `from`.
template <std::size_t N, class Gather>
struct SolidTerms {
  Gather gather;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d origin() const {
    return widen(load(gather.vertices, gather.faces(0, 0)));
  }

  KOKKOS_FORCEINLINE_FUNCTION Kokkos::Array<double, N> operator()(Index face, Vec3d from) const {
    Kokkos::Array<double, N> terms{};
    for_each_triangle(gather(face), from,
                      [&](Vec3d a, Vec3d b, Vec3d c) { add_cone_moments(a, b, c, terms); });
    return terms;
  }
};

template <std::size_t N, ExecutionSpace Exec, PointArray Points, AnyElements Faces>
ReproducibleSums<N> integrate_solid(char const* label, Exec const& exec, Points const& vertices,
                                    Faces const& faces) {
  return dispatch_faces(exec, vertices, faces, [&]<class Gather>(Gather const& gather) {
    return sum_reproducibly<N>(label, exec, gather.faces.size(), SolidTerms<N, Gather>{gather});
  });
}

}  // namespace geokos::impl
