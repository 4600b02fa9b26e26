#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace geokos::io::impl {

/// The header of a .npy file in native byte order. `type` is a NumPy type code, such as "f8". If
/// `is_column_major`, the first index of `shape` varies fastest.
std::string format_npy_header(std::string_view type, std::vector<std::size_t> const& shape,
                              bool is_column_major);

}  // namespace geokos::io::impl
