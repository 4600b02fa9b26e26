#pragma once

#include <string>
#include <string_view>

// Each function takes any bytes and returns valid UTF-8. A byte that is not part of a UTF-8 character, or
// that the format cannot represent, becomes the four characters \xHH, so distinct names stay distinct.

namespace geokos::io::impl {

/// The text for an XML attribute value or element, without enclosing quotes.
std::string escape_xml(std::string_view text);

/// A JSON string, with its quotes.
std::string quote_json(std::string_view text);

/// A field of a CSV file (RFC 4180), quoted if necessary. Text that a spreadsheet would evaluate as a formula
/// gets a leading apostrophe.
std::string quote_csv(std::string_view text);

}  // namespace geokos::io::impl
