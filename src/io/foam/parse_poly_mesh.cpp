#include <utility>

#include "../reserve.hpp"
#include "../text_reader.hpp"
#include "poly_mesh.hpp"

namespace geokos::io::impl::foam {
namespace {

/// Rejects an index outside [0, count), and returns the highest, or -1.
int check_indices(Parser const& file, std::span<int const> indices, std::size_t count, char const* item) {
  int low = 0;
  int high = -1;
  for (int const index : indices) {
    low = std::min(low, index);
    high = std::max(high, index);
  }
  if (low < 0 || std::cmp_greater_equal(high, count)) {
    throw_invalid(file.get_name(), "references ", item, ' ', low < 0 ? low : high,
                  "; expected an index from 0 to below ", count);
  }
  return high;
}

std::vector<Vec3d> parse_points(Parser file) {
  std::vector<double> coordinates;
  file.read_scalars(coordinates, 3, 1);
  file.expect_end();
  std::vector<Vec3d> points;
  reserve_more(points, coordinates.size() / 3);
  for (std::size_t i = 0; i < coordinates.size(); i += 3) {
    points.push_back({coordinates[i], coordinates[i + 1], coordinates[i + 2]});
    if (!is_finite(points.back())) throw_invalid(file.get_name(), "point ", i / 3, " is not finite");
  }
  return points;
}

ElementList parse_faces(Parser file, std::size_t point_count) {
  ElementList faces;
  if (file.get_header().class_name == "faceCompactList") {
    std::vector<int> offsets;
    file.read_labels(offsets, 1);
    file.read_labels(faces.nodes, 0);
    if (offsets.empty()) offsets.push_back(0);
    if (offsets.front() != 0 || offsets.back() != std::ssize(faces.nodes))
      throw_invalid(file.get_name(), "the offsets do not span the ", faces.nodes.size(), " point indices");
    reserve_more(faces.offsets, offsets.size());
    faces.offsets.assign(offsets.begin(), offsets.end());
  } else {
    int const declared_count = file.begin_list();
    std::size_t const capacity = std::min<std::size_t>(std::max(declared_count, 0), file.count_unread() / 8);
    reserve_more(faces.offsets, capacity);
    reserve_more(faces.nodes, 4 * capacity);
    while (true) {
      file.read_plain_faces(faces.offsets, faces.nodes);
      if (file.accept_list_end(declared_count, faces.size())) break;
      file.read_labels(faces.nodes, 0);
      faces.offsets.push_back(std::ssize(faces.nodes));
    }
  }
  file.expect_end();
  for (std::size_t face = 0; face < faces.size(); ++face) {
    if (auto const size = faces.offsets[face + 1] - faces.offsets[face]; size < 3)
      throw_invalid(file.get_name(), "face ", face, " has ", size, " points; expected at least 3");
  }
  check_indices(file, faces.nodes, point_count, "point");
  return faces;
}

void parse_owner(Parser file, PolyMesh& mesh) {
  std::size_t const face_count = mesh.faces.size();
  file.read_labels(mesh.owner, face_count);
  file.expect_end();
  if (mesh.owner.size() != face_count)
    throw_invalid(file.get_name(), "has ", mesh.owner.size(), " items, but there are ", face_count, " faces");
  mesh.cell_count = check_indices(file, mesh.owner, face_count, "cell") + 1;
}

/// Returns the number of internal faces.
int parse_neighbor(Parser file, PolyMesh& mesh) {
  std::size_t const face_count = mesh.faces.size();
  reserve_more(mesh.neighbor, face_count);
  file.read_labels(mesh.neighbor, face_count);
  file.expect_end();
  // Old releases write -1 for each boundary face.
  while (!mesh.neighbor.empty() && mesh.neighbor.back() == -1) mesh.neighbor.pop_back();
  std::size_t const count = mesh.neighbor.size();
  if (count > face_count)
    throw_invalid(file.get_name(), "has ", count, " items, but there are only ", face_count, " faces");
  mesh.cell_count = std::max(mesh.cell_count, check_indices(file, mesh.neighbor, face_count, "cell") + 1);
  for (std::size_t face = 0; face < count; ++face) {
    if (mesh.neighbor[face] == mesh.owner[face])
      throw_invalid(file.get_name(), "face ", face, " has cell ", mesh.owner[face], " on both sides");
  }
  mesh.neighbor.resize(face_count, -1);
  return static_cast<int>(count);
}

std::vector<Patch> parse_boundary(Parser file, int start, std::size_t face_count) {
  std::vector<Patch> patches;
  for (int const declared_count = file.begin_list(); !file.accept_list_end(declared_count, patches.size());) {
    Patch patch{file.read_word()};
    patch.entries = file.read_dictionary();
    auto const extract_count = [&](std::string const& keyword) {
      int count = 0;
      if (!from_text(patch.get_entry(keyword), count) || count < 0) {
        file.throw_error(keyword, " of patch ", quote_text(patch.name), " is ",
                         quote_text(patch.get_entry(keyword)), "; expected a non-negative integer");
      }
      patch.entries.erase(keyword);
      return count;
    };
    patch.start = extract_count("startFace");
    patch.count = extract_count("nFaces");
    if (patch.start != start || std::cmp_greater(std::int64_t{start} + patch.count, face_count)) {
      file.throw_error("patch ", quote_text(patch.name), " has startFace ", patch.start, " and nFaces ",
                       patch.count, "; expected startFace ", start, " in a mesh of ", face_count, " faces");
    }
    start += patch.count;
    patches.push_back(std::move(patch));
  }
  file.expect_end();
  if (std::cmp_not_equal(start, face_count))
    throw_invalid(file.get_name(), "the patches end at face ", start, ", but there are ", face_count,
                  " faces");
  return patches;
}

std::vector<CellZone> parse_zones(Parser file, std::size_t cell_count) {
  std::vector<CellZone> zones;
  for (int const declared_count = file.begin_list(); !file.accept_list_end(declared_count, zones.size());) {
    CellZone zone{file.read_word()};
    for (file.expect('{'); !file.accept('}');) {
      if (file.read_word() != "cellLabels") {
        file.read_value();
        continue;
      }
      if (file.peek() == 'L') file.read_word();
      file.read_labels(zone.cells, 1);
      file.expect(';');
    }
    check_indices(file, zone.cells, cell_count, "cell");
    zones.push_back(std::move(zone));
  }
  file.expect_end();
  return zones;
}

}  // namespace

PolyMesh parse_poly_mesh(std::string const& name, FileOpener const& open) {
  auto const open_required = [&](std::string const& file_name) {
    std::optional<Parser> file = open(file_name);
    if (!file) throw_invalid(name, "the polyMesh has no file \"", file_name, '"');
    if (file->get_header().class_name.empty()) file->throw_unexpected("a FoamFile header with a class");
    return *std::move(file);
  };
  PolyMesh mesh;
  mesh.points = parse_points(open_required("points"));
  mesh.faces = parse_faces(open_required("faces"), mesh.points.size());
  parse_owner(open_required("owner"), mesh);
  int const internal_face_count = parse_neighbor(open_required("neighbour"), mesh);
  mesh.patches = parse_boundary(open_required("boundary"), internal_face_count, mesh.faces.size());
  if (auto zones = open("cellZones")) mesh.zones = parse_zones(*std::move(zones), mesh.cell_count);
  return mesh;
}

}  // namespace geokos::io::impl::foam
