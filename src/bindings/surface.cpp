#include <geokos/c/surface.h>
#include <geokos/precompiled.hpp>
#include <geokos/surface/distance.hpp>

#include "closest_point_proxy.hpp"

using namespace geokos;
using namespace geokos::bindings;

namespace {

struct SurfaceObject : MeshObject<Surface> {
  static constexpr char const* kind = "surface";
  static constexpr std::int64_t first_id = 0x6765'6f73'0000'0000;
};

template <class Exec>
DistanceOptions<typename Exec::memory_space> get_options(Exec const& exec, Call const& call) {
  return {call.max_distance, call.get_workspace(exec)};
}

InsideRule to_inside_rule(int inside_rule) {
  switch (inside_rule) {
    case GEOKOS_INSIDE_SOLID: return InsideRule::solid;
    case GEOKOS_INSIDE_WINDING_NUMBER: return InsideRule::winding_number;
    case GEOKOS_INSIDE_SIDE: return InsideRule::side;
    case GEOKOS_INSIDE_NONE: return InsideRule::none;
    default:
      impl::throw_error(Errc::invalid_argument, "inside_rule is ", inside_rule,
                        "; expected GEOKOS_INSIDE_SOLID, GEOKOS_INSIDE_WINDING_NUMBER, GEOKOS_INSIDE_SIDE or "
                        "GEOKOS_INSIDE_NONE");
  }
}

}  // namespace

int geokos_surface_create(int space, int64_t vertex_count, double const* vertices, int64_t triangle_count,
                          int const* triangles, int base, geokos_options const* options,
                          geokos_surface* surface) {
  return geokos_surface_create_with_rule(space, vertex_count, vertices, triangle_count, triangles, base,
                                         GEOKOS_INSIDE_SOLID, options, surface);
}

int geokos_surface_create_with_rule(int space, int64_t vertex_count, double const* vertices,
                                    int64_t triangle_count, int const* triangles, int base, int inside_rule,
                                    geokos_options const* options, geokos_surface* surface) {
  return create_mesh<SurfaceObject>(space, base, options, surface, [&](auto const& exec) {
    SurfaceOptions const surface_options{.inside = to_inside_rule(inside_rule)};
    auto const points = wrap<Points>(exec, "vertices", vertices, vertex_count);
    auto const corners = wrap<int const* [3]>(exec, "triangles", triangles, triangle_count);
    return Surface(exec, points, Connectivity(exec, corners, points.extent(0), IndexBase(base)),
                   surface_options);
  });
}

int geokos_surface_destroy(geokos_surface surface) {
  return call_guarded([&] { Handles<SurfaceObject>::remove(surface.id); });
}

int geokos_surface_describe(geokos_surface surface, geokos_surface_info* info) {
  return run_query<SurfaceObject>(surface.id, nullptr, [&](auto&, auto const& mesh, auto&) {
    check_not_null("info", info)->bytes = static_cast<int64_t>(mesh.bytes());
    info->triangle_count = mesh.triangle_count();
    bool const has_inside = mesh.inside_rule() != InsideRule::none;
    info->is_closed = has_inside && mesh.is_closed();
    info->is_orientable = has_inside && mesh.is_orientable();
    store(mesh.bounds().low, info->low);
    store(mesh.bounds().high, info->high);
  });
}

int geokos_distance(geokos_surface surface, int64_t count, double const* points,
                    geokos_options const* options, double* distances) {
  return run_query<SurfaceObject>(surface.id, options, [&](auto& exec, auto const& mesh, auto& call) {
    auto const queries = wrap<Points>(exec, "points", points, count);
    auto const out = wrap<double*>(exec, "distances", distances, count);
    geokos::distance(exec, mesh, queries, get_options(exec, call), out);
  });
}

int geokos_signed_distance(geokos_surface surface, int64_t count, double const* points,
                           geokos_options const* options, double* distances) {
  return run_query<SurfaceObject>(surface.id, options, [&](auto& exec, auto const& mesh, auto& call) {
    auto const queries = wrap<Points>(exec, "points", points, count);
    auto const out = wrap<double*>(exec, "distances", distances, count);
    signed_distance(exec, mesh, queries, get_options(exec, call), out);
  });
}

int geokos_contains(geokos_surface surface, int64_t count, double const* points,
                    geokos_options const* options, bool* inside) {
  return run_query<SurfaceObject>(surface.id, options, [&](auto& exec, auto const& mesh, auto& call) {
    auto const queries = wrap<Points>(exec, "points", points, count);
    contains(exec, mesh, queries, {call.get_workspace(exec)}, wrap<bool*>(exec, "inside", inside, count));
  });
}

int geokos_winding_number(geokos_surface surface, int64_t count, double const* points,
                          geokos_options const* options, double* winding) {
  return run_query<SurfaceObject>(surface.id, options, [&](auto& exec, auto const& mesh, auto& call) {
    auto const queries = wrap<Points>(exec, "points", points, count);
    auto const out = wrap<double*>(exec, "winding", winding, count);
    winding_number(exec, mesh, queries, {call.get_workspace(exec)}, out);
  });
}

int geokos_signed_distance_on_grid(geokos_surface surface, double const origin[3], double const spacing[3],
                                   int const counts[3], geokos_options const* options, double* distances) {
  return run_query<SurfaceObject>(surface.id, options, [&](auto& exec, auto const& mesh, auto& call) {
    using Exec = std::remove_cvref_t<decltype(exec)>;
    using Field =
        Kokkos::View<double***, Kokkos::LayoutLeft, typename Exec::memory_space, Kokkos::MemoryUnmanaged>;
    int const* const n = check_not_null("counts", counts);
    RegularGrid<double> const grid{to_vec3(check_not_null("origin", origin)),
                                   to_vec3(check_not_null("spacing", spacing)),
                                   {n[0], n[1], n[2]}};
    check_array<Exec>("distances", distances, std::min({n[0], n[1], n[2]}));
    signed_distance(exec, mesh, grid, get_options(exec, call), Field(distances, n[0], n[1], n[2]));
  });
}

int geokos_closest_point(geokos_surface surface, int64_t count, double const* points,
                         geokos_options const* options, geokos_closest const* closest) {
  return run_query<SurfaceObject>(surface.id, options, [&](auto& exec, auto const& mesh, auto& call) {
    auto const queries = wrap<Points>(exec, "points", points, count);
    closest_point(exec, mesh, queries, get_options(exec, call),
                  wrap_closest<SurfacePoint<double>>(exec, closest, nullptr, call.base, count));
  });
}

int geokos_signed_closest_point(geokos_surface surface, int64_t count, double const* points,
                                geokos_options const* options, geokos_closest const* closest,
                                double* normals) {
  return run_query<SurfaceObject>(surface.id, options, [&](auto& exec, auto const& mesh, auto& call) {
    auto const queries = wrap<Points>(exec, "points", points, count);
    signed_closest_point(exec, mesh, queries, get_options(exec, call),
                         wrap_closest<SignedSurfacePoint<double>>(exec, closest, normals, call.base, count));
  });
}
