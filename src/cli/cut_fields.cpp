#include "cut_fields.hpp"

namespace geokos::cli {

io::Fields expand_cut_cells(RegularGrid<double> const& grid, std::span<double const> fractions,
                            std::vector<CutCell> const& cut_cells) {
  auto const row_size = static_cast<std::size_t>(grid.counts.x - 1);
  auto const layer_size = row_size * (grid.counts.y - 1);
  auto const get_center = [&](std::size_t offset) {
    auto const i = static_cast<int>(offset % row_size);
    auto const j = static_cast<int>(offset % layer_size / row_size);
    return grid(i, j, static_cast<int>(offset / layer_size)) + grid.spacing / 2;
  };
  io::Fields fields;
  auto const add_field = [&](std::string const& name, auto const& get_cut_value,
                             auto const& get_uncut_value) {
    std::vector<decltype(get_uncut_value(0))> values(fractions.size());
    for (std::size_t offset = 0; offset < values.size(); ++offset) values[offset] = get_uncut_value(offset);
    for (CutCell const& cell : cut_cells)
      values[cell.index.z * layer_size + cell.index.y * row_size + cell.index.x] =
          std::invoke(get_cut_value, cell);
    fields.emplace_back(name, std::move(values));
  };

  add_field("solid_centroid", &CutCell::solid_centroid, get_center);
  add_field("fluid_centroid", &CutCell::fluid_centroid, get_center);
  add_field("boundary_area", &CutCell::boundary_area, [](std::size_t) { return 0.0; });
  add_field("boundary_area_vector", &CutCell::boundary_area_vector, [](std::size_t) { return Vec3d{}; });
  add_field("boundary_centroid", &CutCell::boundary_centroid, get_center);
  add_field("tag", &CutCell::tag, [](std::size_t) { return -1; });
  for (int face = 0; face < (grid.counts.z > 1 ? 6 : 4); ++face) {
    std::string const suffix = std::string("_") + "xyz"[face / 2] + (face % 2 == 0 ? "_low" : "_high");
    Vec3d to_face{};
    to_face[face / 2] = (face % 2 - 0.5) * grid.spacing[face / 2];
    add_field(
        "aperture" + suffix, [&](CutCell const& cell) { return cell.apertures[face]; },
        [&](std::size_t offset) { return 1 - fractions[offset]; });
    add_field(
        "aperture_centroid" + suffix, [&](CutCell const& cell) { return cell.aperture_centroids[face]; },
        [&](std::size_t offset) { return get_center(offset) + to_face; });
  }
  return fields;
}

}  // namespace geokos::cli
