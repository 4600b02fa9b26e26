#include <geokos/io/to_view.hpp>
#include <geokos/surface/detail/surface_storage.hpp>

#include "support/backends.hpp"
#include "support/meshes.hpp"

namespace geokos::test {

std::vector<int> list_subtree_items(std::vector<impl::BvhNode<impl::Aabb>> const& nodes, int node) {
  impl::NodeRef const ref = nodes[node].ref;
  std::vector<int> items;
  if (ref.is_leaf()) {
    for (int item = ref.first_item(); item < ref.end_item(); ++item) items.push_back(item);
    return items;
  }
  items = list_subtree_items(nodes, ref.first_child());
  auto const right_items = list_subtree_items(nodes, ref.first_child() + 1);
  items.insert(items.end(), right_items.begin(), right_items.end());
  return items;
}

/// Checks each node's AABB and OBB against the triangles of its subtree, and returns the sum of the leaves'
/// thicknesses over that of their lengths.
template <class Exec>
double check_bounds(Exec const& exec, Mesh const& mesh) {
  using namespace impl;
  SurfaceStorage<typename Exec::memory_space> surface;
  surface.build(exec, io::to_view(exec, mesh.vertices), io::to_view(exec, mesh.triangles), {});
  std::size_t node_count = root_node + 1;
  for (int node = root_node; node < static_cast<int>(node_count); ++node) {
    NodeRef const ref = copy_to_host(exec, surface.data.mesh.aabbs.nodes + node, 1)[0].ref;
    if (!ref.is_leaf()) node_count = std::max<std::size_t>(node_count, ref.first_child() + 2);
  }
  auto const aabbs = copy_to_host(exec, surface.data.mesh.aabbs.nodes, node_count);
  auto const obbs = copy_to_host(exec, surface.data.mesh.obbs.nodes, node_count);
  auto const corners = copy_to_host(exec, surface.data.mesh.rounded, mesh.triangles.size());
  double thickness = 0, length = 0;
  for (int node = root_node; node < std::ssize(aabbs); ++node) {
    Obb const& obb = obbs[node].bound;
    Box<float> expected_aabb;
    for (int const item : list_subtree_items(aabbs, node)) {
      for (int k = 0; k < 3; ++k) {
        expected_aabb.include(corners[item][k]);
        EXPECT_EQ(obb.squared_distance(corners[item][k]), 0);
      }
    }
    EXPECT_EQ(aabbs[node].bound.to_box().low, expected_aabb.low);
    EXPECT_EQ(aabbs[node].bound.to_box().high, expected_aabb.high);
    for (int i = 0; i < 9; ++i) {
      EXPECT_NEAR(dot(widen(obb.frame.get_axis(i / 3)), widen(obb.frame.get_axis(i % 3))),
                  i / 3 == i % 3 ? 1 : 0, 12 * roundoff<float>);
    }
    if (!aabbs[node].ref.is_leaf()) continue;
    thickness += std::min({obb.half.x, obb.half.y, obb.half.z});
    length += max_norm(obb.half);
  }
  return thickness / length;
}

BACKEND_TEST(Bounds, ContainTheirTrianglesAndObbsAreThin) {
  EXPECT_LT(check_bounds(exec, make_sphere(30)), 0.05);
  Random random(72);
  for (double const size : {0.0, 1e-20, 1e-3, 1.0}) check_bounds(exec, make_triangle_soup(random, 700, size));
  for (double const scale : {0.0, 1e-18, 1e-14, 1e-7})
    check_bounds(exec, merge_meshes(transform_mesh(make_torus(30, 12), scale), make_octahedron()));
}

}  // namespace geokos::test
