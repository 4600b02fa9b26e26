#pragma once

#include <string>

// The arrays in which a VTK file stores groups. They remain valid if a filter selects or reorders cells.

namespace geokos::io::impl {

/// The cell array with `ElementList::tags`.
inline constexpr char const* tag_array_name = "group_tag";

/// This prefix and "DIMENSION:TAG:NAME" name a field data array, for each group. If the tags do not determine
/// the elements of a group, this prefix and "DIMENSION:TAG" name a cell array that is 1 for them.
inline constexpr std::string_view group_array_prefix = "group:";

inline std::string format_group_array_name(int dimension, int tag) {
  return std::string(group_array_prefix) + std::to_string(dimension) + ':' + std::to_string(tag);
}

}  // namespace geokos::io::impl
