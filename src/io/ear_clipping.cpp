#include <algorithm>
#include <deque>
#include <vector>

#include <geokos/math/orientation.hpp>

#include "ear_clipping.hpp"

namespace geokos::io::impl {
namespace {

/// An implicit k-d tree of the non-convex corners, the only ones that can lie in an ear. The median of a
/// range is its splitting node, and stores the range's AABB.
class ReflexTree {
 public:
  void add(std::size_t corner, Vec2d position) { nodes_.push_back({corner, position, position, position}); }
  void build() { build(nodes_); }

  /// Whether triangle abc contains a point, other than a, b or c, whose corner satisfies `is_active`.
  bool has_point_in(Vec2d a, Vec2d b, Vec2d c, auto const& is_active) const {
    return has_point_in(nodes_, a, b, c, is_active);
  }

 private:
  struct Node {
    std::size_t corner;
    Vec2d position, low, high;
  };

  static void build(std::span<Node> range) {
    if (range.size() < 2) return;
    Vec2d low = range[0].position, high = low;
    for (Node const& node : range) {
      low = {std::min(low.x, node.position.x), std::min(low.y, node.position.y)};
      high = {std::max(high.x, node.position.x), std::max(high.y, node.position.y)};
    }
    auto const axis = high.x - low.x > high.y - low.y ? &Vec2d::x : &Vec2d::y;
    std::size_t const median = range.size() / 2;
    std::nth_element(range.begin(), range.begin() + std::ssize(range) / 2, range.end(),
                     [&](Node const& p, Node const& q) { return p.position.*axis < q.position.*axis; });
    range[median].low = low;
    range[median].high = high;
    build(range.first(median));
    build(range.subspan(median + 1));
  }

  static bool intersects(Vec2d low, Vec2d high, Vec2d a, Vec2d b, Vec2d c) {
    auto const extends_left = [&](Vec2d p, Vec2d q) {
      return orient2d(p, q, Vec2d{q.y > p.y ? low.x : high.x, q.x > p.x ? high.y : low.y}) >= 0;
    };
    return low.x <= std::max({a.x, b.x, c.x}) && high.x >= std::min({a.x, b.x, c.x}) &&
           low.y <= std::max({a.y, b.y, c.y}) && high.y >= std::min({a.y, b.y, c.y}) && extends_left(c, a) &&
           extends_left(a, b) && extends_left(b, c);
  }

  static bool has_point_in(std::span<Node const> range, Vec2d a, Vec2d b, Vec2d c, auto const& is_active) {
    if (range.empty()) return false;
    std::size_t const median = range.size() / 2;
    auto const& [corner, p, low, high] = range[median];
    return intersects(low, high, a, b, c) &&
           ((p != a && p != b && p != c && intersects(p, p, a, b, c) && is_active(corner)) ||
            has_point_in(range.first(median), a, b, c, is_active) ||
            has_point_in(range.subspan(median + 1), a, b, c, is_active));
  }

  std::vector<Node> nodes_;
};

class EarClipper {
 public:
  EarClipper(std::span<int const> corners, std::span<Vec2d const> points, std::span<Vec3<int>> triangles)
      : corners_(corners), points_(points), output_(triangles), ring_(points.size()) {
    for (std::size_t i = 0, n = ring_.size(); i < n; ++i) {
      ring_[i] = {.previous = (i + n - 1) % n, .next = (i + 1) % n};
      if (!is_convex(i)) reflex_tree_.add(i, points[i]);
    }
    reflex_tree_.build();
  }

  void run() {
    // A corner is retested when a neighbor is clipped, so one pass nearly always suffices.
    for (std::size_t remaining = 0; remaining != output_.size() && output_.size() > 1;) {
      remaining = output_.size();
      clip_pass();
    }
    // A self-intersecting or zero-area polygon runs out of ears. A fan over the rest preserves its boundary.
    for (std::size_t i = 1; !output_.empty(); ++i) {
      if (!ring_[i].is_clipped) clip(i);
    }
  }

 private:
  struct Corner {
    std::size_t previous = 0, next = 0;
    std::size_t sequence = 0;  ///< the sequence number of its latest queue entry
    bool is_clipped = false;
  };

  /// The neighbors of an ear move to the back of the queue, which keeps the triangles small.
  void clip_pass() {
    std::deque<std::size_t> queue;
    std::size_t sequence = 0;
    auto const enqueue = [&](std::size_t i) {
      ring_[i].sequence = sequence + queue.size();
      queue.push_back(i);
    };
    for (std::size_t i = 1; i <= ring_.size(); ++i) enqueue(i % ring_.size());
    while (!queue.empty() && output_.size() > 1) {
      std::size_t const i = queue.front();
      queue.pop_front();
      if (ring_[i].sequence != sequence++ || ring_[i].is_clipped || !is_ear(i)) continue;
      clip(i);
      enqueue(ring_[i].previous);
      enqueue(ring_[i].next);
    }
  }

  bool is_convex(std::size_t i) const {
    return orient2d(points_[ring_[i].previous], points_[i], points_[ring_[i].next]) > 0;
  }

  bool is_ear(std::size_t i) const {
    Vec2d const a = points_[ring_[i].previous], b = points_[i], c = points_[ring_[i].next];
    auto const is_active = [&](std::size_t other) { return !ring_[other].is_clipped; };
    return a == b || b == c || (is_convex(i) && !reflex_tree_.has_point_in(a, b, c, is_active));
  }

  void clip(std::size_t i) {
    Corner& corner = ring_[i];
    output_[0] = {corners_[corner.previous], corners_[i], corners_[corner.next]};
    output_ = output_.subspan(1);
    ring_[corner.previous].next = corner.next;
    ring_[corner.next].previous = corner.previous;
    corner.is_clipped = true;
  }

  std::span<int const> corners_;
  std::span<Vec2d const> points_;
  std::span<Vec3<int>> output_;
  std::vector<Corner> ring_;
  ReflexTree reflex_tree_;
};

}  // namespace

void clip_ears(std::span<int const> corners, std::span<Vec2d const> points, std::span<Vec3<int>> triangles) {
  EarClipper(corners, points, triangles).run();
}

}  // namespace geokos::io::impl
