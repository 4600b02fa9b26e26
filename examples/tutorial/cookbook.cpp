// The recipes of docs/cookbook.md, on the unit cube and the duct.

#include "particles.hpp"

namespace {

namespace io = geokos::io;

void level_set(Exec const& exec, geokos::Surface<double> const& wall) {
  geokos::RegularGrid<double> const grid{{-1, -1, -1}, {0.25, 0.25, 0.25}, {13, 13, 13}};
  Values const values("level set", 13 * 13 * 13);
  Kokkos::View<double***, Kokkos::LayoutLeft> const field(values.data(), 13, 13, 13);
  geokos::signed_distance(exec, wall, grid, {.max_distance = 0.375}, field);
  io::write_vti("cube.vti", grid, {{"level set", io::to_vector(exec, values)}});

  auto const all = io::to_vector(exec, values);
  require(all[0] == 0.375 && all[all.size() / 2] == -0.375, "the band is cut off on both sides");
}

void push_out(Exec const& exec, geokos::Surface<double> const& wall) {
  auto const points = io::to_view(exec, std::vector<Vec3d>{{0.5, 0.5, 0.125}, {2, 0, 0}});
  double const gap = 0.25;

  auto const query = wall.query();
  Kokkos::parallel_for(
      "push out", Kokkos::RangePolicy(exec, 0, points.extent(0)), KOKKOS_LAMBDA(int i) {
        auto const hit = query.signed_closest_point(geokos::load(points, i));
        if (hit.signed_distance() < gap) geokos::store(points, i, hit.point + gap * hit.normal);
      });

  require(io::to_vector(exec, points) == std::vector<Vec3d>{{0.5, 0.5, -0.25}, {2, 0, 0}},
          "one point is moved");
}

void boundary(Exec const& exec) {
  Points const particles = seed_particles(exec, 10);
  Kokkos::View<int*> const inside("inside", 10);

  auto const duct = io::read_mesh("duct.msh");
  auto const nodes = io::to_view(exec, duct.nodes);
  auto const cells = io::to_connectivity(exec, duct.cells(), duct.nodes.size());
  auto const skin = geokos::boundary_surface(exec, nodes, geokos::extract_faces(exec, nodes, cells));
  geokos::contains(exec, skin, particles, inside);

  require(io::to_vector(exec, inside) == std::vector(10, 1), "the particles are in the duct");

  auto const inlet = io::triangulate(duct, "inlet");
  double const area = geokos::total_area(exec, nodes, io::to_view(exec, inlet.triangles));

  require(area == 1, "the inlet is a unit square");

  io::write_csv("particles.csv",
                {{"", io::to_vector(exec, particles)}, {"inside", io::to_vector(exec, inside)}});
  auto const read_back = io::read_points("particles.csv");

  require(read_back == io::to_vector(exec, particles), "the table keeps every bit");
}

void trace_to_tagged_boundary(Exec const& exec) {
  auto const duct = io::read_mesh("duct.msh");
  auto const starts = io::to_view(exec, std::vector(4, Vec3d{1.5, 0.25, 0.5}));
  auto const ends =
      io::to_view(exec, std::vector<Vec3d>{{-1, 0.25, 0.5}, {5, 0.25, 0.5}, {1.5, 2, 0.5}, {2.5, 0.25, 0.5}});
  Kokkos::View<int*> const hit_tags("hit tags", 4);

  geokos::CellMesh mesh(exec, io::to_view(exec, duct.nodes),
                        io::to_connectivity(exec, duct.cells(), duct.nodes.size()));
  mesh.tag_boundary(exec, io::to_connectivity(exec, duct.faces(), duct.nodes.size()),
                    io::to_view(exec, duct.faces().tags));

  auto const query = mesh.query();
  Kokkos::parallel_for(
      "trace", Kokkos::RangePolicy(exec, 0, starts.extent(0)), KOKKOS_LAMBDA(int i) {
        auto const end = query.trace(geokos::load(starts, i), geokos::load(ends, i));
        hit_tags(i) = end.hit_boundary() ? end.tag : -1;
      });

  require(io::to_vector(exec, hit_tags) == std::vector{1, 2, 3, -1},
          "the segments hit the inlet, the outlet, the wall and nothing");
}

void interpolate_with_weights(Exec const& exec) {
  auto const duct = io::read_mesh("duct.msh");
  auto const nodes = io::to_view(exec, duct.nodes);
  auto const nodal = Kokkos::subview(nodes, Kokkos::ALL, 0);  // The field is the x coordinate.
  geokos::CellMesh const mesh(exec, nodes, io::to_connectivity(exec, duct.cells(), duct.nodes.size()));
  auto const query = mesh.query();
  Points const points = seed_particles(exec, 10);
  Values const values("values", 10);

  Kokkos::parallel_for(
      "interpolate", Kokkos::RangePolicy(exec, 0, points.extent(0)), KOKKOS_LAMBDA(int i) {
        auto const stencil = query.weights(query.locate(geokos::load(points, i)));
        double sum = 0;
        for (int k = 0; k < stencil.count; ++k) sum += stencil.weights[k] * nodal(stencil.nodes[k]);
        values(i) = sum;
      });

  require_values(exec, points, values, [](Vec3d p) { return p.x; });
}

void chapter(Exec const& exec) {
  auto const part = io::read_surface("cube.obj");
  auto const triangles = io::to_view(exec, part.triangles);
  auto const vertices = geokos::weld(exec, io::to_view(exec, part.vertices), triangles).vertices;
  auto const solid = geokos::mass_properties(exec, vertices, triangles);

  require(std::abs(solid.volume - 1) < 1e-15, "the cube has a volume of 1");
  geokos::Surface const wall(exec, vertices, triangles);
  level_set(exec, wall);
  push_out(exec, wall);
  boundary(exec);
  trace_to_tagged_boundary(exec);
  interpolate_with_weights(exec);
}

}  // namespace

int main(int argc, char** argv) {
  return run_chapter(argc, argv, chapter);
}
