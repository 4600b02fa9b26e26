#include <map>
#include <utility>

#include "table_fields.hpp"
#include "table_header.hpp"
#include "text_reader.hpp"

namespace geokos::io::impl {
namespace {

bool is_listed(std::string_view word, std::initializer_list<std::string_view> list) {
  return std::ranges::find(list, word) != list.end();
}

bool is_position_word(std::string_view word) {
  if (word.size() > 3 && word.ends_with('s')) word.remove_suffix(1);
  return is_listed(word, {"coord", "coordinate", "pos", "position", "point", "loc", "location", "center",
                          "centre", "centroid", "node", "vertex", "probe"});
}

/// Removes a label before the names: LAMMPS's "ITEM: ATOMS", Tecplot's "VARIABLES =", or "Columns:".
std::string_view strip_prefix(std::string_view line) {
  constexpr std::string_view lammps = "item: atoms";
  if (matches(line.substr(0, lammps.size()), lammps)) return line.substr(lammps.size());
  std::size_t const end = line.find_first_of(":=");
  if (end == std::string_view::npos) return line;
  bool const is_label = is_listed(to_lower(trim(line.substr(0, end))), {"variables", "columns", "fields"});
  return is_label ? line.substr(end + 1) : line;
}

std::string_view strip_unit(std::string_view name) {
  return trim(name.substr(0, name.find_first_of("[(")));
}

/// The lowercase words of `name`, without a unit of length at its end.
std::vector<std::string> split_words(std::string_view name) {
  std::vector<std::string> words(1);
  for (char const c : strip_unit(name)) {
    if (std::string_view(" \t_-.:/").find(c) == std::string_view::npos) {
      words.back() += to_lower(c);
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  if (words.size() > 1 && is_listed(words.back(), {"m", "km", "cm", "mm", "um", "in", "ft"}))
    words.pop_back();
  return words;
}

/// A column name, split into its axis and the rest.
struct AxisName {
  int axis = 0;
  std::string stem;
};

std::optional<AxisName> parse_axis_name(std::string_view name) {
  std::vector<std::string> words = split_words(name);
  for (std::size_t i = 0; i < words.size(); ++i) {
    std::string& word = words[i];
    int axis = 0;
    if (is_listed(word, {"x", "y", "z"})) {
      axis = word[0] - 'x';
      word.clear();
    } else if (i == 1 && is_listed(word, {"0", "1", "2"}) && is_listed(words[0], {"points", "coordinates"})) {
      axis = word[0] - '0';
      word.clear();
    } else if (word[0] >= 'x' && word[0] <= 'z' && is_position_word(word.substr(1))) {
      axis = word[0] - 'x';
      word.erase(0, 1);
    } else if (word.back() >= 'x' && word.back() <= 'z' &&
               is_position_word(word.substr(0, word.size() - 1))) {
      axis = word.back() - 'x';
      word.pop_back();
    } else {
      continue;
    }
    std::string stem;
    for (std::string const& other : words) stem += other;
    return AxisName{axis, stem};
  }
  return std::nullopt;
}

int get_priority(std::string_view stem) {
  if (stem.empty()) return 2;
  return is_position_word(stem) ? 1 : 0;
}

}  // namespace

ColumnNames split_header(std::string_view line, char separator) {
  if (std::size_t const length = get_comment_marker_length(trim(line)); length > 0) {
    line = trim(line).substr(length);
    while (line.starts_with('#')) line.remove_prefix(1);
  }
  TableFields fields;
  split_fields(strip_row(strip_prefix(separator == '\t' ? line : trim(line))), separator, fields);
  ColumnNames names;
  bool in_unit = false;
  for (auto const& [text, is_quoted] : fields) {
    if (separator == ' ' && !names.empty() && (in_unit || text.starts_with('[') || text.starts_with('('))) {
      (names.back() += ' ') += text;
    } else {
      names.emplace_back(text);
    }
    if (std::size_t const bracket = text.find_last_of("[]()");
        bracket != std::string_view::npos && !is_quoted)
      in_unit = text[bracket] == '[' || text[bracket] == '(';
  }
  return names;
}

AxisColumns find_axis_columns(ColumnNames const& names) {
  std::map<std::string, AxisColumns> by_stem;
  for (std::size_t index = 0; index < names.size(); ++index) {
    auto const name = parse_axis_name(names[index]);
    if (!name) continue;
    AxisColumns& columns = by_stem[name->stem];
    if (std::exchange(columns.indices[name->axis], index)) columns.is_ambiguous = true;
  }
  auto const used_count = std::ranges::count_if(names, [](std::string const& name) { return !name.empty(); });
  AxisColumns best;
  std::array<int, 3> best_score{};
  for (auto const& [stem, columns] : by_stem) {
    int const priority = get_priority(stem);
    std::array const score{int{priority > 0 && columns.count() > 1}, columns.count(), priority};
    if (score == best_score) best.is_ambiguous = true;
    if (score <= best_score) continue;
    best_score = score;
    best = columns;
    if (priority == 0 && used_count > 3) best.is_ambiguous = true;
  }
  return best;
}

std::vector<std::size_t> find_named_columns(ColumnNames const& names, std::string_view name) {
  std::string const lower = to_lower(name);
  std::vector<std::size_t> exact;
  std::vector<std::size_t> inexact;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (names[index] == name) exact.push_back(index);
    if (matches(names[index], lower) || matches(strip_unit(names[index]), lower)) inexact.push_back(index);
  }
  return exact.empty() ? inexact : exact;
}

}  // namespace geokos::io::impl
