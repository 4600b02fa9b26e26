#include <geokos/core/detail/allocate.hpp>

#include "reserve.hpp"

namespace geokos::io::impl {

// A separate translation unit, so that the parsers need not include Kokkos_Core.hpp.
void prefer_huge_pages(void* data, std::size_t bytes) {
  geokos::impl::prefer_huge_pages(static_cast<std::byte*>(data), bytes);
}

}  // namespace geokos::io::impl
