#include <cmath>

#include "readers.hpp"
#include "reserve.hpp"
#include "table_fields.hpp"
#include "table_layout.hpp"
#include "text_reader.hpp"

namespace geokos::io::impl {
namespace {

/// Whether the comma in `text` could group thousands, as in "1,250".
bool resembles_thousands(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  std::size_t const comma = text.find(',');
  return comma >= 1 && comma <= 3 && text[0] != '0' && text.size() == comma + 4 &&
         std::ranges::all_of(text.substr(comma + 1), is_digit);
}

class TableParser {
 public:
  TableParser(std::string const& name, std::string_view bytes, PointListOptions const& options)
      : layout_(find_table_layout(name, bytes, options)), text_(name, bytes) {}

  std::vector<Vec3d> parse() && {
    std::vector<Vec3d> points;
    while (text_.read_raw_line()) {
      if (text_.line_number() <= layout_.header_line) continue;
      std::string_view const line = text_.get_line();
      std::string_view const trimmed = trim(line);
      if (trimmed.empty()) {
        check_blank_line(line);
      } else if (get_comment_marker_length(trimmed) > 0) {
        check_comment(trimmed);
      } else if (text_.line_number() >= layout_.first_row_line) {
        reserve_more(points, 1);
        points.push_back(parse_row(line));
      }
    }
    check_decimal_marks();
    return points;
  }

 private:
  bool has_row_width() const {
    return fields_.size() >= layout_.column_count && count_used_fields(fields_) <= layout_.max_column_count;
  }

  void check_blank_line(std::string_view line) const {
    if (layout_.has_tabs && line.size() + 1 == layout_.column_count &&
        line.find(' ') == std::string_view::npos)
      throw_empty_row();
  }

  /// "#2,0,0,0" is either a disabled row, or a row whose label starts with #.
  void check_comment(std::string_view line) {
    if (layout_.columns.empty() || std::ranges::count(layout_.columns, 0U) > 0 ||
        line.substr(1).starts_with(' '))
      return;
    if (!split_fields(line, layout_.separator, fields_) || !has_row_width()) return;
    for (std::size_t const column : layout_.columns) {
      double value = 0;
      if (!parse_decimal_comma(get_field(column).text, value)) return;
    }
    text_.throw_error("this line could be a row or a comment; quote the label ", quote_text(fields_[0].text),
                      ", or put a space after the ", line[0]);
  }

  TableField get_field(std::size_t column) const {
    return column < fields_.size() ? fields_[column] : TableField{};
  }

  Vec3d parse_row(std::string_view line) {
    std::string_view const row = strip_row(line);
    if (!split_fields(row, layout_.separator, fields_))
      text_.throw_error("a double quote is not closed on this line");
    if (count_used_fields(fields_) == 0) throw_empty_row();
    if (!has_row_width()) {
      text_.throw_error("the row ", quote_text(trim(row)), " has ", count_used_fields(fields_),
                        count_used_fields(fields_) == 1 ? " column" : " columns", "; expected ",
                        layout_.column_count, ", as on line ",
                        layout_.header_line != 0 ? layout_.header_line : layout_.first_row_line,
                        get_separator_advice(row));
    }
    Vec3d point{};
    for (int axis = 0; axis < std::ssize(layout_.columns); ++axis) point[axis] = parse_coordinate(axis);
    if (layout_.requires_zero_z && std::abs(point.z) > 0)
      throw_nonzero_z(text_.name() + ':' + std::to_string(text_.line_number()));
    return point;
  }

  double parse_coordinate(int axis) {
    auto const [text, is_quoted] = get_field(layout_.columns[axis]);
    double value = 0;
    if (from_text(text, value)) {
      if (point_line_ == 0 && text.find('.') != std::string_view::npos) point_line_ = text_.line_number();
      return value;
    }
    bool const allows_comma = is_quoted || layout_.separator == ';' || layout_.has_tabs;
    if (!allows_comma || !parse_decimal_comma(text, value)) {
      if (!is_missing_value(text)) text_.throw_unexpected("a number", text);
      text_.throw_error("xyz"[axis], " is missing", text.empty() ? "" : ", as " + quote_text(text),
                        "; write a number or nan, or delete the row");
    }
    if (comma_line_ == 0) comma_line_ = text_.line_number();
    is_comma_decimal_ = is_comma_decimal_ || layout_.separator == ';' || !resembles_thousands(text);
    return value;
  }

  void check_decimal_marks() const {
    if (comma_line_ == 0) return;
    if (point_line_ != 0) {
      text_.throw_error_at(comma_line_, "a number has a comma, but one on line ", point_line_,
                           " has a point; use one decimal mark, and no thousands separator");
    }
    if (!is_comma_decimal_) {
      text_.throw_error_at(comma_line_,
                           "the comma in a number could be a decimal mark or a thousands separator; "
                           "write numbers with a decimal point and no commas");
    }
  }

  [[noreturn]] void throw_empty_row() const {
    text_.throw_error("this row is empty; delete it, or write nan for each coordinate");
  }

  TableLayout layout_;
  TextReader text_;
  TableFields fields_;
  std::size_t point_line_ = 0;  ///< the first line with a decimal point in a coordinate, or 0
  std::size_t comma_line_ = 0;
  bool is_comma_decimal_ = false;
};

}  // namespace

std::vector<Vec3d> parse_table(std::string const& name, std::string_view bytes,
                               PointListOptions const& options) {
  return TableParser(name, bytes, options).parse();
}

}  // namespace geokos::io::impl
