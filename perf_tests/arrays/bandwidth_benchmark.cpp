#include <algorithm>
#include <functional>

#include <geokos/geokos.hpp>

#include "handwritten_kernels.hpp"
#include "support/harness.hpp"

// Each function is timed alternately with a plain copy of as many bytes and, if there is one, a handwritten
// kernel. "of_copy" is its bandwidth over the copy's, counting each input and output once. "of_by_hand" is
// its time over that kernel's.

namespace geokos::perf {
namespace {

using Action = std::function<void()>;

struct Comparison {
  double bytes;
  Action library, handwritten_kernel = {};
};

/// Arrays of about `count` elements, of each kind that the functions take.
struct Data {
  int count;
  int blocks = static_cast<int>(std::cbrt(count)) + 1;
  Points nodes = make_block_nodes(blocks);
  Points a{"a", std::size_t(count)}, b{"b", std::size_t(count)}, vectors{"vectors", std::size_t(count)};
  handwritten::Scalars scalars{"scalars", std::size_t(count)};
  Exec exec{};

  template <int Size>
  handwritten::Mesh<Size> make_mesh() const {
    int const n = static_cast<int>(std::cbrt(count / (Size == 3 ? 2.0 : Size == 4 ? 6.0 : 1.0))) + 1;
    return {make_block_nodes(n), make_block_elements<Size>(n, count)};
  }

  template <class Kernel>
  Action make_for_action(Kernel const& kernel) const {
    return [=, n = count] { Kokkos::parallel_for("handwritten", n, kernel); };
  }

  template <class Kernel>
  Action make_sum_action(Kernel const& kernel) const {
    return [=, n = count] {
      double total = 0;
      Kokkos::parallel_reduce("handwritten", n, kernel, total);
    };
  }

  Action make_normals_action(handwritten::Mesh<3> const& mesh) const {
    return [=, n = count, out = Points(nodes.data(), mesh.nodes.extent(0))] {
      Kokkos::deep_copy(Exec{}, out, 0);
      Kokkos::parallel_for("handwritten", n, handwritten::ScatterNormals{mesh, out});
      Kokkos::parallel_for("handwritten", out.extent(0), handwritten::Normalize{out, out});
    };
  }

