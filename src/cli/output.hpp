#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <geokos/io/fields.hpp>

// A command calls `check_output` or `check_point_output`, and `check_inputs`, before it reads or computes
// anything. An empty `output` selects standard output.

namespace geokos::cli {

/// The lowercase extension that selects the format of `output`. It is ".txt" for standard output, and for a
/// device or a pipe without an extension.
std::string get_output_extension(std::string const& output);

/// Rejects an `output` that cannot be written, or whose extension is not one of `extensions`.
void check_output(std::string const& output, std::vector<std::string_view> const& extensions);

/// `check_output` for the formats of `write_at_points`.
void check_point_output(std::string const& output);

/// Rejects an input that cannot be read, or that `output` would overwrite. Empty names are skipped.
void check_inputs(std::string const& output, std::initializer_list<std::string> inputs);

/// Reads the points of `--points`, and rejects a file that has none. `dimension` is 2 for a planar mesh.
std::vector<Vec3d> read_query_points(std::string const& path, std::vector<std::string> const& columns,
                                     int dimension);

/// Appends a scalar field, a vector field, or one scalar field for each of `width` components.
void append_columns(std::string const& name, std::vector<double> const& values, std::size_t width,
                    io::Fields& columns);

/// Writes one row of `fields` per point: with the coordinates in a .csv or .vtu file, and without them in a
/// .txt or .npy file. `io::impl::borrow_field` avoids the copy that a `Field` makes of a span.
void write_at_points(std::string const& output, std::span<Vec3d const> points, io::Fields const& fields);

void print_timing(double build_seconds, double query_seconds);

}  // namespace geokos::cli
