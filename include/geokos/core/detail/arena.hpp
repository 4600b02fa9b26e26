#pragma once

#include <memory>
#include <tuple>
#include <utility>
#include <vector>

#include <geokos/core/detail/allocate.hpp>
#include <geokos/core/detail/copy.hpp>

namespace geokos::impl {

/// An array in an arena. Its type names no memory space, so that the structs that hold one need no template
/// parameter. Kokkos checks its bounds if it is configured to.
template <class T>
using ArrayView = Kokkos::View<T*, Kokkos::LayoutRight, Kokkos::AnonymousSpace, Kokkos::MemoryUnmanaged>;

/// A stack allocator of uninitialized arrays. An array is valid until the innermost `Scope` that was open at
/// its allocation ends or, if none was, until the arena is destroyed. Live arrays never overlap. Blocks are
/// kept for reuse, so a repeated sequence of requests allocates nothing.
template <class MemorySpace>
class Arena {
  template <class>
  using Count = Index;

  struct Block {
    std::shared_ptr<std::byte> memory;
    std::size_t bytes = 0;
  };

  struct Position {
    std::size_t block = 0, offset = 0;
  };

 public:
  class [[nodiscard]] Scope {
   public:
    explicit Scope(Arena& arena) : arena_(arena), top_(arena.top_) {}
    Scope(Scope const&) = delete;
    ~Scope() { arena_.top_ = top_; }

   private:
    Arena& arena_;
    Position top_;
  };

  explicit Arena(char const* label = "geokos::scratch", Lifetime lifetime = Lifetime::any)
      : label_(label), lifetime_(lifetime) {}

  /// The first block is [begin, end), which another arena owns and does not use while this one lives.
  Arena(char const* label, void* begin, void* end) : Arena(label) {
    auto* const first = static_cast<std::byte*>(begin);
    blocks_.push_back({{std::shared_ptr<void>{}, first}, std::size_t(static_cast<std::byte*>(end) - first)});
  }

  Scope open_scope() { return Scope(*this); }

  /// One array of each type, in one block, because a device allocation costs as much as many kernels. Throws
  /// `Errc::out_of_memory`, after which the live arrays and the arena remain usable.
  template <class... Ts, ExecutionSpace Exec>
  std::tuple<ArrayView<Ts>...> allocate_arrays(Exec const& exec, Count<Ts>... counts) {
    std::byte* next = push(exec, (get_padded_size<Ts>(counts) + ...));
    return {ArrayView<Ts>(reinterpret_cast<Ts*>(std::exchange(next, next + get_padded_size<Ts>(counts))),
                          counts)...};
  }

  template <class T, ExecutionSpace Exec>
  ArrayView<T> allocate_array(Exec const& exec, Index count) {
    return ArrayView<T>(reinterpret_cast<T*>(push(exec, get_padded_size<T>(count))), count);
  }

  std::size_t bytes() const {
    std::size_t total = 0;
    for (Block const& block : blocks_) total += block.bytes;
    return total;
  }

 private:
  template <class T>
  static std::size_t get_padded_size(Index count) {
    return ceil_div(static_cast<std::size_t>(count) * sizeof(T), 128) * 128;
  }

  /// First fit from the top of the stack. If no block fits, the first unused one is replaced.
  template <ExecutionSpace Exec>
  std::byte* push(Exec const& exec, std::size_t bytes) {
    if (bytes == 0) return nullptr;
    Position free = top_;
    while (free.block < blocks_.size() && free.offset + bytes > blocks_[free.block].bytes)
      free = {free.block + 1, 0};
    if (free.block == blocks_.size()) {
      free.block = top_.offset == 0 ? top_.block : top_.block + 1;
      if (free.block == blocks_.size()) blocks_.emplace_back();
      if (blocks_[free.block].memory) exec.fence("geokos::Arena::grow");
      blocks_[free.block] = {};  // Freeing first lowers the peak.
      blocks_[free.block] = {allocate<MemorySpace>(exec, label_, bytes, lifetime_), bytes};
    }
    top_ = {free.block, free.offset + bytes};
    return blocks_[free.block].memory.get() + free.offset;
  }

  char const* label_;
  Lifetime lifetime_;
  std::vector<Block> blocks_;
  Position top_;
};

/// An arena for the scratch arrays of one call on `Exec`.
template <ExecutionSpace Exec>
Arena<typename Exec::memory_space> make_scratch_arena() {
  return Arena<typename Exec::memory_space>("geokos::scratch", Lifetime::one_call);
}

/// Allocates a copy of `host`, and fences `exec`.
template <ExecutionSpace Exec, class T, class MemorySpace>
ArrayView<T> copy_to_arena(Exec const& exec, std::vector<T> const& host, Arena<MemorySpace>& arena) {
  auto const array = arena.template allocate_array<T>(exec, std::ssize(host));
  copy_from_host(exec, host, array.data());
  return array;
}

}  // namespace geokos::impl
