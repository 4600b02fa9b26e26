#include "cell_locations.hpp"

namespace geokos::cli {

void LocateCommand::operator()() const {
  run_probe(*this, [](io::Mesh const& source, CellLocations const& locations) {
    auto cell_ids = locations.get_cells();
    for (int& cell : cell_ids) cell = source.cells().place_in_file(cell);
    return io::Fields{{"cell", std::move(cell_ids)}};
  });
}

}  // namespace geokos::cli
