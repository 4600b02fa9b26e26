#include <set>

#include <geokos/io/point_list.hpp>

#include "file.hpp"
#include "readers.hpp"
#include "text_reader.hpp"

namespace geokos::io {
namespace {

void check_options(PointListOptions const& options) {
  auto const& [columns, dimension] = options;
  if (dimension != 2 && dimension != 3)
    impl::throw_error(Errc::invalid_argument, "dimension is ", dimension, "; expected 2 or 3");
  if (!columns.empty() && (std::ssize(columns) < dimension || columns.size() > 3)) {
    impl::throw_error(Errc::invalid_argument, "--columns has ", columns.size(), " entries; expected ",
                      dimension == 2 ? "2 or 3" : "3, or 2 with a planar mesh");
  }
  if (std::set<std::string>(columns.begin(), columns.end()).size() != columns.size())
    impl::throw_error(Errc::invalid_argument, "--columns repeats a column");
}

}  // namespace

std::vector<Vec3d> read_points(std::filesystem::path const& path, PointListOptions const& options) {
  check_options(options);
  if (impl::has_extension(path, ".ply")) {
    if (!options.columns.empty())
      impl::throw_error(Errc::invalid_argument, path.string(), ": --columns does not apply to a .ply file");
    return impl::parse_file(path, impl::parse_ply).vertices;
  }
  auto* const parse = impl::has_extension(path, ".npy") ? impl::parse_npy : impl::parse_table;
  return impl::parse_file(
      path, [&](std::string const& name, std::string_view bytes) { return parse(name, bytes, options); });
}

}  // namespace geokos::io
