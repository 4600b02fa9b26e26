#include "input.hpp"
#include "output.hpp"
#include "progress.hpp"

namespace geokos::cli {

void ConvertCommand::operator()() const {
  check_inputs(output, {mesh.path});
  check_mesh_output(output);

  Progress progress;
  progress.show("reading");
  io::Mesh const source = read_mesh(mesh);
  progress.show("writing");
  io::write_mesh(output, source);
}

}  // namespace geokos::cli
