#include <iomanip>
#include <iostream>

#include <geokos/io/point_list.hpp>

#include "../io/file.hpp"
#include "../io/text_reader.hpp"
#include "../io/write_rows.hpp"
#include "output.hpp"

namespace geokos::cli {

std::string get_output_extension(std::string const& output) {
  std::string extension = io::impl::to_lower(std::filesystem::path(output).extension().string());
  if (output.empty() || (extension.empty() && io::impl::is_stream(output))) return ".txt";
  return extension;
}

void check_output(std::string const& output, std::vector<std::string_view> const& extensions) {
  if (output.empty()) return;
  if (std::ranges::find(extensions, get_output_extension(output)) == extensions.end()) {
    std::string list;
    for (std::string_view const extension : extensions) {
      if (!list.empty()) list += extension == extensions.back() ? " or " : ", ";
      list += extension;
    }
    impl::throw_error(Errc::invalid_argument, output, ": expected the extension ", list);
  }
  io::impl::check_writable(output);
}

void check_point_output(std::string const& output) {
  std::string const extension = get_output_extension(output);
  if (extension == ".vti")
    impl::throw_error(Errc::invalid_argument, output, ": a .vti file needs --grid; use .vtu for points");
  if (extension == ".png")
    impl::throw_error(Errc::invalid_argument, output, ": an image needs --slice; use .vtu for points");
  check_output(output, {".txt", ".csv", ".npy", ".vtu"});
}

void check_inputs(std::string const& output, std::initializer_list<std::string> inputs) {
  std::error_code error;
  for (auto const& input : inputs) {
    if (input.empty()) continue;
    io::impl::check_readable(input);
    if (std::filesystem::is_regular_file(output, error) && std::filesystem::equivalent(input, output, error))
      impl::throw_error(Errc::invalid_argument, output, ": the output would overwrite an input");
  }
}

std::vector<Vec3d> read_query_points(std::string const& path, std::vector<std::string> const& columns,
                                     int dimension) {
  std::vector<Vec3d> points = io::read_points(path, {.columns = columns, .dimension = dimension});
  if (points.empty()) impl::throw_error(Errc::file_format, path, ": the file has no points");
  return points;
}

void append_columns(std::string const& name, std::vector<double> const& values, std::size_t width,
                    io::Fields& columns) {
  std::size_t const count = values.size() / width;
  if (width == 3) {
    std::vector<Vec3d> vectors(count);
    for (std::size_t i = 0; i < count; ++i)
      vectors[i] = {values[3 * i], values[3 * i + 1], values[3 * i + 2]};
    columns.emplace_back(name, std::move(vectors));
    return;
  }
  for (std::size_t component = 0; component < width; ++component) {
    std::vector<double> scalars(count);
    for (std::size_t i = 0; i < count; ++i) scalars[i] = values[i * width + component];
    columns.emplace_back(width == 1 ? name : name + '_' + std::to_string(component), std::move(scalars));
  }
}

void write_at_points(std::string const& output, std::span<Vec3d const> points, io::Fields const& fields) {
  std::string const extension = get_output_extension(output);
  if (output.empty()) {
    io::impl::write_rows(std::cout, fields);
  } else if (extension == ".csv") {
    io::Fields columns = fields;
    columns.insert(columns.begin(), io::impl::borrow_field("", points));
    io::write_csv(output, columns);
  } else if (extension == ".npy") {
    io::write_npy(output, fields);
  } else if (extension == ".vtu") {
    io::write_vtu(output, points, fields);
  } else {
    io::impl::write_file(output, [&](std::ostream& stream) { io::impl::write_rows(stream, fields); });
  }
}

void print_timing(double build_seconds, double query_seconds) {
  std::cerr << std::fixed << std::setprecision(6) << "build_seconds: " << build_seconds
            << "\nquery_seconds: " << query_seconds << '\n';
}

}  // namespace geokos::cli
