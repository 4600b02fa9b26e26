#include <algorithm>
#include <map>

#include <geokos/topology/detail/boundary.hpp>
#include <geokos/topology/detail/loops.hpp>

#include "support/backends.hpp"
#include "support/meshes.hpp"

namespace geokos::test {

using impl::TriangleIndices, impl::Edge;

struct LoadTriangle {
  TriangleIndices const* triangles;
  KOKKOS_FUNCTION TriangleIndices operator()(std::int64_t i) const { return triangles[i]; }
};

std::vector<Edge> find_boundary_by_counting(std::vector<TriangleIndices> const& triangles) {
  std::map<std::pair<int, int>, int> edge_counts;
  for (TriangleIndices const& triangle : triangles) {
    for (int k = 0; k < 3; ++k) {
      ++edge_counts[{triangle[k], triangle[(k + 1) % 3]}];
      --edge_counts[{triangle[(k + 1) % 3], triangle[k]}];
    }
  }
  std::vector<Edge> edges;
  for (auto const& [ends, multiplicity] : edge_counts)
    edges.insert(edges.end(), std::max(multiplicity, 0), {ends.first, ends.second});
  return edges;
}

BACKEND_TEST(Boundary, MatchesACountOfEdges) {
  Random random(70);
  Mesh const ring = make_torus(120, 60), open = remove_triangles(ring, random, 500);
  std::vector<std::vector<TriangleIndices>> cases{
      ring.triangles, open.triangles, shuffle_triangles(open, random).triangles, unweld_mesh(ring).triangles,
      {{0, 1, 2}},    {{5, 5, 5}}};
  // With few vertices, edges repeat and triangles collapse. One large index puts all the others in one
  // bucket.
  for (int const max_index : {3, 40, 3000}) {
    auto& triangles = cases.emplace_back(9000, TriangleIndices{0, 1, INT32_MAX - 1});
    std::generate(triangles.begin() + (max_index == 40 ? 1 : 0), triangles.end(), [&] {
      return TriangleIndices{random.next_int(0, max_index), random.next_int(0, max_index),
                             random.next_int(0, max_index)};
    });
  }
  for (auto const& triangles : cases) {
    int max_index = 0;
    for (auto const [a, b, c] : triangles) max_index = std::max({max_index, a, b, c});
    auto const on_device = to_device(exec, triangles);
    impl::Arena<typename Exec::memory_space> scratch("geokos::test");
    auto const boundary = impl::find_boundary(exec, LoadTriangle{on_device.data()},
                                              static_cast<int>(triangles.size()), max_index + 1, scratch);
    ASSERT_TRUE(boundary == find_boundary_by_counting(triangles));

    impl::Loops loops = impl::find_loops(boundary);
    EXPECT_TRUE(find_boundary_by_counting(loops.caps) == boundary);
    std::sort(loops.edges.begin(), loops.edges.end());
    EXPECT_TRUE(loops.edges == boundary);
  }
}

}  // namespace geokos::test
