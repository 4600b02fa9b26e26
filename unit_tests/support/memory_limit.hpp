#pragma once

#include <geokos/core/production.hpp>

namespace geokos::test {

/// Limits the library's memory in `Space` until the end of the scope.
template <class Space>
struct ScopedMemoryLimit {
  explicit ScopedMemoryLimit(std::size_t bytes) { limit_memory<Space>(bytes); }
  ScopedMemoryLimit(ScopedMemoryLimit const&) = delete;
  ~ScopedMemoryLimit() { limit_memory<Space>(no_memory_limit); }
};

}  // namespace geokos::test
