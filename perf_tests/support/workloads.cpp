#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <numbers>
#include <tuple>

#include <geokos/math/norm.hpp>
#include <geokos/math/rotation.hpp>
#include <geokos/parallel/detail/hilbert_curve.hpp>
#include <geokos/shapes/box.hpp>

#include "workloads.hpp"

namespace geokos::perf {
namespace {

using std::numbers::pi;

/// The closed surface `position(u, v)`, periodic in both angles.
template <class Position>
Mesh make_periodic_surface(int rows, int columns, Position const& position) {
  Mesh mesh;
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      mesh.vertices.push_back(position(2 * pi * i / rows, 2 * pi * j / columns));
      auto const get_vertex = [&](int di, int dj) { return (i + di) % rows * columns + (j + dj) % columns; };
      mesh.triangles.push_back({get_vertex(0, 0), get_vertex(1, 0), get_vertex(1, 1)});
      mesh.triangles.push_back({get_vertex(0, 0), get_vertex(1, 1), get_vertex(0, 1)});
    }
  }
  return mesh;
}

Mesh make_torus(int rows, int columns) {
  return make_periodic_surface(rows, columns, [](double u, double v) {
    double const r = 0.3 + 0.05 * std::sin(12 * u) * std::sin(7 * v);
    return Vec3d{(1 + r * std::cos(v)) * std::cos(u), (1 + r * std::cos(v)) * std::sin(u), r * std::sin(v)};
  });
}

/// Adds the unit disk at height `z` as a fan about its center. Its rim is the next `count` vertex indices.
void add_fan(Mesh& mesh, int count, double z) {
  int const first = static_cast<int>(mesh.vertices.size());
  for (int i = 0; i < count; ++i) {
    mesh.vertices.push_back({std::cos(2 * pi * i / count), std::sin(2 * pi * i / count), z});
    Vec3<int> const corners = Vec3{count, i, (i + 1) % count} + first;
    mesh.triangles.push_back(z < 0 ? Vec3{corners.x, corners.z, corners.y} : corners);
  }
  mesh.vertices.push_back({0, 0, z});
}

/// A rotated cylinder as CAD tools tessellate it, with long triangles between two fans.
Mesh make_cad_cylinder(int side_count) {
  Mesh mesh;
  add_fan(mesh, side_count, -2);
  add_fan(mesh, side_count, 2);
  for (int i = 0; i < side_count; ++i) {
    int const next = (i + 1) % side_count, top = side_count + 1;
    mesh.triangles.insert(mesh.triangles.end(), {{i, next, top + next}, {i, top + next, top + i}});
  }
  Mat3d const rotation = rotation_matrix(normalized(Vec3d{1, 2, 3}), 0.7);
  for (Vec3d& v : mesh.vertices) v = rotation * v;
  return mesh;
}

Vec3d draw_centered(std::uint64_t first) {
  return Vec3d{draw_uniform(first), draw_uniform(first + 1), draw_uniform(first + 2)} - 0.5;
}

Mesh make_torus_of(double triangle_count) {
  auto const columns = static_cast<int>(std::lround(std::sqrt(triangle_count / 4)));
  return make_torus(2 * columns, columns);
}

/// 100 rotated tori on a lattice, each of which intersects its neighbors.
Mesh make_assembly(double triangle_count) {
  Mesh const part = make_torus_of(triangle_count / 100);
  Mesh mesh;
  for (std::uint64_t i = 0; i < 100; ++i) {
    Mat3d const rotation = rotation_matrix(normalized(draw_centered(4 * i)), pi * draw_uniform(4 * i + 3));
    for (auto const& triangle : part.triangles) mesh.triangles.push_back(triangle + mesh.vertices.size());
    for (Vec3d const& v : part.vertices)
      mesh.vertices.push_back(rotation * v + 1.5 * vec3_cast<double>(Vec3{i % 5, i / 5 % 5, i / 25}));
  }
  return mesh;
}

