#include <geokos/surface/detail/embedding_check.hpp>
#include <geokos/surface/distance.hpp>

#include "support/library_meshes.hpp"

// Runs the warp-level code on the host, with a thread for each lane. AMD's data center GPUs have 64 lanes.

#ifndef GEOKOS_GPU
#include <barrier>
#include <thread>

namespace geokos::test {
namespace {

class EmulatedWarp {
 public:
  /// Runs `body(lanes, lane)` in each lane. Returns whether all lanes made the same collective calls.
  static bool run(int size, auto const& body) {
    std::barrier<> shared_barrier(size);
    barrier = &shared_barrier;
    warp_size = size;
    std::vector<int> call_counts(size);
    std::vector<std::jthread> threads;
    threads.reserve(size);
    for (int index = 0; index < size; ++index) {
      threads.emplace_back([&, index] {
        lane = index;
        body(impl::BasicWarpLanes<EmulatedWarp>{}, index);
        call_counts[index] = call_count;
        barrier->arrive_and_drop();
      });
    }
    threads.clear();
    return call_counts[0] > 0 && std::ranges::count(call_counts, call_counts[0]) == size;
  }

  static int get_size() { return warp_size; }
  static int get_lane() { return lane; }
  static bool any(bool condition) { return count(condition) > 0; }
  static int count(bool condition) {
    return static_cast<int>(std::ranges::count(exchange(condition ? 1 : 0), 1.0));
  }

  template <class T>
  static T shuffle(T value, int source_lane) {
    return static_cast<T>(exchange(value)[source_lane]);
  }

 private:
  /// Two buffers alternate, so one barrier for each call suffices.
  static std::span<double const> exchange(double value) {
    double* const buffer = buffers[call_count++ % 2];
    buffer[lane] = value;
    barrier->arrive_and_wait();
    return {buffer, static_cast<std::size_t>(warp_size)};
  }

  static inline std::barrier<>* barrier = nullptr;
  static inline int warp_size = 0;
  static inline double buffers[2][impl::packet_block];
  static inline thread_local int lane = 0;
  static inline thread_local int call_count = 0;
};

using WarpHost = Kokkos::DefaultHostExecutionSpace;

}  // namespace

TEST(EmulatedWarp, SignedDistanceMatchesTheBatch) {
  Random random(75);
  WarpHost const exec;
  int const point_count = 59;  // The last lanes are inactive.
  auto const points = io::to_view(exec, random.next_points(point_count, 0.4, {0.7, 0.2, 0.3}));
  for (Mesh const& mesh : {make_sphere(5), remove_triangles(make_sphere(5), random, 100)}) {
    auto const surface = make_surface(exec, mesh);
    auto const expected = collect_output<double>(
        exec, point_count, [&](auto const& out) { signed_distance(exec, surface, points, out); });
    impl::PointBatchQuery<std::remove_const_t<decltype(points)>, impl::SignedDistanceQuery> const query{
        surface.impl_solid_data(), points, {HUGE_VAL}};
    for (int const size : {32, 64}) {
      std::vector<double> distances(point_count);
      for (int first = 0; first < point_count; first += size) {
        EXPECT_TRUE(EmulatedWarp::run(size, [&](auto lanes, int lane) {
          query(lanes, {first + lane}, impl::Mask{first + lane < point_count},
                [&](int, double distance) { distances[first + lane] = distance; });
        }));
      }
      EXPECT_EQ(distances, expected) << size;
    }
  }
}

TEST(EmulatedWarp, SelfSearchFindsTheIntersections) {
  WarpHost const exec;
  Mesh const mesh = merge_meshes(make_sphere(2), transform_mesh(make_octahedron(), 1, {0.5, 0.1, 0.2}));
  auto const surface = make_surface(exec, mesh, {.inside = InsideRule::none});
  int const count = surface.triangle_count();
  auto scratch = impl::make_scratch_arena<WarpHost>();
  auto const search = impl::make_self_batch<impl::PairOrder::ascending>(
                          "", exec, surface.impl_data().mesh, count, impl::ProperIntersection{}, scratch)
                          .query;
  std::vector<int> expected(count);
  for (int i = 0; i < count; ++i) {
    for (int other = i + 1; other < count; ++other)
      expected[i] += int{impl::ProperIntersection::accepts(
          search.mesh.vertices, search.mesh.triangles[i].corners, search.mesh.triangles[other].corners)};
  }
  ASSERT_GT(std::ranges::max(expected), 0);
  for (int const size : {32, 64}) {
    std::vector<int> pair_counts(count);
    for (int first = 0; first < count; first += size) {
      EXPECT_TRUE(EmulatedWarp::run(size, [&](auto lanes, int lane) {
        search(lanes, {std::min(first + lane, count - 1)}, impl::Mask{first + lane < count},
               [&](int, int) { ++pair_counts[first + lane]; });
      }));
    }
    EXPECT_EQ(pair_counts, expected) << size;
  }
}

}  // namespace geokos::test
#endif
