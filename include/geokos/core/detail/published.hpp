#pragma once

#include <geokos/core/detail/arena.hpp>

namespace geokos::impl {

/// Points at the one copy of a mesh's kernel-side data that all its query handles read. That copy is part of
/// an allocation that lasts as long as the mesh, and `update` rewrites it, so the handles stay valid.
template <class Data>
struct Published {
  Data* copy = nullptr;  ///< null for a default-constructed mesh

  KOKKOS_FORCEINLINE_FUNCTION Data const& get() const {
    static constexpr Data empty{};
    return copy ? *copy : empty;
  }
};

/// Enqueues a kernel that overwrites the published copy with `data`. The caller fences `exec`.
template <ExecutionSpace Exec, class Data>
GEOKOS_LAUNCHER void publish(Exec const& exec, Data const& data, Published<Data> published) {
  static_assert(std::is_trivially_copyable_v<Data>);
  Kokkos::parallel_for(
      "geokos::publish", make_range(exec, 1), KOKKOS_LAMBDA(int) { *published.copy = data; });
}

}  // namespace geokos::impl
