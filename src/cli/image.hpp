#pragma once

#include <filesystem>
#include <span>

// Images of a slice, whose values are in rows of `width` from the bottom up.

namespace geokos::cli {

/// Writes `distances`, sampled `pixel_size` apart, as a PNG. Inside is blue, outside is orange, the surface
/// is dark, and the bands are equally spaced isolines.
void write_distance_image(std::filesystem::path const& path, int width, double pixel_size,
                          std::span<double const> distances);

/// Writes the solid `fractions` of cells as a PNG, from white for fluid to blue for solid. `aspect_ratio` is
/// the width of the slice over its height.
void write_fraction_image(std::filesystem::path const& path, int width, double aspect_ratio,
                          std::span<double const> fractions);

}  // namespace geokos::cli
