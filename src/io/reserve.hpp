#pragma once

#include <algorithm>
#include <cstddef>

namespace geokos::io::impl {

/// Page faults would otherwise dominate the time to read a binary file.
void prefer_huge_pages(void* data, std::size_t bytes);

/// Reserves capacity for `count` more elements. Unlike `reserve`, repeated calls take amortized linear time.
template <class Container>
void reserve_more(Container& values, std::size_t count) {
  if (values.capacity() - values.size() >= count) return;
  // `reserve` would touch the new pages before they can be made huge.
  Container larger;
  larger.reserve(values.size() + std::max(count, values.size()));
  prefer_huge_pages(larger.data(), larger.capacity() * sizeof(values[0]));
  larger.insert(larger.end(), values.begin(), values.end());
  values.swap(larger);
}

}  // namespace geokos::io::impl
