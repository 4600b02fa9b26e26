#include <algorithm>
#include <cmath>
#include <deque>
#include <numeric>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include <geokos/math/orientation.hpp>

#include "monotone_sweep.hpp"

// A sweep along x splits the polygon into monotone pieces and triangulates them in the same pass (Garey,
// Johnson, Preparata and Tarjan, 1978). Every step preserves the boundary, so the triangles cover the polygon
// exactly if none of them is clockwise.

namespace geokos::io::impl {
namespace {

bool precedes(Vec2d a, Vec2d b) {
  return std::tie(a.x, a.y) < std::tie(b.x, b.y);
}

enum class Side { lower, upper };

/// The corners of a monotone piece that are not yet triangulated: a reflex chain along one side.
struct Chain {
  std::vector<int> stack;
  Side side = Side::lower;
};

struct Region;

/// Orders regions from bottom to top.
struct IsBelow {
  bool operator()(Region const* a, Region const* b) const;
};

using RegionSet = std::multiset<Region*, IsBelow>;

/// An interval of the sweep line that is inside the polygon.
struct Region {
  Vec2d start{};  ///< of the lower edge
  Vec2d end{};
  int upper_edge = 0;  ///< edge i goes from corner i to the next one
  Chain chain;
  Chain upper_chain;  ///< after a merge, until the next corner joins the two pieces; otherwise empty
  RegionSet::iterator position;
};

bool IsBelow::operator()(Region const* a, Region const* b) const {
  auto const get_side = [](Region const* earlier, Region const* later) {
    int const side = orient2d(earlier->start, earlier->end, later->start);
    return side != 0 ? side : orient2d(earlier->start, earlier->end, later->end);
  };
  return precedes(a->start, b->start) ? get_side(a, b) > 0 : get_side(b, a) < 0;
}

/// Coincident corners are visited in this order, so that edges end before others start.
enum class Event { end_or_merge, regular, split, start };

class MonotoneSweep {
 public:
  MonotoneSweep(std::span<int const> corners, std::span<Vec2d const> points, std::span<Vec3<int>> triangles)
      : corners_(corners),
        points_(points),
        output_(triangles),
        ring_(points.size()),
        regions_by_edge_(points.size()) {
    int const count = static_cast<int>(points.size());
    for (int i = 0; i < count; ++i) ring_[i] = {(i == 0 ? count : i) - 1, (i + 1) % count};
  }

  bool run() {
    remove_degenerate_corners();
    std::vector<std::tuple<double, double, Event, int>> events;
    events.reserve(ring_.size());
    for (int i = 0; i < std::ssize(ring_); ++i) {
      if (ring_[i].is_removed) continue;
      if (is_degenerate(i)) return false;
      events.emplace_back(points_[i].x, points_[i].y, classify_corner(i), i);
    }
    std::ranges::sort(events);
    for (auto const& [x, y, event, corner] : events) {
      switch (event) {
        case Event::end_or_merge: end_edges(corner); break;
        case Event::regular: continue_edge(corner); break;
        case Event::split: split_region(corner); break;
        case Event::start: start_region(corner); break;
      }
      if (!is_valid_) return false;
    }
    return output_.empty();
  }

 private:
  struct Links {
    int previous = 0;
    int next = 0;
    bool is_removed = false;
  };

  /// Whether corner `i` is at one of its neighbors, or is the tip of a spike without width.
  bool is_degenerate(int i) const {
    Vec2d const a = points_[ring_[i].previous];
    Vec2d const b = points_[i];
    Vec2d const c = points_[ring_[i].next];
    return a == b || b == c || (precedes(a, b) == precedes(c, b) && orient2d(a, b, c) == 0);
  }

  void remove_degenerate_corners() {
    std::vector<int> stack(ring_.size());
    std::iota(stack.begin(), stack.end(), 0);
    while (!stack.empty() && output_.size() > 1) {
      int const i = stack.back();
      stack.pop_back();
      auto const [previous, next, is_removed] = ring_[i];
      if (is_removed || !is_degenerate(i)) continue;
      add_triangle(previous, i, next);
      ring_[previous].next = next;
      ring_[next].previous = previous;
      ring_[i].is_removed = true;
      stack.push_back(previous);
      stack.push_back(next);
    }
  }

  Event classify_corner(int i) const {
    Vec2d const previous = points_[ring_[i].previous];
    Vec2d const next = points_[ring_[i].next];
    if (precedes(previous, points_[i]) != precedes(next, points_[i])) return Event::regular;
    if (precedes(previous, points_[i])) return Event::end_or_merge;
    return orient2d(previous, points_[i], next) > 0 ? Event::start : Event::split;
  }

