// Chapter 4: a Gmsh mesh, its cells' volumes, and a file for ParaView.

#include <numeric>

#include "tutorial.hpp"

namespace {

void chapter(Exec const& exec) {
  auto const duct = geokos::io::read_mesh("duct.msh");
  auto const nodes = geokos::io::to_view(exec, duct.nodes);
  auto const cells = geokos::io::to_connectivity(exec, duct.cells(), duct.nodes.size());

  Values const volumes("volumes", duct.cells().size());
  geokos::volumes(exec, nodes, cells, volumes);
  auto const on_host = geokos::io::to_vector(exec, volumes);
  geokos::io::write_vtu("duct.vtu", duct, {}, {{"volume", on_host}, {"tag", duct.cells().tags}});

  double const total = std::accumulate(on_host.begin(), on_host.end(), 0.0);
  require(std::abs(total - 4) < 1e-14, "the cells fill the duct");
  std::printf("%zu cells with a volume of %.6f\n", on_host.size(), total);
  for (auto const& group : duct.groups) std::printf("%s: %zu\n", group.name.c_str(), group.elements.size());
}

}  // namespace

int main(int argc, char** argv) {
  return run_chapter(argc, argv, chapter);
}
