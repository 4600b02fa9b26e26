#include <unistd.h>

#include "../io/file.hpp"
#include "../io/text_reader.hpp"
#include "field_plan.hpp"
#include "image.hpp"
#include "output.hpp"

namespace geokos::cli {

using io::impl::has_extension;

namespace {

SlicePlane parse_plane(std::string const& text) {
  std::size_t const equals = text.find('=');
  std::string const name = io::impl::to_lower(io::impl::trim(text.substr(0, equals)));
  double position = 0;
  if (equals == std::string::npos || (name != "x" && name != "y" && name != "z") ||
      !io::impl::from_text(io::impl::trim(text.substr(equals + 1)), position) || !impl::is_finite(position)) {
    impl::throw_error(Errc::invalid_argument, "--slice is ", io::impl::quote_text(text),
                      "; expected an axis and a coordinate, such as z=0.5");
  }
  return {name[0] - 'x', position};
}

double get_margin(Box<double> const& box) {
  return max_norm(box.extent()) / 10;
}

}  // namespace

std::optional<SlicePlane> check_field_options(FieldOptions const& options) {
  std::optional<SlicePlane> slice;
  if (!options.slice.empty()) slice = parse_plane(options.slice);
  bool const is_image = has_extension(options.output, ".png");
  if (is_image && !slice)
    impl::throw_error(Errc::invalid_argument, options.output, ": an image needs --slice");
  if (is_image) {
    check_output(options.output, {".png"});
  } else {
    check_output(options.output, {".vti", ".npy", ".txt"});
  }
  return slice;
}

Box<double> pad_box(Box<double> const& box) {
  return {box.low - get_margin(box), box.high + get_margin(box)};
}

void check_grid_memory(int size, int dimensions, double item_bytes, char const* items) {
  double const bytes = std::pow(size, dimensions) * item_bytes;
  double const memory =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (bytes > memory) {
    impl::throw_error(Errc::too_large, "a grid of ", size, '^', dimensions, ' ', items, " needs ",
                      bytes / 1e9, " GB, but this machine has ", memory / 1e9);
  }
}

FieldPlan::FieldPlan(FieldOptions options)
    : options_(std::move(options)), slice_(check_field_options(options_)) {
  if (options_.grid == 0) options_.grid = slice_ ? 1024 : 128;
  check_memory(2);
}

void FieldPlan::check_memory(int dimensions) const {
  // A pixel takes 8 bytes for its value, 3 for its color, and at most 3 encoded.
  check_grid_memory(options_.grid, dimensions, has_extension(options_.output, ".png") ? 14 : 8, "points");
}

RegularGrid<double> FieldPlan::make_padded_grid(Box<double> const& box) const {
  double const margin = get_margin(box);
  return {box.low - margin, (box.extent() + 2 * margin) / (options_.grid - 1),
          Vec3<int>::filled(options_.grid)};
}

RegularGrid<double> FieldPlan::make_planar_grid(Box<double> const& box) const {
  if (slice_) return make_grid(box);
  RegularGrid<double> grid = make_padded_grid(box);
  grid.origin.z = box.low.z;
  grid.counts.z = 1;
  return grid;
}

RegularGrid<double> FieldPlan::make_grid(Box<double> const& box) const {
  RegularGrid<double> grid = make_padded_grid(box);
  if (!slice_) {
    check_memory(3);
    return grid;
  }

  // Pixels are square, and the longer side has `options_.grid` of them.
  grid.spacing[slice_->axis] = 0;
  double const pixel_size = max_norm(grid.spacing);
  if (!(pixel_size > 0 && impl::is_finite(pixel_size)))
    impl::throw_error(Errc::invalid_argument, "the surface has no extent to slice");
  for (int axis = 0; axis < 3; ++axis)
    grid.counts[axis] =
        1 + static_cast<int>(std::lround(grid.spacing[axis] / pixel_size * (options_.grid - 1)));
  grid.spacing = Vec3d::filled(pixel_size);
  grid.origin[slice_->axis] = slice_->position;
  return grid;
}

void FieldPlan::write(RegularGrid<double> const& grid, std::string const& name,
                      std::span<double const> values) const {
  io::Field field = io::impl::borrow_field(name, values);
  field.extents = grid.counts;
  if (slice_ && has_extension(options_.output, ".png")) {
    write_distance_image(options_.output, grid.counts[slice_->axis == 0 ? 1 : 0], grid.spacing.x, values);
  } else if (has_extension(options_.output, ".vti")) {
    io::write_vti(options_.output, grid, {field});
  } else {
    write_at_points(options_.output, {}, {field});
  }
}

}  // namespace geokos::cli