/// Disconnected triangles, whose corners are `get_corner(triangle, corner)`.
template <class GetCorner>
Mesh make_soup(std::size_t triangle_count, GetCorner const& get_corner) {
  Mesh soup;
  for (std::size_t i = 0; i < triangle_count; ++i) {
    soup.triangles.push_back(Vec3{0, 1, 2} + soup.vertices.size());
    for (int k = 0; k < 3; ++k) soup.vertices.push_back(get_corner(i, k));
  }
  return soup;
}

/// A height field whose triangles are each displaced by 1% of an edge.
Mesh make_cracked_terrain(double triangle_count) {
  auto const side = static_cast<std::size_t>(std::sqrt(triangle_count / 2));
  return make_soup(2 * side * side, [&](std::size_t i, std::size_t k) {
    Vec3 const node{i / 2 / side + (k == 1 || (k == 2 && i % 2 == 0) ? 1 : 0),
                    i / 2 % side + (k == 2 || (k == 1 && i % 2 == 1) ? 1 : 0), std::size_t{0}};
    Vec3d const p = (vec3_cast<double>(node) + 0.01 * draw_centered(9 * i + 3 * k)) / side;
    return p + Vec3d{0, 0, 0.05 * std::sin(9 * p.x) * std::cos(7 * p.y)};
  });
}

std::optional<Mesh> make_sized_mesh(std::string const& kind, double count) {
  if (kind == "torus") return make_torus_of(count);
  if (kind == "cylinder") return make_cad_cylinder(static_cast<int>(count) / 4);
  if (kind == "assembly") return make_assembly(count);
  if (kind == "cracked_terrain") return make_cracked_terrain(count);
  if (kind == "random_soup") {
    return make_soup(static_cast<std::size_t>(count), [&](std::size_t i, std::size_t k) {
      return draw_centered(12 * i + 9) + 2 / std::cbrt(count) * draw_centered(12 * i + 3 * k);
    });
  }
  Mesh mesh;
  if (kind == "fan") {
    add_fan(mesh, static_cast<int>(count), 0.0);
  } else if (kind == "half_missing") {
    mesh = make_torus_of(2 * count);
    std::uint64_t index = 0;
    std::erase_if(mesh.triangles, [&](Vec3<int>) { return draw_uniform(index++) < 0.5; });
  } else {
    return std::nullopt;
  }
  return mesh;
}

std::optional<Mesh> make_mesh(std::string const& name) {
  if (name == "torus") return make_torus(1000, 500);
  if (auto const at = name.find("_of_"); at != std::string::npos)
    return make_sized_mesh(name.substr(0, at), std::stod(name.substr(at + 4)));
  if (name == "slivers") {  // An oblique pipe, each of whose triangles spans its whole length or thickness.
    return make_periodic_surface(12500, 4, [](double u, double v) {
      double const r = 1 + 0.2 * std::cos(v + pi / 4), z = 4 * std::sin(v + pi / 4);
      return Vec3d{r * std::cos(u) + 0.5 * z, r * std::sin(u) + 0.3 * z, z};
    });
  }
  Mesh mesh = make_torus(320, 160);
  if (name == "small_torus") return mesh;
  if (name == "distant") {
    for (Vec3d& v : mesh.vertices) v += 3e6;
    return mesh;
  }
  if (name == "ground") {
    int const first = static_cast<int>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(),
                         {{-3e5, -9e5, -1}, {8e5, -9e5, -1}, {8e5, 2e5, -1}, {-3e5, 2e5, -1}});
    mesh.triangles.insert(mesh.triangles.end(), {Vec3{0, 1, 2} + first, Vec3{0, 2, 3} + first});
    return mesh;
  }
  if (name == "soup") {
    return make_soup(mesh.triangles.size(), [&](std::size_t i, int k) {
      return mesh.vertices[mesh.triangles[i][k]] + 1e-4 * draw_centered(9 * i + 3 * k);
    });
  }
  char const* const directory = std::getenv("GEOKOS_MESH_DIR");
  auto const path = std::filesystem::path(directory != nullptr ? directory : ".") / (name + ".obj");
  if (!std::filesystem::exists(path)) return std::nullopt;
  return io::read_surface(path);
}

}  // namespace

