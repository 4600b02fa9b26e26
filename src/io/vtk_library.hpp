#pragma once

#include <geokos/io/mesh.hpp>

namespace geokos::io::impl {

enum class VtkFormat { vtu, pvtu, vtp, pvtp, legacy, exodus, cgns };

/// Reads a file through the VTK library. In a build without it, throws an `Error` that names the CMake
/// option.
Mesh read_with_vtk(std::filesystem::path const& path, VtkFormat format, ReadOptions const& options);

}  // namespace geokos::io::impl
