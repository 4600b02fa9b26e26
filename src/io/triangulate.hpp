#pragma once

#include <span>

#include <geokos/io/triangle_mesh.hpp>

#include "reserve.hpp"

namespace geokos::io::impl {

/// Splits each polygon, convex or not, into n - 2 triangles of the same orientation. A convex one becomes a
/// fan about its first corner. Polygons keep their order, and may precede their vertices.
class Triangulator {
 public:
  void reserve(std::size_t faces) { reserve_more(triangles_, faces); }

  void add(std::span<int const> corners) {
    if (corners.size() > 3) polygons_.push_back({triangles_.size(), corners.size()});
    for (std::size_t i = 2; i < corners.size(); ++i) {
      reserve_more(triangles_, 1);
      triangles_.push_back({corners[0], corners[i - 1], corners[i]});
    }
  }

  /// Every corner must be a valid index into `vertices`.
  TriangleMesh finish(std::vector<Vec3d> vertices) &&;

 private:
  /// A polygon is stored as a fan until its vertex coordinates are known.
  struct Fan {
    std::size_t first_triangle, corner_count;
  };

  std::vector<Vec3<int>> triangles_;
  std::vector<Fan> polygons_;
};

}  // namespace geokos::io::impl
