#pragma once

#include <geokos/math/vec3.hpp>

namespace geokos {

/// A 3 x 3 matrix. It is an aggregate of its rows, and `Mat3d{}` is zero.
template <Real T>
struct Mat3 {
  using value_type = T;

  Vec3<T> rows[3];

  KOKKOS_FORCEINLINE_FUNCTION constexpr T& operator()(int row, int column) { return rows[row][column]; }
  KOKKOS_FORCEINLINE_FUNCTION constexpr T operator()(int row, int column) const { return rows[row][column]; }

  KOKKOS_FORCEINLINE_FUNCTION constexpr Vec3<T> column(int i) const {
    return {rows[0][i], rows[1][i], rows[2][i]};
  }

  KOKKOS_FORCEINLINE_FUNCTION static constexpr Mat3 from_rows(Vec3<T> a, Vec3<T> b, Vec3<T> c) {
    return {{a, b, c}};
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr Mat3 from_columns(Vec3<T> a, Vec3<T> b, Vec3<T> c) {
    return from_rows({a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z});
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr Mat3 diagonal(Vec3<T> d) {
    return from_rows({d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z});
  }
  KOKKOS_FORCEINLINE_FUNCTION static constexpr Mat3 identity() { return diagonal({1, 1, 1}); }

  KOKKOS_FORCEINLINE_FUNCTION friend constexpr bool operator==(Mat3 const& m, Mat3 const& n) {
    return m.rows[0] == n.rows[0] && m.rows[1] == n.rows[1] && m.rows[2] == n.rows[2];
  }
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Mat3 operator+(Mat3 const& m, Mat3 const& n) {
    return from_rows(m.rows[0] + n.rows[0], m.rows[1] + n.rows[1], m.rows[2] + n.rows[2]);
  }
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Mat3 operator-(Mat3 const& m, Mat3 const& n) {
    return from_rows(m.rows[0] - n.rows[0], m.rows[1] - n.rows[1], m.rows[2] - n.rows[2]);
  }
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Mat3 operator*(T s, Mat3 const& m) {
    return from_rows(s * m.rows[0], s * m.rows[1], s * m.rows[2]);
  }
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Mat3 operator*(Mat3 const& m, T s) { return s * m; }

  /// Each component has the error of `dot`.
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Vec3<T> operator*(Mat3 const& m, Vec3<T> a) {
    return {dot(m.rows[0], a), dot(m.rows[1], a), dot(m.rows[2], a)};
  }
  KOKKOS_FORCEINLINE_FUNCTION friend constexpr Mat3 operator*(Mat3 const& m, Mat3 const& n) {
    return from_columns(m * n.column(0), m * n.column(1), m * n.column(2));
  }
};

using Mat3f = Mat3<float>;
using Mat3d = Mat3<double>;

template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Mat3<T> transpose(Mat3<T> const& m) {
  return Mat3<T>::from_columns(m.rows[0], m.rows[1], m.rows[2]);
}

/// The matrix a b^T.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Mat3<T> outer_product(Vec3<T> a, Vec3<T> b) {
  return Mat3<T>::from_rows(a.x * b, a.y * b, a.z * b);
}

/// Error at most 6u times the product of the rows' lengths.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T determinant(Mat3<T> const& m) {
  return dot(cross(m.rows[0], m.rows[1]), m.rows[2]);
}

/// By cofactors: `m * inverse(m)` is within 16u k of the identity for rows of similar length, where k is
/// the product of their lengths over the determinant. A zero determinant gives non-finite entries.
template <Real T>
KOKKOS_FORCEINLINE_FUNCTION constexpr Mat3<T> inverse(Mat3<T> const& m) {
  Vec3<T> const a = m.rows[0], b = m.rows[1], c = m.rows[2];
  return 1 / determinant(m) * Mat3<T>::from_columns(cross(b, c), cross(c, a), cross(a, b));
}

}  // namespace geokos
