#include <map>

#include <geokos/cells/locate.hpp>

#include "support/batches.hpp"
#include "support/library_meshes.hpp"
#include "support/random.hpp"
#include "trace_results.hpp"

namespace geokos::test {
namespace {

using enum CellKind;

/// Tags each face on a side of the unit cube with 1 + 2 axis + side.
template <class Exec, class Mesh>
void tag_sides(Exec const& exec, VolumeMesh const& mesh, Mesh& cell_mesh) {
  CsrArray faces;
  std::vector<int> tags;
  for (int cell = 0; cell < mesh.cells.size(); ++cell) {
    for (int side = 0; side < (cell_mesh.is_planar() ? 4 : 6); ++side) {
      std::vector<int> face;
      for (int const node : mesh.cells[cell]) {
        if (mesh.nodes[node][side / 2] == side % 2) face.push_back(node);
      }
      if (face.size() >= (cell_mesh.is_planar() ? 2 : 3)) {
        faces.add(face);
        tags.push_back(1 + side);
      }
    }
  }
  cell_mesh.tag_boundary(exec, make_mixed_connectivity(exec, faces, mesh.nodes.size()),
                         to_device(exec, tags));
}

std::vector<VolumeMesh> make_unit_cubes() {
  Random random(510);
  return {make_block_mesh(4, {tetrahedron}, 0),
          shuffle_cells(make_block_mesh(4, {tetrahedron}, 0.2), random, 0),
          make_block_mesh(4, {hexahedron}, 0),
          shuffle_cells(make_block_mesh(4, {hexahedron, wedge, pyramid}, 0.15), random, 0),
          make_planar_mesh(6, 0.2)};
}

BACKEND_TEST(Trace, StopsAtTheBoundaryOfACube) {
  Random random(511);
  for (VolumeMesh const& mesh : make_unit_cubes()) {
    auto cell_mesh = make_cell_mesh(exec, mesh);
    tag_sides(exec, mesh, cell_mesh);
    int const axis_count = cell_mesh.is_planar() ? 2 : 3;
    auto starts = random.next_points(get_trial_count(1500), 0.5, {0.5, 0.5, 0.5}),
         ends = random.next_points(get_trial_count(1500), 1.0, {0.5, 0.5, 0.5});
    // From node to node, segments run along edges, faces and the boundary, and never exit.
    for (Vec3d const node : mesh.nodes) {
      starts.push_back(node);
      ends.push_back(mesh.nodes[random.next_int(0, int(mesh.nodes.size()) - 1)]);
    }
    auto const results = trace_segments(exec, cell_mesh, starts, ends);
    for (std::size_t i = 0; i < starts.size(); ++i) {
      double fraction = 1;
      int tag = 0;
      Vec3d normal{};
      for (int axis = 0; axis < axis_count; ++axis) {
        int const side = int{ends[i][axis] > 1};
        double const t = (side - starts[i][axis]) / (ends[i][axis] - starts[i][axis]);
        if ((side == 1 || ends[i][axis] < 0) && t < fraction) {
          fraction = t;
          tag = 1 + 2 * axis + side;
          normal = {};
          normal[axis] = 2 * side - 1;
        }
      }
      auto const& end = results[i];
      ASSERT_TRUE(end.found());
      ASSERT_EQ(end.hit_boundary(), tag != 0) << i;
      ASSERT_EQ(end.tag, tag);
      ASSERT_NEAR(end.fraction, fraction, 1e-12);
      ASSERT_LE(max_norm(end.normal - normal), 1e-14);
      ASSERT_LE(max_norm(end.point - (starts[i] + fraction * (ends[i] - starts[i]))), 1e-12);
    }
  }
}

struct TraceSegment {
  Vec3d from, to;
};

BACKEND_TEST(Trace, VisitsTheCellsAlongTheSegment) {
  Random random(512);
  for (VolumeMesh const& block : make_unit_cubes()) {
    auto const mesh = make_cell_mesh(exec, shuffle_cells(block, random, 0.1));
    auto const query = mesh.query();
    std::vector<TraceSegment> segments(500);
    for (TraceSegment& segment : segments)
      segment = {0.5 + 0.5 * random.next_vector(), 0.5 + 0.5 * random.next_vector()};
    auto const error_counts = map_in_kernel<int>(
        exec, segments, KOKKOS_LAMBDA(TraceSegment segment) {
          auto const locate_at = [&](double t) {
            return query.locate(segment.from + t * (segment.to - segment.from)).cell;
          };
          double last_t = 0;
          int count = 0;
          auto const end =
              query.trace(segment.from, segment.to, -1, [&](int cell, double enter, double leave) {
                count += int{enter != last_t} + int{locate_at(enter + (leave - enter) / 64) != cell} +
                         int{locate_at(leave - (leave - enter) / 64) != cell};
                last_t = leave;
              });
          if (!end.found()) return int{locate_at(0) >= 0};
          return count + int{last_t != end.fraction} +
                 int{end.hit_boundary() && locate_at(last_t + 1e-9) >= 0};
        });
    EXPECT_EQ(error_counts, std::vector<int>(segments.size()));
  }
}

template <class T, class Exec>
void check_reflections(Exec const& exec, VolumeMesh const& cells) {
  Random random(513);
  auto const mesh = make_cell_mesh<T>(exec, cells);
  auto const query = mesh.query();
  std::vector<TraceSegment> segments;
  for (Vec3d const p : list_feature_points(cells))
    segments.push_back({cells.nodes[cells.cells.indices[random.next_int(0, 99)]], p});
  auto const lost_flags = map_in_kernel<int>(
      exec, segments, KOKKOS_LAMBDA(TraceSegment segment) {
        auto p = vec3_cast<T>(segment.from), velocity = vec3_cast<T>(2 * (segment.to - segment.from));
        int cell = query.locate(p).cell;
        for (int step = 0; step < 8 && cell >= 0; ++step) {
          auto const end = query.trace(p, p + velocity, cell);
          if (!end.found() || !query.locate(end.point).found()) return 1;
          p = end.point;
          cell = end.cell;
          velocity -= 2 * dot(velocity, end.normal) * end.normal;
        }
        return 0;
      });
  EXPECT_EQ(lost_flags, std::vector<int>(segments.size()));
}

BACKEND_TEST(Trace, ReflectedParticlesStayInJitteredMeshes) {
  Random random(514);
  for (CellKind const kind : {tetrahedron, hexahedron}) {
    VolumeMesh const mesh =
        shuffle_cells(make_block_mesh(4, {kind}, 0.2, BoundaryJitter::all_axes), random, 0.15);
    check_reflections<double>(exec, mesh);
    check_reflections<float>(exec, mesh);
  }
}

BACKEND_TEST(Trace, PassesThroughAPeriodicBox) {
  Random random(515);
  for (VolumeMesh const& mesh : make_unit_cubes()) {
    auto const cell_mesh = make_cell_mesh(exec, mesh, {.low = {0, 0, 0}, .high = {1, 1, 0}});
    auto starts = random.next_points(300, 2), ends = random.next_points(300, 3);
    starts[0] = {0.5, 0.5, 0};
    ends[0] = {2.5, 2.5, 0};  // through the box's edges
    for (std::size_t i = 0; i < starts.size(); ++i) {
      starts[i].z = 0.3;
      ends[i].z = i % 2 == 0 ? 0.9 : 1.7;
    }
    auto const results = trace_segments(exec, cell_mesh, starts, ends);
    for (std::size_t i = 0; i < starts.size(); ++i) {
      double const fraction = i % 2 == 0 || cell_mesh.is_planar() ? 1 : 0.5;
      Vec3d const p = starts[i] + fraction * (ends[i] - starts[i]);
      ASSERT_NEAR(results[i].fraction, fraction, 1e-12) << i;
      ASSERT_LE(max_norm(results[i].point - Vec3d{p.x - std::floor(p.x), p.y - std::floor(p.y), p.z}), 1e-12);
    }
  }
}

BACKEND_TEST(Trace, InvalidInput) {
  VolumeMesh const mesh = make_block_mesh(2, {hexahedron}, 0);
  auto cell_mesh = make_cell_mesh(exec, mesh);
  for (auto const& end : trace_segments(exec, cell_mesh, {{2, 0, 0}, {0, 0, 0}}, {{0, 0, 0}, {NAN, 0, 0}}))
    EXPECT_FALSE(end.found());
  auto const tag_face = [&](std::vector<int> const& face, int value) {
    cell_mesh.tag_boundary(exec,
                           make_mixed_connectivity(exec, {{0, int(face.size())}, face}, mesh.nodes.size()),
                           to_device(exec, std::vector{value}));
  };
  EXPECT_TRUE(
      fails_with(Errc::invalid_argument, "face 0 belongs to no cell", [&] { tag_face({0, 1, 4, 8}, 1); }));
  EXPECT_TRUE(fails_with(Errc::invalid_argument, "tag 0", [&] { tag_face({0, 1, 4, 3}, -1); }));
  EXPECT_TRUE(fails_with(Errc::wrong_extent, "3 or 4", [&] { tag_face({0, 1}, 1); }));
}

}  // namespace
}  // namespace geokos::test
