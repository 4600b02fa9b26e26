#pragma once

#include <iosfwd>

#include <geokos/io/field.hpp>

namespace geokos::io::impl {

/// Writes one line of comma-separated values per row. `columns` is not empty, and its sizes are equal.
void write_rows(std::ostream& stream, Fields const& columns);

}  // namespace geokos::io::impl
