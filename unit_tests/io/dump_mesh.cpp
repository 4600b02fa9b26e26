// Usage: dump_mesh [--linearize] FILE [OUTPUT]
// Prints the mesh of FILE as JSON and writes it to OUTPUT, for unit_tests/peers to compare.

#include <cmath>
#include <iostream>

#include <geokos/io/mesh.hpp>

#include "../../src/io/escape.hpp"

namespace io = geokos::io;

namespace {

void print_list(std::size_t count, auto print_item) {
  std::cout << '[';
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0) std::cout << ',';
    print_item(i);
  }
  std::cout << ']';
}

void print_numbers(auto const& numbers) {
  print_list(numbers.size(), [&](std::size_t i) {
    if (std::isnan(static_cast<double>(numbers[i]))) {
      std::cout << "null";
    } else {
      std::cout << numbers[i];
    }
  });
}

void print_rows(auto const& rows) {
  print_list(rows.size(), [&](std::size_t i) { print_numbers(rows[i]); });
}

void print_fields(std::vector<io::MeshField> const& fields) {
  std::cout << '{';
  for (io::MeshField const& field : fields) {
    std::cout << (&field == fields.data() ? "" : ",") << io::impl::quote_json(field.name) << ':';
    std::size_t const size = field.component_count;
    print_list(field.size(),
               [&](std::size_t i) { print_numbers(std::span(field.values).subspan(i * size, size)); });
  }
  std::cout << '}';
}

void print_mesh(io::Mesh const& mesh) {
  auto const print_key = [](char const* key) { std::cout << ",\"" << key << "\":"; };
  std::cout.precision(17);
  std::cout << "{\"nodes\":";
  print_list(mesh.nodes.size(), [&](std::size_t i) {
    print_numbers(std::array{mesh.nodes[i].x, mesh.nodes[i].y, mesh.nodes[i].z});
  });
  print_key("node_fields");
  print_fields(mesh.node_fields);
  print_key("elements");
  print_list(4, [&](std::size_t dimension) { print_rows(mesh.elements[dimension]); });
  print_key("tags");
  print_list(4, [&](std::size_t dimension) { print_numbers(mesh.elements[dimension].tags); });
  print_key("fields");
  print_list(4, [&](std::size_t dimension) { print_fields(mesh.elements[dimension].fields); });
  print_key("groups");
  print_list(mesh.groups.size(), [&](std::size_t i) {
    io::PhysicalGroup const& group = mesh.groups[i];
    std::cout << '[' << group.dimension << ',' << group.tag << ',' << io::impl::quote_json(group.name) << ',';
    print_numbers(group.elements);
    std::cout << ']';
  });
  print_key("faces");
  print_rows(mesh.polyhedra.faces);
  print_key("owner");
  print_numbers(mesh.polyhedra.owner);
  print_key("neighbor");
  print_numbers(mesh.polyhedra.neighbor);
  print_key("periodic_nodes");
  print_list(mesh.periodic_links.size(), [&](std::size_t i) { print_rows(mesh.periodic_links[i].nodes); });
  print_key("periodic_transforms");
  print_list(mesh.periodic_links.size(), [&](std::size_t i) {
    print_numbers(mesh.periodic_links[i].transform.value_or(std::array<double, 16>{}));
  });
  std::cout << "}\n";
}

}  // namespace

int main(int argc, char** argv) try {
  std::vector<std::string> paths(argv + 1, argv + argc);
  bool const linearize = std::erase(paths, "--linearize") > 0;
  if (paths.empty() || paths.size() > 2)
    throw std::invalid_argument("usage: dump_mesh [--linearize] FILE [OUTPUT]");
  auto const mesh = io::read_mesh(paths[0], {.linearize = linearize});
  print_mesh(mesh);
  if (paths.size() == 2) io::write_mesh(paths[1], mesh);
  return 0;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
