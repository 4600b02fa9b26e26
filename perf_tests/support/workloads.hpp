#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <geokos/io/triangle_mesh.hpp>

// The inputs of the benchmarks. docs/performance.md defines them.

namespace geokos::perf {

using Mesh = io::TriangleMesh;

/// The i-th number of a fixed sequence in [0, 1).
double draw_uniform(std::uint64_t i);

/// "torus", a kind such as "torus_of_N" or "assembly_of_N" with about N triangles, one of the adverse
/// surfaces, or the .obj file of that name in the directory GEOKOS_MESH_DIR. It is cached. Null if there is
/// no such file.
Mesh const* get_mesh(std::string const& name);

/// Queries of a kind: "near", "box", "grid", "afar", "centre", "on" or "clustered". "ordered" is "near",
/// sorted along a Hilbert curve.
std::vector<Vec3d> make_queries(Mesh const& mesh, std::string const& kind, std::size_t count);

/// The published mean distance for a workload, if it has one.
std::optional<double> find_checksum(std::string const& mesh, std::string const& kind, std::size_t count);

}  // namespace geokos::perf