  Action make_moments_action(handwritten::Mesh<3> const& mesh) const {
    return [=, n = count] {
      benchmark::DoNotOptimize(
          impl::reduce<handwritten::Moments>("handwritten", Exec{}, n, handwritten::SumMoments{mesh}));
    };
  }
};

void run_comparison(benchmark::State& state, Comparison const& comparison, int count) {
  handwritten::Scalars const from("from", static_cast<std::size_t>(comparison.bytes / 16)),
      to("to", from.size());
  Action const actions[] = {comparison.library, comparison.handwritten_kernel,
                            [&] { Kokkos::deep_copy(Exec{}, to, from); }};
  double min_seconds[] = {HUGE_VAL, HUGE_VAL, HUGE_VAL};
  report_median_time(state, [&] {
    for (int i = 0; i < 3; ++i) {
      if (!actions[i]) continue;
      actions[i]();  // A warm-up, so that the cache state does not depend on the previous action.
      Exec{}.fence();
      Kokkos::Timer const timer;
      actions[i]();
      Exec{}.fence();
      min_seconds[i] = std::min(min_seconds[i], timer.seconds());
    }
  });
  state.counters["ns_per_item"] = min_seconds[0] / count * 1e9;
  state.counters["of_copy"] = min_seconds[2] / min_seconds[0];
  if (comparison.handwritten_kernel) state.counters["of_by_hand"] = min_seconds[0] / min_seconds[1];
}

void add_comparison(std::string const& name, std::function<Comparison(Data const&)> const& make_comparison) {
  for (int const count : {100, 1 << 20, impl::runs_on_host<Exec> ? 1 << 22 : 1 << 25}) {
    add_benchmark("batch/" + name + '/' + std::to_string(count), [=](benchmark::State& state) {
      Data const data{count};
      for (Points const& points : {data.a, data.b}) {
        Kokkos::deep_copy(points, Kokkos::subview(data.nodes, Kokkos::pair(0, count), Kokkos::ALL));
      }
      run_comparison(state, make_comparison(data), count);
    });
  }
}

/// Adds a function that reads and writes `bytes` per point.
template <class Library, class Handwritten = std::nullptr_t>
void add_on_points(std::string const& name, double bytes, Library const& library,
                   Handwritten const& handwritten_kernel = nullptr) {
  add_comparison(name, [=](Data const& data) {
    Comparison comparison{bytes * data.count, [=] { library(data); }};
    if constexpr (!std::is_null_pointer_v<Handwritten>)
      comparison.handwritten_kernel = handwritten_kernel(data);
    return comparison;
  });
}

/// Adds a function that writes `bytes` per mesh element.
template <int Size, class Library, class Handwritten = std::nullptr_t>
void add_on_mesh(std::string const& name, double bytes, Library const& library,
                 Handwritten const& handwritten_kernel = nullptr) {
  add_comparison(name, [=](Data const& data) {
    auto const mesh = data.make_mesh<Size>();
    Connectivity const elements(data.exec, mesh.elements, mesh.nodes.extent(0));
    Comparison comparison{(bytes + 4 * Size) * data.count + 8.0 * static_cast<double>(mesh.nodes.size()),
                          [=] { library(data, mesh.nodes, elements); }};
    if constexpr (!std::is_null_pointer_v<Handwritten>)
      comparison.handwritten_kernel = handwritten_kernel(data, mesh);
    return comparison;
  });
}

void time_face_extraction(benchmark::State& state, int blocks) {
  auto const nodes = make_block_nodes(blocks);
  Connectivity const cells(Exec{}, make_block_elements<4>(blocks), nodes.extent(0));
  std::size_t face_count = 0;
  time_with_warmup(state, [&] { face_count = extract_faces(Exec{}, nodes, cells).size(); });
  check_result(state, face_count == std::size_t(blocks) * blocks * (12 * blocks + 6),
               "the number of faces is wrong");
  state.counters["cells_per_second"] = {static_cast<double>(cells.size()),
                                        benchmark::Counter::kIsIterationInvariantRate};
}

#define ON_POINTS(...) [](Data const& d) { return __VA_ARGS__; }
#define ON_MESH(...) [](Data const& d, auto const& nodes, auto const& elements) { return __VA_ARGS__; }
#define HANDWRITTEN(...) [](Data const& d, auto const& mesh) { return __VA_ARGS__; }

bool const are_arrays_registered = [] {
  static constexpr Vec3d p{1, 2, 3}, q{0, 1, 5}, r{7, 0, 2};
  add_on_points("norms", 32, ON_POINTS(norms(d.exec, d.a, d.scalars)),
                ON_POINTS(d.make_for_action(handwritten::Norms{d.a, d.scalars})));
  add_on_points("normalize", 48, ON_POINTS(normalize(d.exec, d.a, d.vectors)),
                ON_POINTS(d.make_for_action(handwritten::Normalize{d.a, d.vectors})));
  add_on_points("dot_products", 56, ON_POINTS(dot_products(d.exec, d.a, d.b, d.scalars)),
                ON_POINTS(d.make_for_action(handwritten::Dots{d.a, d.b, d.scalars})));
  add_on_points("cross_products", 72, ON_POINTS(cross_products(d.exec, d.a, d.b, d.vectors)));
  add_on_points("distances", 56, ON_POINTS(distances(d.exec, d.a, d.b, d.scalars)));
  add_on_points("distances_to_line", 32,
                ON_POINTS(distances_to_line(d.exec, d.a, Vec3d(p), Vec3d(q), d.scalars)));
  add_on_points("distances_to_plane", 32,
                ON_POINTS(distances_to_plane(d.exec, d.a, Vec3d(p), Vec3d(q), Vec3d(r), d.scalars)));
  add_on_points("project_onto_plane", 48,
                ON_POINTS(project_onto_plane(d.exec, d.a, Vec3d(p), Vec3d(q), Vec3d(r), d.vectors)));
  add_on_points("rotate", 48, ON_POINTS(rotate(d.exec, d.a, p, 1, d.vectors)));
  add_on_points("rotate_in_place", 48, ON_POINTS(rotate(d.exec, d.a, p, 1, d.a)));
  add_on_points("bounding_box", 24, ON_POINTS(bounding_box(d.exec, d.a)));
  add_on_points("centroid", 24, ON_POINTS(centroid(d.exec, d.a)), [](Data const& d) {
    return [=] {
      Vec3d sum{};
      Kokkos::parallel_reduce("handwritten", d.count, handwritten::Centroid{d.a}, sum.x, sum.y, sum.z);
    };
  });

  add_on_mesh<3>("areas", 8, ON_MESH(areas(d.exec, nodes, elements, d.scalars)),
                 HANDWRITTEN(d.make_for_action(handwritten::Areas{mesh, d.scalars})));
  add_on_mesh<3>("normals", 24, ON_MESH(normals(d.exec, nodes, elements, d.vectors)),
                 HANDWRITTEN(d.make_for_action(handwritten::Normals{mesh, d.vectors})));
  add_on_mesh<3>("face_centroids", 24, ON_MESH(face_centroids(d.exec, nodes, elements, d.vectors)),
                 HANDWRITTEN(d.make_for_action(handwritten::FaceCentroids{mesh, d.vectors})));
  add_on_mesh<3>("vertex_normals", 12,
                 ON_MESH(vertex_normals(d.exec, nodes, elements, Points(d.nodes.data(), nodes.extent(0)))),
                 HANDWRITTEN(d.make_normals_action(mesh)));
  add_on_mesh<3>("total_area", 0, ON_MESH(total_area(d.exec, nodes, elements)),
                 HANDWRITTEN(d.make_sum_action(handwritten::TotalArea{mesh})));
  add_on_mesh<3>("enclosed_volume", 0, ON_MESH(enclosed_volume(d.exec, nodes, elements)),
                 HANDWRITTEN(d.make_sum_action(handwritten::EnclosedVolume{mesh})));
  add_on_mesh<3>("mass_properties", 0, ON_MESH(mass_properties(d.exec, nodes, elements)),
                 HANDWRITTEN(d.make_moments_action(mesh)));
  add_on_mesh<4>("tetrahedron_volumes", 8,
                 ON_MESH(volumes(d.exec, nodes, elements, Dimension::three, d.scalars)),
                 HANDWRITTEN(d.make_for_action(handwritten::TetrahedronVolumes{mesh, d.scalars})));
  add_on_mesh<4>("tetrahedron_centroids", 24,
                 ON_MESH(cell_centroids(d.exec, nodes, elements, Dimension::three, d.vectors)));
  add_on_mesh<4>("tetrahedron_scaled_jacobians", 8,
                 ON_MESH(scaled_jacobians(d.exec, nodes, elements, Dimension::three, d.scalars)),
                 HANDWRITTEN(d.make_for_action(handwritten::TetrahedronJacobians{mesh, d.scalars})));
  add_on_mesh<8>("hexahedron_volumes", 8,
                 ON_MESH(volumes(d.exec, nodes, elements, Dimension::three, d.scalars)),
                 HANDWRITTEN(d.make_for_action(handwritten::HexahedronVolumes{mesh, d.scalars})));
  add_on_mesh<8>("hexahedron_centroids", 24,
                 ON_MESH(cell_centroids(d.exec, nodes, elements, Dimension::three, d.vectors)),
                 HANDWRITTEN(d.make_for_action(handwritten::HexahedronCentroids{mesh, d.vectors})));

  for (int const blocks : {44, 94, 203}) {
    add_benchmark("extract_faces/" + std::to_string(6 * blocks * blocks * blocks),
                  [=](benchmark::State& state) { time_face_extraction(state, blocks); });
  }
  return true;
}();

}  // namespace
}  // namespace geokos::perf
