#include <optional>

#include "table_fields.hpp"
#include "table_header.hpp"
#include "table_layout.hpp"
#include "text_reader.hpp"

namespace geokos::io::impl {
namespace {

struct Line {
  std::size_t number = 0;  ///< one-based, or 0 for no line
  std::string_view text;
};

bool is_comment(std::string_view line) {
  return get_comment_marker_length(trim(line)) > 0;
}

bool is_number(TableField const& field) {
  double value = 0;
  return parse_decimal_comma(field.text, value);
}

std::optional<std::size_t> parse_column_index(std::string_view text) {
  std::size_t index = 0;
  return from_text(text, index) ? std::optional(index) : std::nullopt;
}

TableFields split_row(std::string_view line) {
  TableFields fields;
  std::string_view const row = strip_row(line);
  char const separator = detect_separator(row);
  split_fields(row, separator == '\t' ? ' ' : separator, fields);
  return fields;
}

/// Without a header, whether `line` is a data row rather than a title. A malformed row must count as one.
bool resembles_row(std::string_view line) {
  TableFields const fields = split_row(line);
  if (fields.empty()) return line.find("\t\t") != std::string_view::npos;
  double value = 0;
  std::string_view const first = fields[0].text;
  if (read_leading_number(first, value) > 0 && std::ranges::any_of(first, is_digit)) return true;
  auto const is_value = [](TableField const& field) {
    return is_number(field) || is_missing_value(field.text);
  };
  return std::ranges::count_if(fields, is_value) >= 2;
}

class LayoutFinder {
 public:
  LayoutFinder(std::string const& name, std::string_view bytes, PointListOptions const& options)
      : start_(name, bytes), options_(options) {}

  TableLayout find() && {
    find_header();
    find_first_row();
    if (first_row_.number == 0 && header_.number == 0) {
      if (title_.number != 0)
        start_.throw_error_at(title_.number, "expected x y z, but the file has no numbers");
      return {.first_row_line = SIZE_MAX, .columns = {}};
    }
    choose_separator();
    if (header_.number != 0) check_header_width();
    layout_.header_line = header_.number;
    layout_.first_row_line = first_row_.number != 0 ? first_row_.number : SIZE_MAX;
    if (header_.number != 0) {
      select_named_columns();
    } else {
      select_by_position();
    }
    return std::move(layout_);
  }

 private:
  bool has_named_option() const {
    return !std::ranges::all_of(options_.columns,
                                [](auto& text) { return parse_column_index(text).has_value(); });
  }

  bool is_header(std::string_view line) const {
    auto const has_names = [&](char separator) {
      ColumnNames const names = split_header(line, separator);
      auto const is_present = [&](std::string const& column) {
        return parse_column_index(column) || !find_named_columns(names, column).empty();
      };
      return find_axis_columns(names).count() >= 2 ||
             (has_named_option() && std::ranges::all_of(options_.columns, is_present));
    };
    char const separator = detect_separator(line);
    return has_names(separator) || (separator == '\t' && has_names(' '));
  }

  /// The last line with the names of coordinates, before the numbers begin.
  void find_header() {
    bool has_seen_numbers = false;
    for (TextReader text = start_; text.read_raw_line();) {
      std::string_view const line = text.get_line();
      // A comment below a header with explicit separators only describes it.
      if (is_comment(line) && !is_comment(header_.text) && detect_separator(header_.text) != ' ') continue;
      if (is_header(line)) {
        header_ = {text.line_number(), line};
      } else if (!is_comment(line)) {
        // A title may have several numbers, as in "Run 12 on 3 May 2024".
        TableFields const fields = split_row(line);
        auto const number_count = std::ranges::count_if(fields, is_number);
        if (number_count < options_.dimension) continue;
        if (header_.number != 0 || has_seen_numbers || 2 * number_count > std::ssize(fields)) return;
        has_seen_numbers = true;
      }
    }
  }

