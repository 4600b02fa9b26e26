// A libFuzzer target, which .ci/files builds. An input is the files of one or more OpenFOAM subdomains, with
// a separator after each. The reader throws an `Error` that names the file, or returns a consistent mesh.

#include <cstdlib>

#include "../../src/io/foam/poly_mesh.hpp"
#include "../../src/io/reserve.hpp"

// This stub lets the reader link without Kokkos.
void geokos::io::impl::prefer_huge_pages(void* /*data*/, std::size_t /*bytes*/) {}

namespace geokos::io::impl::foam {
namespace {

void require(bool condition) {
  if (!condition) std::abort();
}

void check(Mesh const& mesh) {
  for (ElementList const* list : {&mesh.elements[2], &mesh.elements[3], &mesh.polyhedra.faces}) {
    require(list->offsets.back() == std::ssize(list->nodes));
    for (int const node : list->nodes) require(is_finite(mesh.nodes.at(node)));
    for (MeshField const& field : list->fields) require(field.size() == list->size());
  }
  for (int const cell : mesh.polyhedra.owner) require(mesh.elements[3].tags.at(cell) >= 0);
  for (PhysicalGroup const& group : mesh.groups) {
    for (int const element : group.elements) require(mesh.elements.at(group.dimension).tags.at(element) > 0);
  }
}

void read_concatenated_files(std::string_view bytes) {
  constexpr std::string_view separator = "\n@@@\n";
  FileOpener const open_next = [&](std::string const& /*name*/) -> std::optional<Parser> {
    std::string_view const part = bytes.substr(0, bytes.find(separator));
    bytes.remove_prefix(std::min(bytes.size(), part.size() + separator.size()));
    if (part.empty()) return std::nullopt;
    Parser file("file", std::string(part));
    if (file.get_header().class_name != "decomposedBlockData") return file;
    auto blocks = file.read_blocks();
    return blocks.empty() ? file : blocks.back();
  };
  std::vector<Subdomain> subdomains;
  do {
    Subdomain part{parse_poly_mesh("file", open_next)};
    if (auto field = open_next("")) parse_field(*std::move(field), "field", open_next, part);
    for (auto* const addressing : {&part.point_addressing, &part.face_addressing, &part.cell_addressing}) {
      if (auto file = open_next("")) file->read_labels(*addressing, 1);
    }
    subdomains.push_back(std::move(part));
  } while (!bytes.empty());
  if (subdomains.size() == 1) return check(convert_to_mesh("file", std::move(subdomains[0])));
  if (subdomains[0].face_addressing.empty()) derive_addressing("file", subdomains);
  check(convert_to_mesh("file", merge_subdomains("file", subdomains)));
}

}  // namespace
}  // namespace geokos::io::impl::foam

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer looks for this name
extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  namespace foam = geokos::io::impl::foam;
  try {
    foam::read_concatenated_files({reinterpret_cast<char const*>(data), size});
  } catch (geokos::Error const& error) {
    foam::require(error.code() == geokos::Errc::file_format &&
                  std::string_view(error.what()).starts_with("file:"));
  }
  return 0;
}
