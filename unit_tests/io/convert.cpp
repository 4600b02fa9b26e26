// Usage: convert FILE OUTPUT_DIRECTORY
// Reads FILE and writes its contents to OUTPUT_DIRECTORY, for unit_tests/peers to compare.

#include <fstream>
#include <iostream>
#include <numeric>

#include <geokos/io/fields.hpp>
#include <geokos/io/point_list.hpp>

int main(int argc, char** argv) try {
  namespace io = geokos::io;
  if (argc != 3) throw std::invalid_argument("usage: convert FILE OUTPUT_DIRECTORY");
  std::filesystem::path const input = argv[1], output_directory = argv[2];
  if (input.extension() == ".msh") {
    auto mesh = io::read_mesh(input);
    std::ofstream groups(output_directory / "groups.txt");
    for (auto const& group : mesh.groups) {
      groups << group.dimension << ';' << group.tag << ';' << group.name << ';';
      for (int const element : group.elements) groups << ' ' << element;
      groups << '\n';
    }
    for (int dimension = mesh.dimension(); dimension > 0 && mesh.dimension() == dimension; --dimension) {
      io::write_vtu(output_directory / (std::to_string(dimension) + ".vtu"), mesh,
                    {{"<position> & \"µ\"", mesh.nodes}}, {{"tag", mesh.cells().tags}});
      mesh.elements[dimension] = {};
    }
  } else if (input.extension() == ".csv") {
    auto const points = io::read_points(input);
    std::vector<int> indices(points.size());
    std::iota(indices.begin(), indices.end(), 0);
    io::Fields const fields{{"index", indices}, {"", points}},
        named{{"index", indices}, {"position", points}};
    io::write_csv(output_directory / "points.csv", fields);
    io::write_vtu(output_directory / "points.vtu", points, named);
    io::write_vti(output_directory / "grid.vti",
                  {{0.1, 0, -1}, {0.5, 1, 2}, {2, 3, static_cast<int>(points.size() / 6)}}, named);
  } else {
    io::write_vtu(output_directory / "2.vtu", io::read_surface(input));
  }
  return 0;
} catch (std::exception const& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
