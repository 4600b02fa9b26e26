#include <algorithm>

#include <geokos/cells/transfer.hpp>
#include <geokos/io/to_view.hpp>
#include <geokos/precompiled.hpp>

#include "cell_workloads.hpp"
#include "support/harness.hpp"

// A benchmark is named function/cells/shape/blocks/queries/count.

namespace geokos::perf {
namespace {

using Exec = Kokkos::DefaultExecutionSpace;
using Points = Kokkos::View<double* [3], Kokkos::LayoutRight, Exec::memory_space>;
using Cells = Kokkos::View<int**, Kokkos::LayoutRight>;

struct Case {
  int size;
  std::string shape;
  int blocks;
  std::string kind;
  std::size_t count;
  bool uses_face_lists = false;

  std::string get_mesh_name() const {
    return (uses_face_lists ? "/polyhedra/"
            : size == 4     ? "/tets/"
                            : "/hexes/") +
           shape + '/' + std::to_string(blocks);
  }
};

/// The mesh of a case. The most recent one is cached.
struct DeviceMesh {
  Points nodes;
  Cells cells;

  explicit DeviceMesh(Case const& test_case) {
    static std::string name;
    static CellWorkload last;
    if (std::exchange(name, test_case.get_mesh_name()) != test_case.get_mesh_name())
      last = make_cell_workload(test_case.shape, test_case.blocks, test_case.size);
    nodes = io::to_view(Exec{}, last.nodes);
    cells = Cells("cells", last.cells.size() / test_case.size, test_case.size);
    impl::copy_from_host(Exec{}, last.cells, cells.data());
  }

  CellMesh<double> build_mesh(Case const& test_case) const {
    if (!test_case.uses_face_lists) return {Exec{}, nodes, cells};
    auto const faces = extract_faces(Exec{}, nodes, cells);
    return {Exec{}, nodes, Polyhedra(Exec{}, faces.polygons, faces.owner, faces.neighbor, cells.extent(0))};
  }
};

/// Particles, and the cells in which they were a step ago.
struct Particles : DeviceMesh {
  CellMesh<double> mesh;
  Points points, coordinates, previous_points;
  Kokkos::View<int*> cell_ids, hints;
  Kokkos::View<TraceEnd<double>*> ends;

  explicit Particles(Case const& test_case)
      : DeviceMesh(test_case),
        mesh(build_mesh(test_case)),
        coordinates("coordinates", test_case.count),
        cell_ids("cells", test_case.count),
        hints("hints", test_case.count),
        ends("ends", test_case.count) {
    std::vector<Vec3d> positions = make_uniform_points(test_case.count);
    if (test_case.kind == "nodes") {
      auto const* const first = reinterpret_cast<Vec3d const*>(nodes.data());
      auto const host_nodes = impl::copy_to_host(Exec{}, first, nodes.extent(0));
      for (Vec3d& u : positions) u = host_nodes[static_cast<std::size_t>(u.x * double(host_nodes.size()))];
    } else if (test_case.kind != "uniform") {
      for (Vec3d& u : positions)
        u = test_case.kind == "around" ? 2 * u - 0.5 : map_to_domain(test_case.shape, u);
    }
    points = io::to_view(Exec{}, positions);
    previous_points = Points("before", test_case.count);
    locate(Exec{}, mesh, points, hints, coordinates);
    set_previous_step(mesh.impl_data().cells, hints, previous_points);
  }

  /// Every second particle starts at the centroid of a neighboring cell, and the others at that of their own
  /// cell.
  static void set_previous_step(impl::CellRecords records, Kokkos::View<int*> const& hints,
                                Points const& previous_points) {
    Kokkos::parallel_for(
        "step back", hints.size(), KOKKOS_LAMBDA(int i) {
          if (hints(i) < 0) return;
          if (int const next = records.get_neighbor(hints(i), i / 2 % 4); i % 2 == 1 && next >= 0)
            hints(i) = next;
          store(previous_points, i, records.get_centroid(hints(i)));
        });
  }
};

struct LocateKernel {
  CellQuery<double> query;
  Points points, coordinates;
  Kokkos::View<int*> cell_ids;

