#include <geokos/io/to_view.hpp>
#include <geokos/precompiled.hpp>
#include <geokos/surface/detail/contacts.hpp>
#include <geokos/surface/overlaps.hpp>
#include <geokos/surface/rays.hpp>

#include "ray_cases.hpp"
#include "surface_cases.hpp"

namespace geokos::perf {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Points = Kokkos::View<double* [3], Kokkos::LayoutRight, Exec::memory_space>;

struct RayScene {
  Surface<double> surface;
  Rays<Points, Points> rays;
  Kokkos::View<SurfaceHit<double>*> hits;
  Kokkos::View<bool*> blocked;
  Workspace<>* workspace;
};

struct RayKernel {
  SurfaceQuery<double> query;
  Rays<Points, Points> rays;
  Kokkos::View<SurfaceHit<double>*> hits;

  KOKKOS_FUNCTION void operator()(int i) const { hits(i) = query.first_hit(rays(i)); }
};

template <class Function>
void add_ray_function(std::string const& name, Function const& function) {
  add_ray_cases(name, [=](benchmark::State& state, Mesh const& mesh, RayWorkload const& input) {
    Workspace<> workspace;
    RayScene const scene{make_surface(mesh),
                         {io::to_view(Exec{}, input.origins), io::to_view(Exec{}, input.directions)},
                         decltype(RayScene::hits)("hits", input.origins.size()),
                         decltype(RayScene::blocked)("blocked", input.origins.size()),
                         &workspace};
    time_with_warmup(state, [&] {
      function(scene);
      Exec{}.fence();
    });
  });
}

bool const are_rays_registered = [] {
  add_ray_function("first_hit/geokos", [](RayScene const& s) {
    first_hit(Exec{}, s.surface, s.rays, {.workspace = s.workspace}, s.hits);
  });
  add_ray_function("first_hit/geokos_own_kernel", [](RayScene const& s) {
    Kokkos::parallel_for("user kernel", s.hits.size(), RayKernel{s.surface.query(), s.rays, s.hits});
  });
  add_ray_function("any_hit/geokos", [](RayScene const& s) {
    any_hit(Exec{}, s.surface, s.rays, {.workspace = s.workspace}, s.blocked);
  });
  add_ray_function("all_hits/geokos", [](RayScene const& s) {
    all_hits(Exec{}, s.surface, s.rays, {.workspace = s.workspace});
  });
  add_build_cases("update/geokos", [](benchmark::State& state, Mesh const& mesh) {
    auto surface = make_surface(mesh, InsideRule::winding_number);
    auto const vertices = io::to_view(Exec{}, mesh.vertices);
    time_with_warmup(state, [&] { surface.update(Exec{}, vertices); });
  });
  for (std::string const name : {"small_torus", "torus", "slivers", "cylinder_of_10000", "cylinder_of_100000",
                                 "fan_of_10000", "fan_of_100000"}) {
    add_benchmark("self_intersections/geokos/" + name, [=](benchmark::State& state) {
      auto const surface = make_surface(*get_mesh(name));
      time_with_warmup(state, [&] {
        check_result(state, intersecting_triangles(Exec{}, surface).values.size() == 0,
                     "the mesh has self-intersections");
      });
    });
  }
  for (std::string const name : {"torus", "slivers", "cylinder_of_100000"}) {
    add_benchmark("embedding_check/geokos/" + name, [=](benchmark::State& state) {
      auto const surface = make_surface(*get_mesh(name));
      auto const& data = surface.impl_data();
      auto scratch = impl::make_scratch_arena<Exec>();
      time_with_warmup(state, [&] {
        check_result(state, impl::is_embedded_component(Exec{}, data.mesh, surface.triangle_count(), scratch),
                     "the mesh is not one embedded component");
      });
    });
  }
  for (std::string const name : {"small_torus", "torus"}) {
    add_benchmark("cut_cells/geokos/" + name + "/128", [=](benchmark::State& state) {
      auto const surface = make_surface(*get_mesh(name));
      RegularGrid<double> const grid{surface.bounds().low, surface.bounds().extent() / 128,
                                     Vec3<int>::filled(129)};
      Kokkos::View<bool***> const mask("marks", 128, 128, 128);
      time_with_warmup(state, [&] {
        cut_cells(Exec{}, surface, grid, mask);
        Exec{}.fence();
      });
    });
  }
  return true;
}();

}  // namespace
}  // namespace geokos::perf
