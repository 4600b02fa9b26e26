#pragma once

#include <geokos/core/detail/arena.hpp>
#include <geokos/core/detail/copy.hpp>
#include <geokos/mpi/detail/communicator.hpp>

namespace geokos::impl {

using PinnedSpace = Kokkos::SharedHostPinnedSpace;

/// What a collective call works with. A `Call` parameter is one of these.
template <ExecutionSpace Exec, class MemorySpace>
struct CollectiveCall {
  using execution_space = Exec;
  using memory_space = MemorySpace;

  Exec const& exec;
  Communicator& communicator;
  Arena<MemorySpace>& scratch;
  Arena<PinnedSpace>& staging;
};

/// A communicator with the memory for its messages. Collective calls never overlap, so they share that.
template <class MemorySpace>
struct Channel {
  Communicator communicator;
  Arena<MemorySpace> scratch{"geokos::mpi::scratch"};
  Arena<PinnedSpace> staging{"geokos::mpi::staging"};

  /// Runs `action(call)` on all ranks and fences `exec`. An error on any rank is thrown on all.
  template <ExecutionSpace Exec>
  void run_collective(Exec const& exec, auto const& action) {
    communicator.run_collective([&] {
      auto const scope = scratch.open_scope();
      action(CollectiveCall<Exec, MemorySpace>{exec, communicator, scratch, staging});
      exec.fence("geokos::mpi");
    });
  }

  std::size_t bytes() const { return scratch.bytes() + staging.bytes(); }
};

template <class T, class Call>
ArrayView<T> allocate_scratch(Call const& call, Index count) {
  return call.scratch.template allocate_array<T>(call.exec, count);
}

/// A scratch array of `get_value(i)` for each i.
template <class T, class Call, class GetValue>
GEOKOS_LAUNCHER ArrayView<T> generate_array(char const* label, Call const& call, int count,
                                            GetValue const& get_value) {
  auto const array = allocate_scratch<T>(call, count);
  Kokkos::parallel_for(
      label, make_range(call.exec, count), KOKKOS_LAMBDA(int i) { array(i) = get_value(i); });
  return array;
}

/// Sends `outgoing` according to `pattern`, and returns the received items in a scratch array.
template <class Exec, class Space, class T>
ArrayView<T> exchange_array(CollectiveCall<Exec, Space> const& call, ExchangePattern const& pattern,
                            ArrayView<T> outgoing) {
  auto const& [exec, communicator, scratch, staging] = call;
  auto const incoming = allocate_scratch<T>(call, pattern.receive_count());
  int const rank = communicator.rank(), local_offset = pattern.send_offsets[rank];
  copy_bytes<Space, Space>(exec, incoming.data() + pattern.receive_offsets[rank],
                           outgoing.data() + local_offset,
                           sizeof(T) * (pattern.send_offsets[rank + 1] - local_offset));
  if (!communicator.needs_staging(exec)) {
    exec.fence("geokos::mpi::exchange");
    communicator.exchange(pattern, outgoing.data(), incoming.data());
    return incoming;
  }
  auto const copy_remote = [&](auto copy, ArrayView<T> to, ArrayView<T> from,
                               std::vector<int> const& offsets) {
    int const after = offsets[rank + 1];
    copy(call.exec, to.data(), from.data(), sizeof(T) * offsets[rank]);
    copy(call.exec, to.data() + after, from.data() + after, sizeof(T) * (offsets.back() - after));
    call.exec.fence("geokos::mpi::stage");
  };
  auto const scope = staging.open_scope();
  auto const [sent, received] =
      staging.template allocate_arrays<T, T>(exec, pattern.send_count(), pattern.receive_count());
  copy_remote(copy_bytes<PinnedSpace, Space, Exec>, sent, outgoing, pattern.send_offsets);
  communicator.exchange(pattern, sent.data(), received.data());
  copy_remote(copy_bytes<Space, PinnedSpace, Exec>, incoming, received, pattern.receive_offsets);
  return incoming;
}

}  // namespace geokos::impl
