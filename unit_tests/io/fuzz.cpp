// A libFuzzer target, which .ci/files builds. For any input, each reader throws an `Error` that names
// the file, or returns a mesh that is safe to use.

#include <cstdint>
#include <cstdlib>

#include <geokos/core/error.hpp>

#include "../../src/io/readers.hpp"
#include "../../src/io/reserve.hpp"

// This stub lets the readers link without Kokkos.
void geokos::io::impl::prefer_huge_pages(void* /*data*/, std::size_t /*bytes*/) {}

namespace geokos::test {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void check(io::TriangleMesh const& mesh) {
  for (auto const& triangle : mesh.triangles) {
    for (int k = 0; k < 3; ++k) require(is_finite(mesh.vertices.at(triangle[k])));
  }
}

void check(io::Mesh const& mesh) {
  for (auto const& list : mesh.elements) {
    require(list.tags.size() == list.size() && list.offsets.back() == std::ssize(list.nodes));
    for (int const node : list.nodes) require(is_finite(mesh.nodes.at(node)));
    for (auto const& field : list.fields) require(field.size() == list.size());
  }
  for (auto const& field : mesh.node_fields) require(field.size() == mesh.nodes.size());
  for (auto const& link : mesh.periodic_links) {
    for (auto const [image, source] : link.nodes)
      require(is_finite(mesh.nodes.at(image)) && is_finite(mesh.nodes.at(source)));
  }
  for (auto const& group : mesh.groups) {
    for (int const element : group.elements) require(mesh.elements.at(group.dimension).tags.at(element) >= 0);
  }
}

void check(std::vector<Vec3d> const&) {}

void try_reader(auto parse, std::string_view bytes, auto const&... options) {
  try {
    check(parse("file", bytes, options...));
  } catch (Error const& error) {
    require(error.code() == Errc::file_format && std::string_view(error.what()).starts_with("file:"));
  }
}

void try_point_readers(std::string_view bytes) {
  io::PointListOptions const choices[] = {
      {}, {.dimension = 2}, {.columns = {"2", "3", "4"}}, {.columns = {"y", "1"}, .dimension = 2}};
  io::PointListOptions const& options = choices[bytes.size() % std::size(choices)];
  try_reader(io::impl::parse_npy, bytes, options);
  try_reader(io::impl::parse_table, bytes, options);
}

}  // namespace
}  // namespace geokos::test

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name
extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  namespace readers = geokos::io::impl;
  std::string_view const bytes(reinterpret_cast<char const*>(data), size);
  geokos::test::try_reader(readers::parse_gmsh, bytes, geokos::io::ReadOptions{.linearize = true});
  geokos::test::try_reader(readers::parse_obj_mesh, bytes);
  geokos::test::try_point_readers(bytes);
  geokos::test::try_reader(readers::parse_stl_mesh, bytes);
  for (auto const parse : {readers::parse_obj, readers::parse_ply, readers::parse_stl})
    geokos::test::try_reader(parse, bytes);
  return 0;
}
