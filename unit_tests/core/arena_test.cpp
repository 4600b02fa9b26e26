#include <cstdint>
#include <vector>

#include <geokos/core/detail/arena.hpp>

#include "support/backends.hpp"
#include "support/memory_limit.hpp"
#include "support/random.hpp"
#include "support/recorder.hpp"

namespace geokos::test {
namespace {

template <class Exec>
using ArenaOn = impl::Arena<typename Exec::memory_space>;

struct AddressRange {
  std::uintptr_t begin, end;
};

/// Expects `array` to have `count` aligned elements and to overlap no range in `live`, and appends it.
template <class T>
void add_live_array(std::vector<AddressRange>& live, impl::ArrayView<T> const& array, int count) {
  ASSERT_EQ(array.extent_int(0), count);
  if (count == 0) return;
  auto const begin = reinterpret_cast<std::uintptr_t>(array.data());
  AddressRange const range{begin, begin + array.size() * sizeof(T)};
  ASSERT_EQ(begin % alignof(T), 0U);
  for (AddressRange const other : live) ASSERT_TRUE(range.end <= other.begin || other.end <= range.begin);
  live.push_back(range);
}

/// Opens a scope and makes random requests in it, with scopes nested up to `max_depth` levels below it.
template <class Exec>
void run_random_requests(Exec const& exec, ArenaOn<Exec>& arena, Random& random, int max_depth,
                         std::vector<AddressRange> live = {}) {
  auto const draw_count = [&] { return random.next_int(0, 1 << random.next_int(0, 12)); };
  auto const scope = arena.open_scope();
  for (int step = 0; step < 6; ++step) {
    int const action = random.next_int(0, 2);
    int const count = draw_count();
    if (action == 0 && max_depth > 0) {
      run_random_requests(exec, arena, random, max_depth - 1, live);
    } else if (action == 1) {
      int const byte_count = draw_count();
      auto const [bytes, points] = arena.template allocate_arrays<char, Vec3d>(exec, byte_count, count);
      add_live_array(live, bytes, byte_count);
      add_live_array(live, points, count);
    } else {
      add_live_array(live, arena.template allocate_array<int>(exec, count), count);
    }
  }
}

BACKEND_TEST(Arena, LiveArraysNeverOverlap) {
  Random random(700);
  for (int trial = 0; trial < get_trial_count(20); ++trial) {
    ArenaOn<Exec> arena("geokos::test", trial % 2 == 0 ? impl::Lifetime::any : impl::Lifetime::one_call);
    for (int sequence = 0; sequence < 3; ++sequence) run_random_requests(exec, arena, random, 3);
  }
}

BACKEND_TEST(Arena, ReusesMemoryAfterAScope) {
  ArenaOn<Exec> arena("geokos::test");
  auto const allocate_in_scope = [&](int count) {
    auto const scope = arena.open_scope();
    return arena.template allocate_array<int>(exec, count).data();
  };
  int const* const outer = arena.template allocate_array<int>(exec, 100).data();
  int const* const inner = allocate_in_scope(1000);
  std::size_t const bytes = arena.bytes();
  EXPECT_NE(inner, outer);
  EXPECT_EQ(allocate_in_scope(1000), inner);
  EXPECT_EQ(allocate_in_scope(500), inner);
  EXPECT_EQ(arena.bytes(), bytes);
}

BACKEND_TEST(Arena, ARepeatedSequenceAllocatesNothing) {
  for (int trial = 0; trial < get_trial_count(20); ++trial) {
    ArenaOn<Exec> arena("geokos::test");
    auto const run_sequence = [&] {
      Random random(701 + trial);
      run_random_requests(exec, arena, random, 3);
    };
    EXPECT_GT(record_events(exec, run_sequence).allocated_bytes, 0) << "trial " << trial;
    EXPECT_EQ(record_events(exec, run_sequence).allocated_bytes, 0) << "trial " << trial;
  }
}

BACKEND_TEST(Arena, LiveArraysSurviveAFailedAllocation) {
  using Space = typename Exec::memory_space;
  std::vector<int> const first_values(1000, 7), second_values(500, 9);
  ArenaOn<Exec> arena("geokos::test");
  auto const first = arena.template allocate_array<int>(exec, 1000);
  impl::copy_from_host(exec, first_values, first.data());
  {
    auto const scope = arena.open_scope();
    arena.template allocate_array<int>(exec, 2000);  // The failing request replaces this block.
  }
  {
    ScopedMemoryLimit<Space> const limit(memory_report<Space>().total.bytes);
    EXPECT_TRUE(fails_with(Errc::out_of_memory, "geokos::test",
                           [&] { arena.template allocate_array<int>(exec, 100000); }));
  }
  EXPECT_EQ(memory_report<Space>().by_label.at("geokos::test").bytes, arena.bytes());
  auto const second = arena.template allocate_array<int>(exec, 500);
  impl::copy_from_host(exec, second_values, second.data());
  EXPECT_EQ(to_host(exec, first), first_values);
  EXPECT_EQ(to_host(exec, second), second_values);
}

}  // namespace
}  // namespace geokos::test
