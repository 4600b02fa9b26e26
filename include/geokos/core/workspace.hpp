#pragma once

#include <geokos/core/detail/arena.hpp>

namespace geokos {

/// Scratch memory that batch functions reuse, so that a repeated call allocates nothing. It grows to the
/// largest request, and remains usable if it fails to grow. Use one for each execution space instance.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class Workspace {
 public:
  std::size_t bytes() const { return arena_.bytes(); }

  /// Not part of the public interface.
  impl::Arena<MemorySpace>& impl_arena() { return arena_; }

 private:
  impl::Arena<MemorySpace> arena_{"geokos::workspace"};
};

namespace impl {

/// The scratch memory of one call: a scope in the caller's workspace or, without one, an arena of its own.
template <class MemorySpace>
class CallScratch {
  Arena<MemorySpace> local_{"geokos::scratch", Lifetime::one_call};

 public:
  explicit CallScratch(Workspace<MemorySpace>* workspace)
      : arena(workspace != nullptr ? workspace->impl_arena() : local_), scope_(arena) {}

  Arena<MemorySpace>& arena;

 private:
  typename Arena<MemorySpace>::Scope scope_;
};

}  // namespace impl
}  // namespace geokos
