#pragma once

#include <array>

#include <geokos/surface/curve_distance.hpp>

#include "support/batches.hpp"
#include "support/random.hpp"

namespace geokos::test {

using Polyline = std::vector<Vec2d>;

struct SegmentList {
  std::vector<Vec2d> vertices;
  std::vector<std::array<int, 2>> segments;

  SegmentList& add_chain(Polyline const& points) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      if (i > 0) segments.push_back({int(vertices.size()) - 1, int(vertices.size())});
      vertices.push_back(points[i]);
    }
    return *this;
  }

  SegmentList& add_loop(Polyline const& points) {
    add_chain(points);
    segments.push_back({int(vertices.size()) - 1, int(vertices.size() - points.size())});
    return *this;
  }

  /// Gives each segment its own two vertices.
  SegmentList unweld() const {
    SegmentList soup;
    for (auto const [a, b] : segments) soup.add_chain({vertices[a], vertices[b]});
    return soup;
  }
};

/// Counterclockwise if x0 < x1 and y0 < y1, and clockwise if one pair is swapped.
inline Polyline make_rectangle(double x0, double y0, double x1, double y1) {
  return {{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}};
}

template <class Exec>
Array2d<Exec, int> make_segment_table(Exec const& exec, SegmentList const& list) {
  Array2d<Exec, int> const table("segments", list.segments.size(), 2);
  Kokkos::fence();
  impl::copy_from_host(exec, list.segments, reinterpret_cast<std::array<int, 2>*>(table.data()));
  return table;
}

template <class Exec>
Curve<double, typename Exec::memory_space> make_curve(Exec const& exec, SegmentList const& list,
                                                      SurfaceOptions options = {}) {
  return {exec, to_device(exec, list.vertices), make_segment_table(exec, list), options};
}

template <class Exec, class AnyCurve>
std::vector<SignedCurvePoint<double>> find_signed_curve_points(Exec const& exec, AnyCurve const& curve,
                                                               Polyline const& points) {
  return collect_output<SignedCurvePoint<double>>(exec, points.size(), [&](auto const& output) {
    signed_closest_point(exec, curve, to_device(exec, points), output);
  });
}

inline double measure_to_segment(Vec2d p, Vec2d a, Vec2d b) {
  Vec2d const u = p - a, v = b - a;
  double const t = a == b ? 0 : std::clamp((u.x * v.x + u.y * v.y) / (v.x * v.x + v.y * v.y), 0.0, 1.0);
  return std::hypot(u.x - t * v.x, u.y - t * v.y);
}

}  // namespace geokos::test
