#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <geokos/math/vec3.hpp>

namespace geokos::io {

struct PointListOptions {
  /// The columns of x, y and z, as in the CLI's `--columns`: header names or one-based indices, such as
  /// `{"2", "3", "4"}`. If empty, the header selects them, or the table must have only coordinates.
  std::vector<std::string> columns{};
  /// 2 for a planar mesh. The z column is then optional, and a missing z is 0.
  int dimension = 3;
};

/// Reads the vertices of a .ply file, the rows of a .npy array, or a text table. Each data row gives exactly
/// one point. Throws `Error` with the file name and the line number if a row is malformed, or if the
/// coordinate columns are ambiguous.
std::vector<Vec3d> read_points(std::filesystem::path const& path, PointListOptions const& options = {});

}  // namespace geokos::io
