#pragma once

#include <geokos/shapes/detail/cell_map.hpp>

#include "block_mesh.hpp"

// The kernels that a user would write without geokos: no checks, no overflow protection, and sums in any
// order.

namespace geokos::perf::handwritten {

using Scalars = Kokkos::View<double*>;

template <int Size>
struct Mesh {
  Points nodes;
  Kokkos::View<int* [Size]> elements;

  KOKKOS_FORCEINLINE_FUNCTION Vec3d get_node(int e, int k) const { return load(nodes, elements(e, k)); }
  KOKKOS_FORCEINLINE_FUNCTION Vec3d normal(int e) const {
    return cross(get_node(e, 1) - get_node(e, 0), get_node(e, 2) - get_node(e, 0));
  }
};

#define KERNEL(name, members, ...)                           \
  struct name {                                              \
    members;                                                 \
    KOKKOS_FORCEINLINE_FUNCTION void operator() __VA_ARGS__; \
  }

KERNEL(Norms, Points a; Scalars out, (int i) const { out(i) = std::sqrt(squared_norm(load(a, i))); });
KERNEL(
    Normalize, Points a;
    Points out, (int i) const { store(out, i, load(a, i) / std::sqrt(squared_norm(load(a, i)))); });
KERNEL(Dots, Points a; Points b; Scalars out, (int i) const { out(i) = dot(load(a, i), load(b, i)); });
KERNEL(
    Centroid, Points a, (int i, double& x, double& y, double& z) const {
      x += a(i, 0);
      y += a(i, 1);
      z += a(i, 2);
    });
KERNEL(
    Areas, Mesh<3> mesh;
    Scalars out, (int e) const { out(e) = std::sqrt(squared_norm(mesh.normal(e))) / 2; });
KERNEL(
    Normals, Mesh<3> mesh; Points out, (int e) const {
      Vec3d const n = mesh.normal(e);
      store(out, e, n / std::sqrt(squared_norm(n)));
    });
KERNEL(
    FaceCentroids, Mesh<3> mesh; Points out, (int e) const {
      store(out, e, (mesh.get_node(e, 0) + mesh.get_node(e, 1) + mesh.get_node(e, 2)) / 3);
    });
KERNEL(
    TotalArea, Mesh<3> mesh,
    (int e, double& sum) const { sum += std::sqrt(squared_norm(mesh.normal(e))) / 2; });
KERNEL(
    EnclosedVolume, Mesh<3> mesh,
    (int e, double& sum) const { sum += dot(mesh.normal(e), mesh.get_node(e, 0)) / 6; });
KERNEL(
    TetrahedronVolumes, Mesh<4> mesh; Scalars out, (int e) const {
      out(e) = dot(mesh.normal(e), mesh.get_node(e, 3) - mesh.get_node(e, 0)) / 6;
    });
KERNEL(
    HexahedronVolumes, Mesh<8> mesh; Scalars out, (int e) const {
      Vec3d const a = mesh.get_node(e, 6) - mesh.get_node(e, 1),
                  b = mesh.get_node(e, 7) - mesh.get_node(e, 0),
                  c = mesh.get_node(e, 6) - mesh.get_node(e, 3);
      Vec3d const d = mesh.get_node(e, 5) - mesh.get_node(e, 0),
                  f = mesh.get_node(e, 6) - mesh.get_node(e, 4),
                  g = mesh.get_node(e, 2) - mesh.get_node(e, 0);
      out(e) = (dot(cross(a + b, c), g) + dot(cross(b, c + d), f) + dot(cross(a, d), f + g)) / 12;
    });

struct ScatterNormals {
  Mesh<3> mesh;
  Points out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int e) const {
    Vec3d const p[] = {mesh.get_node(e, 0), mesh.get_node(e, 1), mesh.get_node(e, 2)},
                n = cross(p[1] - p[0], p[2] - p[0]);
    double const length = std::sqrt(squared_norm(n));
    for (int k = 0; k < 3; ++k) {
      double const weight = std::atan2(length, dot(p[(k + 1) % 3] - p[k], p[(k + 2) % 3] - p[k])) / length;
      for (int axis = 0; axis < 3; ++axis)
        Kokkos::atomic_add(&out(mesh.elements(e, k), axis), weight * n[axis]);
    }
  }
};

struct Moments {
  double volume = 0;
  Vec3d first{}, squares{}, products{};

  KOKKOS_FORCEINLINE_FUNCTION void join(Moments const& other) {
    volume += other.volume;
    first += other.first;
    squares += other.squares;
    products += other.products;
  }
};

struct SumMoments {
  Mesh<3> mesh;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int e, Moments& sum) const {
    Vec3d const a = mesh.get_node(e, 0), b = mesh.get_node(e, 1), c = mesh.get_node(e, 2), s = a + b + c;
    auto const get_mixed_products = [](Vec3d p) { return p * Vec3d{p.y, p.z, p.x}; };
    double const v = dot(cross(b, c), a);
    sum.join({v, v * s, v * (s * s + a * a + b * b + c * c),
              v * (get_mixed_products(s) + get_mixed_products(a) + get_mixed_products(b) +
                   get_mixed_products(c))});
  }
};

struct TetrahedronJacobians {
  Mesh<4> mesh;
  Scalars out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int e) const {
    auto const get_squared_length = [&](int i, int j) {
      return squared_norm(mesh.get_node(e, j) - mesh.get_node(e, i));
    };
    double const ab = get_squared_length(0, 1), ac = get_squared_length(0, 2), ad = get_squared_length(0, 3),
                 bc = get_squared_length(1, 2), bd = get_squared_length(1, 3), cd = get_squared_length(2, 3);
    double const max_product =
        impl::max(impl::max(ab * ac * ad, ab * bc * bd), impl::max(ac * bc * cd, ad * bd * cd));
    out(e) = dot(mesh.normal(e), mesh.get_node(e, 3) - mesh.get_node(e, 0)) / std::sqrt(max_product / 2);
  }
};

/// By the two-point Gauss rule.
struct HexahedronCentroids {
  Mesh<8> mesh;
  Points out;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(int e) const {
    Hexahedron<double> cell;
    for (int k = 0; k < 8; ++k) cell.nodes[k] = mesh.get_node(e, k);
    impl::CellMap<double> const map(cell);
    Vec3d moment{};
    double total = 0;
    GEOKOS_UNROLL
    for (int k = 0; k < 8; ++k) {
      Vec3d const rst =
          0.21132486540518713 + 0.57735026918962573 * vec3_cast<double>(Vec3{k % 2, k / 2 % 2, k / 4});
      double const weight = dot(cross(map.d_dr(rst), map.d_ds(rst)), map.d_dt(rst));
      moment += weight * map(rst);
      total += weight;
    }
    store(out, e, cell.nodes[0] + moment / total);
  }
};

}  // namespace geokos::perf::handwritten