double draw_uniform(std::uint64_t i) {
  std::uint64_t z = (i + 1) * 0x9e3779b97f4a7c15;
  z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
  z = (z ^ z >> 27) * 0x94d049bb133111eb;
  return static_cast<double>((z ^ z >> 31) >> 11) * 0x1p-53;
}

Mesh const* get_mesh(std::string const& name) {
  static std::map<std::string, std::optional<Mesh>> cache;
  if (!cache.contains(name)) cache[name] = make_mesh(name);
  auto const& mesh = cache[name];
  return mesh ? &*mesh : nullptr;
}

std::vector<Vec3d> make_queries(Mesh const& mesh, std::string const& kind, std::size_t count) {
  // The corners of a ground plane are excluded, so that the queries stay near the part.
  Box<double> box;
  for (Vec3d const& v : mesh.vertices) {
    if (norm(v - mesh.vertices[0]) < 1e5) box.include(v);
  }
  double const diagonal = norm(box.extent());
  auto const side = static_cast<std::size_t>(std::lround(std::cbrt(count)));
  auto const make_query = [&](std::size_t i) {
    if (kind == "box") return box.center() + 2 * box.extent() * draw_centered(3 * i);
    if (kind == "afar") return box.center() + 1000 * diagonal * normalized(draw_centered(3 * i));
    if (kind == "centre") return box.center() + 1e-6 * diagonal * draw_centered(3 * i);
    if (kind == "clustered")
      return mesh.vertices[i % 16 * 997 % mesh.vertices.size()] +
             (i == 0 ? 1e4 : 1e-3) * diagonal * draw_centered(3 * (i / 4));
    if (kind == "grid") {
      Vec3d const cell = vec3_cast<double>(Vec3{i % side, i / side % side, i / side / side});
      return box.center() + 2 * box.extent() * ((cell + 0.5) / side - 0.5);
    }
    auto const [a, b, c] = mesh.triangles[static_cast<std::size_t>(
        draw_uniform(4 * i + 3) * static_cast<double>(mesh.triangles.size()))];
    Vec3d const centroid = (mesh.vertices[a] + mesh.vertices[b] + mesh.vertices[c]) / 3;
    return kind == "on" ? (i % 2 == 0 ? mesh.vertices[a] : centroid)
                        : centroid + 0.01 * diagonal * draw_centered(4 * i);
  };
  std::vector<Vec3d> points(count);
  for (std::size_t i = 0; i < count; ++i) points[i] = make_query(i);
  if (kind == "ordered") {
    impl::HilbertCurve const curve(box);
    std::vector<std::pair<std::uint32_t, std::size_t>> order(count);
    for (std::size_t i = 0; i < count; ++i) {
      auto const [x, y, z] = curve.get_cell(points[i]);
      order[i] = {impl::HilbertCurve::get_digit(x, y, z, 0), i};
    }
    std::sort(order.begin(), order.end());
    for (std::size_t i = 0; i < count; ++i) points[i] = make_query(order[i].second);
  }
  return points;
}

std::optional<double> find_checksum(std::string const& mesh, std::string const& kind, std::size_t count) {
  static std::map<std::tuple<std::string, std::size_t>, Vec3d> const means{
      {{"fandisk", 262144}, {0.0185828381147, 2.05069928983, 2.05301403761}},
      {{"stanford-bunny", 262144}, {0.000601563089347, 0.070914399628, 0.0709974822366}},
      {{"torus", 262144}, {0.0092107032584, 0.889320693504, 0.890376980134}},
      {{"fandisk", 4096000}, {0.0186031843532, 2.05301264436, 2.05332042779}},
      {{"stanford-bunny", 4096000}, {0.000601198690256, 0.0710052067759, 0.0710090732749}},
      {{"torus", 4096000}, {0.00920273457653, 0.890568604335, 0.890549834986}}};
  auto const found = means.find({mesh, count});
  int const column = kind == "near" || kind == "ordered" ? 0 : kind == "box" ? 1 : kind == "grid" ? 2 : -1;
  if (found == means.end() || column < 0) return std::nullopt;
  return found->second[column];
}

}  // namespace geokos::perf