  KOKKOS_FUNCTION void operator()(int i) const {
    auto const location = query.locate(load(points, i));
    cell_ids(i) = location.cell;
    store(coordinates, i, location.coordinates);
  }
};

template <class Function>
void add_cell_function(std::string const& name, Case const& test_case, Function const& function) {
  add_benchmark(
      name + test_case.get_mesh_name() + '/' + test_case.kind + '/' + std::to_string(test_case.count),
      [=](benchmark::State& state) {
        Particles const particles(test_case);
        time_with_warmup(state, [&] {
          function(particles);
          Exec{}.fence();
        });
        auto const found = impl::copy_to_host(Exec{}, particles.hints.data(), test_case.count);
        bool const all_inside = test_case.shape == "graded" && test_case.kind != "around";
        check_result(state, !all_inside || std::ranges::count(found, -1) == 0, "some points have no cell");
      });
}

void add_builds(Case const& test_case) {
  add_benchmark("build_cells" + test_case.get_mesh_name(), [=](benchmark::State& state) {
    DeviceMesh const input(test_case);
    std::size_t bytes = 0;
    time_with_warmup(state, [&] { bytes = CellMesh(Exec{}, input.nodes, input.cells).bytes(); });
    state.counters["index_bytes_per_cell"] =
        static_cast<double>(bytes - 8 * input.nodes.size() - 4 * input.cells.size()) /
        static_cast<double>(input.cells.extent(0));
  });
  add_benchmark("update_cells" + test_case.get_mesh_name(), [=](benchmark::State& state) {
    DeviceMesh const input(test_case);
    CellMesh mesh(Exec{}, input.nodes, input.cells);
    time_with_warmup(state, [&] { mesh.update(Exec{}, input.nodes); });
  });
}

enum class Functions { locate_only, all };

void add_queries(Case const& test_case, Functions functions) {
  add_cell_function("locate", test_case,
                    [](Particles const& p) { locate(Exec{}, p.mesh, p.points, p.cell_ids, p.coordinates); });
  if (functions == Functions::locate_only) return;
  add_cell_function("locate_hinted", test_case, [](Particles const& p) {
    Kokkos::deep_copy(Exec{}, p.cell_ids, p.hints);
    locate(Exec{}, p.mesh, p.points, {.use_hints = true}, p.cell_ids, p.coordinates);
  });
  add_cell_function("locate_own_kernel", test_case, [](Particles const& p) {
    Kokkos::parallel_for("user kernel", p.cell_ids.size(),
                         LocateKernel{p.mesh.query(), p.points, p.coordinates, p.cell_ids});
  });
  add_cell_function("trace", test_case, [](Particles const& p) {
    trace(Exec{}, p.mesh, p.previous_points, p.points, p.hints, p.ends);
  });
  add_cell_function("interpolate", test_case, [](Particles const& p) {
    interpolate(Exec{}, p.mesh, p.hints, p.coordinates, p.nodes, p.previous_points);
  });
  add_cell_function("deposit", test_case, [](Particles const& p) {
    deposit(Exec{}, p.mesh, p.hints, p.coordinates, p.points, p.nodes);
  });
}

bool const are_cells_registered = [] {
  std::size_t const large_count = impl::runs_on_host<Exec> ? 1000000 : 10000000;
  for (int const size : {4, 8}) {
    add_builds({size, "graded", 100, "", 0});
    for (char const* kind : {"uniform", "graded"})
      add_queries({size, "graded", 100, kind, large_count}, Functions::all);
    add_queries({size, "graded", 100, "around", large_count}, Functions::locate_only);
    for (std::size_t const count : {1, 100, 10000})
      add_queries({size, "graded", 100, "uniform", count}, Functions::locate_only);
    for (char const* shape : {"shell", "focused"})
      add_queries({size, shape, 100, "graded", large_count / 10}, Functions::locate_only);
    add_queries({size, "shell", 40, "nodes", large_count / 1000}, Functions::locate_only);
    for (char const* kind : {"graded", "uniform", "nodes"})
      add_queries({size, "duct", 48, kind, large_count / 10}, Functions::locate_only);
    for (char const* shape : {"outlier", "slanted"}) {
      for (int const blocks : {12, 26})
        add_queries({size, shape, blocks, "graded", large_count / 10}, Functions::locate_only);
    }
    add_builds({size, "graded", 10, "", 0});
    add_queries({size, "graded", 10, "graded", large_count}, Functions::locate_only);
  }
  add_queries({8, "graded", 50, "graded", large_count / 10, true}, Functions::all);
  return true;
}();

}  // namespace
}  // namespace geokos::perf