  void add_triangle(int a, int b, int c) {
    is_valid_ = is_valid_ && !output_.empty() && orient2d(points_[a], points_[b], points_[c]) >= 0;
    if (!is_valid_) return;
    output_[0] = {corners_[a], corners_[b], corners_[c]};
    output_ = output_.subspan(1);
  }

  /// The ends of the chain's last edge, in counterclockwise order.
  static std::pair<int, int> get_last_edge(Chain const& chain) {
    int const first = chain.stack.end()[-2];
    int const second = chain.stack.back();
    return chain.side == Side::lower ? std::pair(first, second) : std::pair(second, first);
  }

  /// Connects `corner` to the whole chain, and empties it.
  void close_chain(Chain& chain, int corner) {
    for (; chain.stack.size() > 1; chain.stack.pop_back()) {
      auto const [a, b] = get_last_edge(chain);
      add_triangle(a, b, corner);
    }
    chain.stack.clear();
  }

  void extend_chain(Chain& chain, int corner, Side side) {
    if (side != chain.side) {
      int const last = chain.stack.back();
      close_chain(chain, corner);
      chain.stack.push_back(last);
      chain.side = side;
    }
    for (; chain.stack.size() > 1; chain.stack.pop_back()) {
      auto const [a, b] = get_last_edge(chain);
      if (orient2d(points_[a], points_[b], points_[corner]) <= 0) break;
      add_triangle(a, b, corner);
    }
    chain.stack.push_back(corner);
  }

  void extend_region(Region& region, int corner, Side side) {
    if (side == Side::lower && !region.upper_chain.stack.empty()) std::swap(region.chain, region.upper_chain);
    close_chain(region.upper_chain, corner);
    extend_chain(region.chain, corner, side);
  }

  void set_lower_edge(Region& region, int edge) {
    region.start = points_[edge];
    region.end = points_[ring_[edge].next];
    regions_by_edge_[edge] = &region;
  }

  void set_upper_edge(Region& region, int edge) {
    region.upper_edge = edge;
    regions_by_edge_[edge] = &region;
  }

  Region& insert_region(int lower_edge) {
    Region& region = storage_.emplace_back();
    set_lower_edge(region, lower_edge);
    region.position = active_.insert(&region);
    return region;
  }

  void start_region(int corner) {
    Region& region = insert_region(corner);
    set_upper_edge(region, ring_[corner].previous);
    region.chain.stack.push_back(corner);
  }

  void split_region(int corner) {
    Region& above = insert_region(corner);
    is_valid_ = above.position != active_.begin();
    if (!is_valid_) return;
    Region& below = **std::prev(above.position);
    if (below.upper_chain.stack.empty()) {
      // The diagonal to the chain's last corner starts a new piece.
      above.chain.stack.push_back(below.chain.stack.back());
      if (below.chain.side == Side::lower) std::swap(above.chain, below.chain);
    } else {
      std::swap(above.chain, below.upper_chain);
    }
    set_upper_edge(above, below.upper_edge);
    set_upper_edge(below, ring_[corner].previous);
    extend_chain(above.chain, corner, Side::lower);
    extend_chain(below.chain, corner, Side::upper);
  }

  void continue_edge(int corner) {
    int const previous = ring_[corner].previous;
    if (precedes(points_[previous], points_[corner])) {
      Region& region = *regions_by_edge_[previous];
      extend_region(region, corner, Side::lower);
      set_lower_edge(region, corner);
    } else {
      Region& region = *regions_by_edge_[corner];
      extend_region(region, corner, Side::upper);
      set_upper_edge(region, previous);
    }
  }

  void end_edges(int corner) {
    Region& above = *regions_by_edge_[ring_[corner].previous];
    Region& below = *regions_by_edge_[corner];
    active_.erase(above.position);
    if (&above == &below) {
      close_chain(above.chain, corner);
      close_chain(above.upper_chain, corner);
      return;
    }
    extend_region(above, corner, Side::lower);
    extend_region(below, corner, Side::upper);
    std::swap(below.upper_chain, above.chain);
    set_upper_edge(below, above.upper_edge);
  }

  std::span<int const> corners_;
  std::span<Vec2d const> points_;
  std::span<Vec3<int>> output_;
  std::vector<Links> ring_;
  std::vector<Region*> regions_by_edge_;
  std::deque<Region> storage_;
  RegionSet active_;
  bool is_valid_ = true;
};

}  // namespace

bool triangulate_by_sweep(std::span<int const> corners, std::span<Vec2d const> points,
                          std::span<Vec3<int>> triangles) {
  return std::ranges::all_of(points, [](Vec2d p) { return std::isfinite(p.x) && std::isfinite(p.y); }) &&
         MonotoneSweep(corners, points, triangles).run();
}

}  // namespace geokos::io::impl