  void find_first_row() {
    for (TextReader text = start_; text.read_raw_line();) {
      std::string_view const line = text.get_line();
      if (text.line_number() <= header_.number || is_comment(line)) continue;
      bool const is_empty = trim(line).empty();
      bool const is_tecplot_zone =
          matches(trim(line).substr(0, 5), "zone ") && line.find('=') != std::string_view::npos;
      if (is_empty || is_tecplot_zone) continue;
      if (header_.number != 0 || resembles_row(line)) {
        first_row_ = {text.line_number(), line};
        return;
      }
      title_ = {text.line_number(), line};
    }
  }

  /// Tabs are separators if they give the row the header's width, and otherwise whitespace for alignment.
  void choose_separator() {
    std::string_view const row = strip_row(first_row_.text);
    bool const has_header = header_.number != 0;
    char header_separator = has_header ? detect_separator(header_.text) : '\t';
    char separator = first_row_.number != 0 ? detect_separator(row) : header_separator;
    // A label may contain another separator.
    if (has_header && header_separator != ' ' && row.find(header_separator) != std::string_view::npos)
      separator = header_separator;
    names_ = split_header(header_.text, header_separator);
    split_fields(row, separator, row_);
    layout_.has_tabs = separator == '\t';
    if (header_separator == '\t' && has_header && !fits_header()) {
      header_separator = ' ';
      names_ = split_header(header_.text, ' ');
    }
    if (separator == '\t' && (header_separator == ' ' || (!has_header && options_.columns.empty()))) {
      separator = ' ';
      split_fields(row, separator, row_);
    }
    layout_.separator = separator;
  }

  std::size_t count_used_names() const {
    std::size_t count = names_.size();
    while (count > 0 && names_[count - 1].empty()) --count;
    return count;
  }

  bool fits_header() const {
    return first_row_.number == 0 ||
           (row_.size() >= count_used_names() && count_used_fields(row_) <= names_.size());
  }

  /// A header of another width is prose, such as "# x y z in meters", if ignoring it cannot change the
  /// columns.
  void check_header_width() {
    if (fits_header()) return;
    auto const [x, y, z] = find_axis_columns(names_).indices;
    bool const is_prose = is_comment(header_.text) || detect_separator(header_.text) != layout_.separator ||
                          layout_.separator == ' ';
    std::size_t const width = count_used_fields(row_);
    bool const agrees = x && x < y && (z ? y < z && width == 3 : width == 2);
    bool const has_indices = !options_.columns.empty() && !has_named_option();
    if (std::ranges::any_of(row_, is_number) &&
        (has_indices || (options_.columns.empty() && is_prose && agrees))) {
      header_ = {};
    } else if (std::ranges::any_of(row_, is_number)) {
      start_.throw_error_at(first_row_.number, "this row has ", width, " columns, but the header on line ",
                            header_.number, " has ", count_used_names(),
                            get_separator_advice(first_row_.text),
                            "; correct it, or select columns by index, as in --columns 2,3,4");
    }
  }

  std::size_t find_option_column(std::string const& column) const {
    if (auto const index = parse_column_index(column)) {
      if (*index >= 1 && *index <= names_.size()) return *index - 1;
    } else if (auto const found = find_named_columns(names_, column); found.size() == 1) {
      return found[0];
    }
    start_.throw_error_at(header_.number, "--columns has ", quote_text(column),
                          "; expected a name that occurs once in this header, or an index from 1 to ",
                          names_.size());
  }

  void select_named_columns() {
    layout_.column_count = count_used_names();
    layout_.max_column_count = names_.size();
    for (std::string const& column : options_.columns) layout_.columns.push_back(find_option_column(column));
    if (!options_.columns.empty()) return;
    AxisColumns const axes = find_axis_columns(names_);
    if (axes.is_ambiguous) {
      start_.throw_error_at(header_.number,
                            "the header does not identify one set of x, y and z; select the "
                            "columns by name or index, as in --columns 2,3,4");
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (auto const index = axes.indices[axis]) {
        layout_.columns.push_back(*index);
      } else if (axis < options_.dimension) {
        start_.throw_error_at(header_.number, "the header has no ", "xyz"[axis], " column; use --columns",
                              axis == 2 ? ", or a planar mesh" : "");
      }
    }
  }

