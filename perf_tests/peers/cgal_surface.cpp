#include <CGAL/AABB_traits.h>
#include <CGAL/AABB_tree.h>
#include <CGAL/AABB_triangle_primitive.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Side_of_triangle_mesh.h>
#include <CGAL/Simple_cartesian.h>
#include <CGAL/Surface_mesh.h>

#include <geokos/geokos.hpp>
#include <geokos/io/to_view.hpp>

#include "surface/surface_cases.hpp"

namespace geokos::perf {
namespace {

using Host = Kokkos::DefaultHostExecutionSpace;
using CartesianKernel = CGAL::Simple_cartesian<double>;
using Triangles = std::vector<CartesianKernel::Triangle_3>;
using AabbTree = CGAL::AABB_tree<CGAL::AABB_traits<
    CartesianKernel, CGAL::AABB_triangle_primitive<CartesianKernel, Triangles::const_iterator>>>;

template <class Kernel>
typename Kernel::Point_3 to_point(Vec3d p) {
  return {p.x, p.y, p.z};
}

std::vector<double> time_distances(benchmark::State& state, Mesh const& mesh,
                                   std::vector<Vec3d> const& points) {
  Triangles triangles;
  for (auto const [a, b, c] : mesh.triangles) {
    triangles.emplace_back(to_point<CartesianKernel>(mesh.vertices[a]),
                           to_point<CartesianKernel>(mesh.vertices[b]),
                           to_point<CartesianKernel>(mesh.vertices[c]));
  }
  AabbTree tree(triangles.begin(), triangles.end());
  tree.build();
  tree.accelerate_distance_queries();
  std::vector<double> result(points.size());
  using Policy = Kokkos::RangePolicy<Host, Kokkos::Schedule<Kokkos::Dynamic>>;
  time_with_warmup(state, [&] {
    Kokkos::parallel_for("CGAL", Policy(0, points.size(), Kokkos::ChunkSize(64)), [&](std::size_t i) {
      result[i] = std::sqrt(tree.squared_distance(to_point<CartesianKernel>(points[i])));
    });
  });
  return result;
}

/// Times CGAL's exact inside test on one thread, and expects geokos's sign to match it at every point.
void time_exact_side(benchmark::State& state, std::string const& name) {
  using Exact = CGAL::Exact_predicates_inexact_constructions_kernel;
  using Polyhedron = CGAL::Surface_mesh<Exact::Point_3>;
  Mesh const* const mesh = get_mesh(name);
  if (mesh == nullptr) return state.SkipWithError("the mesh is not in GEOKOS_MESH_DIR");
  Polyhedron polyhedron;
  for (Vec3d const& v : mesh->vertices) polyhedron.add_vertex(to_point<Exact>(v));
  using Vertex = Polyhedron::Vertex_index;
  for (auto const [a, b, c] : mesh->triangles) polyhedron.add_face(Vertex(a), Vertex(b), Vertex(c));
  CGAL::Side_of_triangle_mesh<Polyhedron, Exact> const side_of(polyhedron);

  std::vector<Vec3d> points;
  for (char const* kind : {"near", "box", "grid", "on"}) {
    auto const part = make_queries(*mesh, kind, 32768);
    points.insert(points.end(), part.begin(), part.end());
  }
  std::vector<int> sides(points.size());
  time_with_warmup(state, [&] {
    for (std::size_t i = 0; i < points.size(); ++i) sides[i] = -side_of(to_point<Exact>(points[i]));
  });

  Host const exec;
  Surface const surface(exec, io::to_view(exec, mesh->vertices), io::to_view(exec, mesh->triangles));
  Kokkos::View<double*, Host> const values("values", points.size());
  signed_distance(exec, surface, io::to_view(exec, points), values);
  check_result(state,
               std::equal(sides.begin(), sides.end(), values.data(),
                          [](int side, double value) { return side == impl::sign(value); }),
               "geokos and CGAL disagree on a side");
}

bool const are_cgal_surfaces_registered = [] {
  add_query_cases("distance/cgal", time_distances);
  for (std::string const name : {"fandisk", "spot", "torus"}) {
    add_benchmark("exact_side/cgal/" + name, [=](benchmark::State& state) { time_exact_side(state, name); });
  }
  return true;
}();

}  // namespace
}  // namespace geokos::perf
