#include <algorithm>
#include <numbers>
#include <ostream>
#include <vector>

#include <png.h>

#include <geokos/math/vec3.hpp>

#include "../io/file.hpp"
#include "image.hpp"

namespace geokos::cli {
namespace {

constexpr Vec3d light{250, 248, 240};
constexpr Vec3d blue{20, 90, 190};

/// The color for a `distance` in pixels, in an image whose longer side has `side` pixels.
Vec3d get_color(double distance, double side) {
  Vec3d const outline{20, 20, 30};
  Vec3d const dark = distance < 0 ? blue : Vec3d{230, 120, 20};
  double const depth = std::min(std::abs(distance), 1e6 * side), band = std::max(side / 50, 4.0);
  Vec3d const fill = (dark + (light - dark) * 0.75 * std::exp(-8 * depth / side)) *
                     (0.95 + 0.05 * std::cos(2 * std::numbers::pi * depth / band));
  return fill + (outline - fill) * std::clamp(std::max(side / 500, 1.0) - depth, 0.0, 1.0);
}

/// Writes `get_pixel(column, row)`, with row 0 at the bottom.
void write_png(std::filesystem::path const& path, int width, int height, auto const& get_pixel) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  image.format = PNG_FORMAT_RGB;
  image.width = static_cast<png_uint_32>(width);
  image.height = static_cast<png_uint_32>(height);
  std::vector<png_byte> pixels;
  pixels.reserve(std::size_t{3} * width * height);
  for (std::size_t row = 0; row < image.height; ++row) {
    for (std::size_t column = 0; column < image.width; ++column) {
      Vec3d const color = get_pixel(column, row);
      for (int channel = 0; channel < 3; ++channel) pixels.push_back(static_cast<png_byte>(color[channel]));
    }
  }

  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  std::vector<char> encoded(size);
  if (png_image_write_to_memory(&image, encoded.data(), &size, 0, pixels.data(), -3 * width, nullptr) == 0)
    impl::throw_error(Errc::file_access, path.string(), ": cannot be written: ", image.message);
  io::impl::write_file(path, [&](std::ostream& stream) { stream << std::string_view(encoded.data(), size); });
}

}  // namespace

void write_distance_image(std::filesystem::path const& path, int width, double pixel_size,
                          std::span<double const> distances) {
  auto const height = static_cast<int>(distances.size() / width);
  write_png(path, width, height, [&](std::size_t column, std::size_t row) {
    return get_color(distances[row * width + column] / pixel_size, std::max(width, height));
  });
}

void write_fraction_image(std::filesystem::path const& path, int width, double aspect_ratio,
                          std::span<double const> fractions) {
  auto const height = static_cast<int>(fractions.size() / width);
  double const side = std::max({1024, width, height});
  int const image_width = std::max(static_cast<int>(side * std::min(aspect_ratio, 1.0)), 1);
  int const image_height = std::max(static_cast<int>(side / std::max(aspect_ratio, 1.0)), 1);
  write_png(path, image_width, image_height, [&](std::size_t column, std::size_t row) {
    return light +
           (blue - light) * fractions[row * height / image_height * width + column * width / image_width];
  });
}

}  // namespace geokos::cli