  void select_by_position() {
    std::string const position = start_.name() + ':' + std::to_string(first_row_.number);
    if (std::string_view const advice = get_separator_advice(first_row_.text);
        !advice.empty() && layout_.separator == ',')
      start_.throw_error_at(first_row_.number, quote_text(first_row_.text), " is ambiguous", advice);
    layout_.column_count = count_used_fields(row_);
    layout_.max_column_count = options_.columns.empty() ? layout_.column_count : row_.size();
    if (layout_.column_count < 2) {
      start_.throw_error_at(first_row_.number, "expected a row of separate coordinates, but found ",
                            quote_text(first_row_.text), "; start a title with #");
    }
    // A header such as "time,x,pressure" contradicts the default order.
    ColumnNames const names = split_header(title_.text, layout_.separator);
    if (options_.columns.empty() && layout_.separator != ' ' && names.size() == layout_.column_count) {
      AxisColumns const axes = find_axis_columns(names);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        if (axes.indices[axis].value_or(axis) != axis)
          start_.throw_error_at(title_.number, "the header names only ", "xyz"[axis], "; use --columns");
      }
    }
    layout_.columns = select_unnamed_columns(position, layout_.max_column_count, options_);
    layout_.requires_zero_z = has_padded_z(layout_.column_count, options_);
  }

  TextReader start_;
  PointListOptions const& options_;
  Line header_;
  Line title_;  ///< the last uncommented line before the first row, if there is no header
  Line first_row_;
  ColumnNames names_;
  TableFields row_;
  TableLayout layout_;
};

}  // namespace

TableLayout find_table_layout(std::string const& name, std::string_view bytes,
                              PointListOptions const& options) {
  return LayoutFinder(name, bytes, options).find();
}

std::vector<std::size_t> select_unnamed_columns(std::string const& position, std::size_t column_count,
                                                PointListOptions const& options) {
  std::vector<std::size_t> columns;
  for (std::string const& column : options.columns) {
    std::size_t const index = parse_column_index(column).value_or(0);
    if (index < 1 || index > column_count) {
      throw_error(Errc::file_format, position, ": --columns has ", quote_text(column),
                  "; expected an index from 1 to ", column_count, ", or a name from a header");
    }
    columns.push_back(index - 1);
  }
  if (!columns.empty()) return columns;
  if (column_count > 3) {
    throw_error(Errc::file_format, position, ": there are ", column_count,
                " columns, and no header names the coordinates; select them, as in --columns ",
                options.dimension == 2 ? "1,2" : "1,2,3");
  }
  if (column_count == 3) return {0, 1, 2};
  if (column_count == 2 && options.dimension == 2) return {0, 1};
  throw_error(Errc::file_format, position, ": there are ", column_count,
              " columns; expected x y z, or x y with a planar mesh");
}

void throw_nonzero_z(std::string const& position) {
  throw_error(
      Errc::file_format, position,
      ": the mesh is planar, but there is a nonzero third column, and no header names the coordinates; "
      "select them, as in --columns 1,2");
}

char const* get_separator_advice(std::string_view row) {
  TableFields words;
  split_fields(strip_row(row), ' ', words);
  auto const has_decimal_comma = [](TableField word) {
    if (word.text.ends_with(',')) word.text.remove_suffix(1);
    return word.text.find(',') != std::string_view::npos && is_number(word);
  };
  bool const is_mixed = words.size() > 1 && row.find('.') == std::string_view::npos &&
                        std::ranges::any_of(words, has_decimal_comma);
  return is_mixed ? "; use one kind of separator, and with decimal commas, semicolons" : "";
}

}  // namespace geokos::io::impl
