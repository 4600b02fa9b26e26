#include <geokos/c/cell_mesh.h>
#include <geokos/cells/transfer.hpp>
#include <geokos/precompiled.hpp>

#include "cell_proxies.hpp"

using namespace geokos;
using namespace geokos::bindings;

namespace {

struct CellsObject : MeshObject<CellMesh> {
  static constexpr char const* kind = "cell mesh";
  static constexpr std::int64_t first_id = 0x6765'6f63'0000'0000;
};

int check_positive(char const* name, int count) {
  if (count <= 0) impl::throw_error(Errc::wrong_extent, name, " is ", count, "; expected > 0");
  return count;
}

/// Calls `action(wrap_field)`, where `wrap_field(exec, name, pointer, count)` returns a View. A scalar field
/// gets rank 1, which avoids the loop over components.
void dispatch_rank(int components, auto const& action) {
  if (check_positive("components", components) == 1) {
    action([]<class T>(auto const& exec, char const* name, T* field, int64_t count) {
      return wrap<T*>(exec, name, field, count);
    });
  } else {
    action([=]<class T>(auto const& exec, char const* name, T* field, int64_t count) {
      return wrap<T**>(exec, name, field, count, components);
    });
  }
}

}  // namespace

int geokos_cell_mesh_create(int space, int64_t node_count, double const* nodes, int64_t cell_count,
                            int corners, int const* cells, int base, geokos_options const* options,
                            geokos_cell_mesh* mesh) {
  return create_mesh<CellsObject>(space, base, options, mesh, [&](auto const& exec) {
    auto const points = wrap<Points>(exec, "nodes", nodes, node_count);
    auto const rows = wrap<int const**>(exec, "cells", cells, cell_count, check_positive("corners", corners));
    return CellMesh(exec, points, Connectivity(exec, rows, points.extent(0), IndexBase(base)));
  });
}

int geokos_cell_mesh_create_mixed(int space, int64_t node_count, double const* nodes, int64_t cell_count,
                                  int const* offsets, int64_t index_count, int const* indices, int base,
                                  geokos_options const* options, geokos_cell_mesh* mesh) {
  return create_mesh<CellsObject>(space, base, options, mesh, [&](auto const& exec) {
    auto const points = wrap<Points>(exec, "nodes", nodes, node_count);
    auto const starts = wrap<int const*>(exec, "offsets", offsets, cell_count + int{cell_count > 0});
    auto const index_view = wrap<int const*>(exec, "indices", indices, index_count);
    return CellMesh(exec, points,
                    MixedConnectivity(exec, starts, index_view, points.extent(0), IndexBase(base)));
  });
}

int geokos_cell_mesh_update(geokos_cell_mesh mesh, int64_t node_count, double const* nodes,
                            geokos_options const* options) {
  return run_query<CellsObject>(mesh.id, options, [&](auto& exec, auto& cells, auto&) {
    cells.update(exec, wrap<Points>(exec, "nodes", nodes, node_count));
  });
}

int geokos_cell_mesh_destroy(geokos_cell_mesh mesh) {
  return call_guarded([&] { Handles<CellsObject>::remove(mesh.id); });
}

int geokos_locate(geokos_cell_mesh mesh, int64_t count, double const* points, geokos_options const* options,
                  int* cell_ids, double* coordinates) {
  return run_query<CellsObject>(mesh.id, options, [&](auto& exec, auto const& cells, auto& call) {
    auto const queries = wrap<Points>(exec, "points", points, count);
    auto const ids = wrap_cell_ids(exec, cell_ids, call.base, count);
    LocateOptions const hints{call.use_hints};
    if (coordinates == nullptr) return locate(exec, cells, queries, hints, ids);
    locate(exec, cells, queries, hints, ids, wrap<double* [3]>(exec, "coordinates", coordinates, count));
  });
}

int geokos_locate_nearest(geokos_cell_mesh mesh, int64_t count, double const* points,
                          geokos_options const* options, int* cell_ids, double* coordinates,
                          double* distances) {
  return run_query<CellsObject>(mesh.id, options, [&](auto& exec, auto const& cells, auto& call) {
    auto const queries = wrap<Points>(exec, "points", points, count);
    locate_nearest(exec, cells, queries, call.max_distance, LocateOptions{call.use_hints},
                   wrap_cell_ids(exec, cell_ids, call.base, count),
                   wrap<double* [3]>(exec, "coordinates", coordinates, count),
                   wrap<double*>(exec, "distances", distances, count));
  });
}

int geokos_interpolate(geokos_cell_mesh mesh, int64_t count, int const* cell_ids, double const* coordinates,
                       int components, int64_t node_count, double const* nodal, geokos_options const* options,
                       double* values) {
  return run_query<CellsObject>(mesh.id, options, [&](auto& exec, auto const& cells, auto& call) {
    auto const ids = wrap_cell_ids(exec, cell_ids, call.base, count);
    auto const local = wrap<Points>(exec, "coordinates", coordinates, count);
    dispatch_rank(components, [&](auto const& wrap_field) {
      interpolate(exec, cells, ids, local, wrap_field(exec, "nodal", nodal, node_count),
                  wrap_field(exec, "values", values, count));
    });
  });
}

int geokos_deposit(geokos_cell_mesh mesh, int64_t count, int const* cell_ids, double const* coordinates,
                   int components, double const* values, geokos_options const* options, int64_t node_count,
                   double* nodal, int64_t* left_out) {
  return run_query<CellsObject>(mesh.id, options, [&](auto& exec, auto const& cells, auto& call) {
    auto const ids = wrap_cell_ids(exec, cell_ids, call.base, count);
    auto const local = wrap<Points>(exec, "coordinates", coordinates, count);
    dispatch_rank(components, [&](auto const& wrap_field) {
      std::size_t const outside_count =
          deposit(exec, cells, ids, local, wrap_field(exec, "values", values, count),
                  wrap_field(exec, "nodal", nodal, node_count));
      if (left_out != nullptr) *left_out = static_cast<int64_t>(outside_count);
    });
  });
}

int geokos_trace(geokos_cell_mesh mesh, int64_t count, double const* starts, double const* ends,
                 geokos_options const* options, int* cell_ids, geokos_trace_ends const* traced) {
  return run_query<CellsObject>(mesh.id, options, [&](auto& exec, auto const& cells, auto& call) {
    auto const from = wrap<Points>(exec, "starts", starts, count);
    auto const to = wrap<Points>(exec, "ends", ends, count);
    auto const ids = wrap_cell_ids(exec, cell_ids, call.base, count);
    trace(exec, cells, from, to, ids, wrap_trace_ends(exec, traced, cell_ids, call.base, count));
  });
}
