#include <array>
#include <utility>

#include "text_reader.hpp"

namespace geokos::io::impl {

namespace {

/// A # starts a comment, except in a number such as "1.#INF" or in a spreadsheet's error value.
std::string_view strip_comment(std::string_view line) {
  static constexpr std::array errors{"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!"};
  std::size_t const hash = line.find('#');
  if (hash == std::string_view::npos || (hash > 0 && line[hash - 1] == '.')) return line;
  auto const is_at_hash = [&](char const* error) { return line.substr(hash).starts_with(error); };
  return std::ranges::any_of(errors, is_at_hash) ? line : line.substr(0, hash);
}

}  // namespace

std::string quote_text(std::string_view text) {
  constexpr std::size_t max_length = 40;
  std::string result = "\"";
  for (char const c : text.substr(0, max_length)) {
    auto const byte = static_cast<unsigned char>(c);
    if (byte >= ' ' && byte <= '~') {
      result += c;
    } else {
      result += {'\\', 'x', "0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    }
  }
  return result + (text.size() > max_length ? "...\"" : "\"");
}

TextReader::TextReader(std::string name, std::string_view bytes, std::size_t min_text_size)
    : name_(std::move(name)), bytes_(bytes), next_(bytes.starts_with("\xef\xbb\xbf") ? 3 : 0) {
  if (auto const zero = bytes.substr(0, min_text_size).find('\0'); zero != std::string_view::npos) {
    geokos::impl::throw_error(Errc::file_format, name_, ": byte ", zero,
                              " is zero, so this is binary or UTF-16; save it as UTF-8 text");
  }
}

bool TextReader::read_raw_line() {
  line_ = {};
  if (next_ >= bytes_.size()) return false;
  std::size_t const end = std::min(find_next('\n', next_, next_lf_), find_next('\r', next_, next_cr_));
  whole_line_ = bytes_.substr(next_, end - next_);
  next_ = std::min(end + (bytes_.substr(end).starts_with("\r\n") ? 2 : 1), bytes_.size());
  ++line_number_;
  return true;
}

bool TextReader::read_line() {
  for (std::size_t begin = next_; read_raw_line(); begin = next_) {
    bool const has_hash = find_next('#', begin, next_hash_) < next_;
    line_ = trim(has_hash ? strip_comment(whole_line_) : whole_line_);
    if (!line_.empty()) return true;
  }
  return false;
}

std::string_view TextReader::read_word() {
  while (line_ == "\\" && read_line()) {
  }
  std::size_t length = 0;
  while (length < line_.size() && !is_blank(line_[length])) ++length;
  if (length == line_.size() && line_.ends_with('\\')) --length;
  auto const found = line_.substr(0, length);
  consume(length);
  return found;
}

Vec3d TextReader::read_vertex() {
  Vec3d p{};
  for (int axis = 0; axis < 3; ++axis) {
    p[axis] = read_number<double>("a finite coordinate");
    if (!geokos::impl::is_finite(p[axis])) throw_unexpected("a finite coordinate", to_text(p[axis]));
  }
  return p;
}

void TextReader::throw_unexpected(std::string_view expected, std::string_view found) const {
  throw_error(
      "expected ", expected, ", but ", found.empty() ? "the line ends" : "found " + quote_text(found),
      found.find(',') == std::string_view::npos ? "" : "; write numbers with a decimal point and no commas");
}

}  // namespace geokos::io::impl
