#include "../record_reader.hpp"
#include "foam_parser.hpp"

namespace geokos::io::impl::foam {
namespace {

bool is_space(char c) {
  return c == ' ' || (c >= '\t' && c <= '\r');
}

bool is_delimiter(char c) {
  return is_space(c) || c == ')' || c == '(' || c == ';' || c == '{' || c == '}' || c == '"' || c == '/';
}

/// Parses whitespace and an unsigned integer of up to 9 digits, and returns its end, or null if there is
/// none. It needs no bounds check, because the text ends with a zero byte.
inline char const* read_plain_label(char const* text, int& label) {
  while (is_space(*text)) ++text;
  char const* const begin = text;
  unsigned value = 0;
  for (unsigned digit = 0; (digit = static_cast<unsigned char>(*text) - unsigned{'0'}) < 10; ++text)
    value = 10 * value + digit;
  label = static_cast<int>(value);
  return text == begin || text - begin > 9 ? nullptr : text;
}

/// Appends such integers while whitespace or a closing parenthesis follows, and returns the end of the last.
inline char const* read_plain_labels(char const* text, std::vector<int>& labels) {
  int label = 0;
  for (char const* end = nullptr; (end = read_plain_label(text, label)) != nullptr; text = end) {
    if (!is_space(*end) && *end != ')') break;
    labels.push_back(label);
  }
  return text;
}

}  // namespace

Parser::Parser(std::string name, std::string bytes)
    : name_(std::move(name)), bytes_(std::make_shared<std::string const>(std::move(bytes))), rest_(*bytes_) {
  if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
  if (peek() == 'F' && rest_.starts_with("FoamFile")) read_header();
}

void Parser::read_header() {
  read_word();
  Entries entries = read_dictionary();
  std::string const& format = entries["format"];
  if (!format.empty() && format != "ascii" && format != "binary")
    throw_error("format is ", quote_text(format), "; expected ascii or binary");
  header_.class_name = entries["class"];
  header_.is_binary = format == "binary";

  std::string const& arch = entries["arch"];
  if (arch.find("MSB") != std::string::npos) header_.byte_order = std::endian::big;
  auto const get_size = [&](std::string const& type) -> std::size_t {
    if (arch.find(type + "=32") != std::string::npos) return 4;
    if (arch.find(type + "=64") != std::string::npos) return 8;
    if (header_.is_binary && arch.find(type) != std::string::npos)
      throw_error("arch is ", quote_text(arch), "; expected a ", type, " of 32 or 64 bits");
    return 0;
  };
  header_.label_size = get_size("label");
  header_.scalar_size = get_size("scalar");
}

void Parser::skip_past(std::string_view terminator) {
  std::size_t const end = rest_.find(terminator, terminator.size());
  if (end == std::string_view::npos) throw_error("the closing ", terminator, " is missing");
  rest_.remove_prefix(end + terminator.size());
}

void Parser::skip_comment() {
  if (rest_.starts_with("/*")) return skip_past("*/");
  rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
}

char Parser::skip_to_token() {
  while (!rest_.empty()) {
    char const c = rest_.front();
    if (is_space(c)) {
      rest_.remove_prefix(1);
    } else if (c == '/' && (rest_.starts_with("//") || rest_.starts_with("/*"))) {
      skip_comment();
    } else {
      return c;
    }
  }
  return 0;
}

bool Parser::is_at_end() {
  return peek() == 0 && rest_.empty();
}

void Parser::expect_end() {
  accept(';');
  if (!is_at_end()) throw_unexpected("the end of the file");
}

std::string Parser::read_word() {
  if (peek() == '"') {
    std::string_view const start = rest_;
    skip_past("\"");
    return std::string(start.substr(1, start.size() - rest_.size() - 2));
  }
  // A word may contain balanced parentheses, as in div(phi,U).
  std::size_t length = 0;
  for (int depth = 0; length < rest_.size(); ++length) {
    char const c = rest_[length];
    if (length > 0 && c == '(') {
      ++depth;
    } else if (depth > 0 && c == ')') {
      --depth;
    } else if (is_delimiter(c)) {
      break;
    }
  }
  if (length == 0) throw_unexpected("a keyword");
  std::string word(rest_.substr(0, length));
  rest_.remove_prefix(length);
  return word;
}

std::string Parser::read_value() {
  bool const is_dictionary = peek() == '{';
  std::string value;
  for (int depth = 0; depth > 0 || !is_dictionary || value.empty();) {
    std::size_t const size = rest_.size();
    if (depth == 0 && accept(';')) break;
    char const c = peek();
    if (rest_.size() != size) value += ' ';
    if (rest_.empty() || (c == '}' && depth == 0)) throw_unexpected("\";\"");
    std::string_view const start = rest_;
    if (c == '"' || rest_.starts_with("#{")) {
      skip_past(c == '"' ? "\"" : "#}");
    } else {
      depth += (c == '{' ? 1 : 0) - (c == '}' ? 1 : 0);
      rest_.remove_prefix(1);
    }
    value += start.substr(0, start.size() - rest_.size());
  }
  return std::string(trim(value));
}

Entries Parser::read_dictionary() {
  Entries entries;
  for (expect('{'); !accept('}');) {
    if (accept(';')) continue;
    std::string const keyword = read_word();
    entries[keyword] = read_value();
  }
  return entries;
}

template <class T>
T Parser::read_number(char const* expected) {
  T value{};
  peek();
  std::size_t const length = read_leading_number(rest_, value);
  if (length == 0 || (length < rest_.size() && !is_delimiter(rest_[length]))) throw_unexpected(expected);
  rest_.remove_prefix(length);
  return value;
}

int Parser::begin_list() {
  int const count = peek() == '(' ? -1 : read_number<int>("the size of a list");
  expect('(');
  return count;
}

bool Parser::accept_list_end(int declared_count, std::size_t count) {
  if (!accept(')')) return false;
  if (declared_count >= 0 && count != static_cast<std::size_t>(declared_count))
    throw_error("the list has ", count, " items, but declares ", declared_count);
  return true;
}

template <class T>
void Parser::read_tuple(std::vector<T>& values, int tuple_size) {
  char const* const expected = std::integral<T> ? "an integer below 2^31" : "a number";
  if (tuple_size == 0) return values.push_back(read_number<T>(expected));
  expect('(');
  for (int k = 0; k < tuple_size; ++k) values.push_back(read_number<T>(expected));
  expect(')');
}

template void Parser::read_tuple(std::vector<double>&, int);

template <class T>
void Parser::read_binary(std::vector<T>& values, std::size_t count) {
  auto const is_closed = [&](std::size_t size) {
    return count * size < rest_.size() && rest_[count * size] == ')';
  };
  std::size_t size = std::integral<T> ? header_.label_size : header_.scalar_size;
  // The releases of openfoam.org write no arch, so the closing parenthesis gives the size.
  if (size == 0) size = is_closed(sizeof(T)) ? sizeof(T) : 12 - sizeof(T);
  if (!is_closed(size))
    throw_error("the list does not end after its ", count, " numbers; the file is truncated or corrupt");

  reserve_more(values, count);
  values.resize(values.size() + count);
  T* const output = values.data() + (values.size() - count);
  if (size == sizeof(T) && header_.byte_order == std::endian::native) {
    rest_.copy(reinterpret_cast<char*>(output), count * size);
  } else {
    using Other = std::conditional_t<std::integral<T>, std::int64_t, float>;
    for (std::size_t i = 0; i < count; ++i) {
      char const* const data = rest_.data() + i * size;
      if (size == sizeof(T)) {
        output[i] = decode<T>(data, header_.byte_order);
        continue;
      }
      auto const value = decode<Other>(data, header_.byte_order);
      output[i] = static_cast<T>(value);
      if constexpr (std::integral<T>) {
        if (output[i] != value) throw_error("label ", i, " is ", value, "; expected an integer below 2^31");
      }
    }
  }
  rest_.remove_prefix(count * size + 1);
}

template <class T>
void Parser::read_list(std::vector<T>& values, int tuple_size, std::size_t max_uniform_count) {
  auto const width = static_cast<std::size_t>(std::max(tuple_size, 1));
  int declared_count = -1;
  if (peek() != '(') {
    declared_count = read_number<int>("the size of a list");
    if (declared_count < 0) throw_error("the size of a list is ", declared_count);
    auto const count = static_cast<std::size_t>(declared_count);
    if (accept('{')) {
      if (count > max_uniform_count)
        throw_error("a uniform list has ", count, " items; expected at most ", max_uniform_count);
      std::vector<T> tuple;
      read_tuple(tuple, tuple_size);
      for (std::size_t i = 0; i < count; ++i) values.insert(values.end(), tuple.begin(), tuple.end());
      return expect('}');
    }
    if (header_.is_binary) {
      if (count == 0 && peek() != '(') return;
      expect('(');
      return read_binary(values, count * width);
    }
    if (count * width > rest_.size() / 2)
      throw_error(count, " items do not fit in the ", rest_.size(),
                  " remaining bytes; the file is truncated");
    reserve_more(values, count * width);
  }
  expect('(');
  std::size_t const start = values.size();
  if constexpr (std::integral<T>) {
    char const* const text = bytes_->c_str() + (bytes_->size() - rest_.size());
    rest_.remove_prefix(read_plain_labels(text, values) - text);
  }
  while (peek() != ')') read_tuple(values, tuple_size);
  accept_list_end(declared_count, (values.size() - start) / width);
}

void Parser::read_plain_faces(std::vector<std::int64_t>& offsets, std::vector<int>& nodes) {
  if (header_.is_binary) return;
  char const* text = rest_.data();
  for (int count = 0;;) {
    char const* end = read_plain_label(text, count);
    if (end == nullptr || *end != '(') break;
    end = read_plain_labels(end + 1, nodes);
    if (*end != ')' || std::ssize(nodes) != offsets.back() + count) break;
    offsets.push_back(std::ssize(nodes));
    text = end + 1;
  }
  nodes.resize(offsets.back());
  rest_.remove_prefix(text - rest_.data());
}

void Parser::read_labels(std::vector<int>& labels, std::size_t max_uniform_count) {
  read_list(labels, 0, max_uniform_count);
}

void Parser::read_scalars(std::vector<double>& scalars, int tuple_size, std::size_t max_uniform_count) {
  read_list(scalars, tuple_size, max_uniform_count);
}

std::vector<Parser> Parser::read_blocks() {
  std::vector<Parser> blocks;
  while (!is_at_end()) {
    auto const size = read_number<std::uint64_t>("the size of a block");
    expect('(');
    if (size >= rest_.size()) throw_error("block ", blocks.size(), " is truncated");
    Parser block(name_ + ": processor" + std::to_string(blocks.size()), std::string(rest_.substr(0, size)));
    if (!blocks.empty() && block.header_.class_name.empty()) block.header_ = blocks[0].header_;
    blocks.push_back(std::move(block));
    rest_.remove_prefix(size);
    expect(')');
  }
  return blocks;
}

std::string Parser::format_position() const {
  std::string_view const consumed(bytes_->data(), bytes_->size() - rest_.size());
  if (header_.is_binary) return name_ + ": before byte " + std::to_string(consumed.size()) + ": ";
  auto const line_count = std::max(std::ranges::count(consumed, '\n'), std::ranges::count(consumed, '\r'));
  return name_ + ':' + std::to_string(line_count + 1) + ": ";
}

void Parser::throw_unexpected(std::string_view expected) {
  if (is_at_end()) throw_error("expected ", expected, ", but the file ends; it is truncated");
  if (rest_.substr(0, 4).find('\0') != std::string_view::npos && !header_.is_binary)
    throw_error("expected ", expected, ", but found a zero byte; save the file as UTF-8 text");
  throw_error("expected ", expected, ", but found ",
              quote_text(rest_.substr(0, rest_.find_first_of("\r\n"))));
}

}  // namespace geokos::io::impl::foam
