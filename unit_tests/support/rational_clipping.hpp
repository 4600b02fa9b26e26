#pragma once

#include <vector>

#include <Kokkos_Array.hpp>

#include <geokos/shapes/box.hpp>

#include "rational.hpp"

// Exact clipping of convex polygons, as the reference for the clipping primitives and the cut cells.

namespace geokos::test {

using RationalPolygon = std::vector<RationalVector>;

/// The part of `polygon` where `normal.dot(p - origin)` is not positive. One without area is empty.
inline RationalPolygon clip_exactly(RationalPolygon const& polygon, RationalVector const& origin,
                                    RationalVector const& normal) {
  RationalPolygon clipped;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    RationalVector const& start = polygon[i];
    RationalVector const& end = polygon[(i + 1) % polygon.size()];
    Rational const start_height = normal.dot(start - origin);
    Rational const end_height = normal.dot(end - origin);
    if (start_height <= 0) clipped.push_back(start);
    if (sgn(start_height) * sgn(end_height) < 0)
      clipped.push_back(start + (end - start) * Rational(start_height / (start_height - end_height)));
  }
  return clipped.size() < 3 ? RationalPolygon{} : clipped;
}

inline RationalPolygon clip_exactly(RationalPolygon polygon, Box<double> const& box) {
  for (int axis = 0; axis < 3; ++axis) {
    Vec3d normal{};
    normal[axis] = 1;
    polygon = clip_exactly(polygon, to_rational(box.low), to_rational(-normal));
    polygon = clip_exactly(polygon, to_rational(box.high), to_rational(normal));
  }
  return polygon;
}

inline Vec3d round_to_double(RationalVector const& v) {
  return {v.x.get_d(), v.y.get_d(), v.z.get_d()};
}

inline RationalVector compute_area_vector(RationalPolygon const& polygon) {
  RationalVector sum{};
  for (std::size_t i = 2; i < polygon.size(); ++i)
    sum = sum + (polygon[i - 1] - polygon[0]).cross(polygon[i] - polygon[0]);
  return sum * Rational(1, 2);
}

/// The volume and the first moment of the solid that outward polygons bound.
struct RationalSolid {
  Rational volume;
  RationalVector moment;

  void add_face(RationalPolygon const& polygon) {
    for (std::size_t i = 2; i < polygon.size(); ++i) {
      Rational const cone = polygon[0].dot(polygon[i - 1].cross(polygon[i])) / 6;
      volume += cone;
      moment = moment + (polygon[0] + polygon[i - 1] + polygon[i]) * Rational(cone / 4);
    }
  }
};

/// The outward face number `face` of a box: 2 axis for the low one, and 2 axis + 1 for the high one.
inline RationalPolygon get_box_face(Box<double> const& box, int face) {
  RationalPolygon polygon;
  int const axis = face / 2;
  Vec3d corner = face % 2 == 0 ? box.low : box.high;
  Vec3d const opposite = face % 2 == 0 ? box.high : box.low;
  Vec3d const start = corner;
  for (int step = 0; step < 4; ++step) {
    polygon.push_back(to_rational(corner));
    int const moving_axis = (axis + 1 + (step + face + 1) % 2) % 3;
    corner[moving_axis] = (step < 2 ? opposite : start)[moving_axis];
  }
  return polygon;
}

/// The intersection of a positively oriented tetrahedron with a box.
struct RationalIntersection {
  RationalPolygon box_faces[6];           ///< their parts in the closed tetrahedron
  std::vector<RationalPolygon> boundary;  ///< the parts of its faces that have some of the box in front
  RationalSolid solid;

  RationalIntersection(Kokkos::Array<Vec3d, 4> const& corners, Box<double> const& box) {
    for (int face = 0; face < 6; ++face) box_faces[face] = get_box_face(box, face);
    for (Vec3<int> const indices : {Vec3<int>{0, 2, 1}, {0, 1, 3}, {1, 2, 3}, {2, 0, 3}}) {
      RationalPolygon const triangle{to_rational(corners[indices.x]), to_rational(corners[indices.y]),
                                     to_rational(corners[indices.z])};
      RationalVector const normal = compute_area_vector(triangle);
      for (RationalPolygon& face : box_faces) face = clip_exactly(face, triangle[0], normal);
      RationalVector const foremost =
          to_rational(Vec3d{(normal.x > 0 ? box.high : box.low).x, (normal.y > 0 ? box.high : box.low).y,
                            (normal.z > 0 ? box.high : box.low).z});
      RationalPolygon const part = clip_exactly(triangle, box);
      if (!part.empty() && normal.dot(foremost - triangle[0]) > 0) boundary.push_back(part);
    }
    for (RationalPolygon const& face : box_faces) solid.add_face(face);
    for (RationalPolygon const& part : boundary) solid.add_face(part);
  }
};

}  // namespace geokos::test
