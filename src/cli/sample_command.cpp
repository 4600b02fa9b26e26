#include "cell_locations.hpp"
#include "output.hpp"

namespace geokos::cli {
namespace {

std::vector<double> gather_cell_values(io::MeshField const& field, std::vector<int> const& cells) {
  auto const width = static_cast<std::size_t>(field.component_count);
  std::vector<double> values(cells.size() * width, impl::not_a_number<double>);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i] >= 0) std::copy_n(&field.values[cells[i] * width], width, &values[i * width]);
  }
  return values;
}

}  // namespace

void SampleCommand::operator()() const {
  run_probe(*this, [&](io::Mesh const& source, CellLocations const& locations) {
    io::Fields results;
    for (std::string const& name : mesh.field_names) {
      auto field = std::ranges::find(source.node_fields, name, &io::MeshField::name);
      bool const is_nodal = field != source.node_fields.end();
      if (!is_nodal) field = std::ranges::find(source.cells().fields, name, &io::MeshField::name);
      append_columns(
          name, is_nodal ? locations.interpolate(*field) : gather_cell_values(*field, locations.get_cells()),
          static_cast<std::size_t>(field->component_count), results);
    }
    return results;
  });
}

}  // namespace geokos::cli
