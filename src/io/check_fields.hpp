#pragma once

#include <set>

#include <geokos/io/fields.hpp>

#include "text_reader.hpp"

namespace geokos::io::impl {

/// Requires distinct names and `count` values per field. `count` is a double because a grid's may overflow.
inline void check_fields(Fields const& fields, double count, char const* items) {
  std::set<std::string_view> names;
  for (Field const& field : fields) {
    if (static_cast<double>(field.size()) != count) {
      throw_error(Errc::wrong_extent, "the field ", quote_text(field.name), " has ", field.size(),
                  " values for ", to_text(count), ' ', items);
    }
    if (!names.insert(field.name).second)
      throw_error(Errc::invalid_argument, "two fields are named ", quote_text(field.name));
  }
}

/// Requires each field from a rank-3 View to have the extents `counts`.
inline void check_extents(Fields const& fields, Vec3<int> counts) {
  for (Field const& field : fields) {
    Vec3<int> const extents = field.extents.value_or(counts);
    if (extents == counts) continue;
    throw_error(Errc::wrong_extent, "the field ", quote_text(field.name), " has the extents ", extents.x,
                " x ", extents.y, " x ", extents.z, "; expected ", counts.x, " x ", counts.y, " x ",
                counts.z);
  }
}

}  // namespace geokos::io::impl
