#include <algorithm>
#include <array>
#include <map>

#include <geokos/io/to_view.hpp>
#include <geokos/topology/detail/representatives.hpp>
#include <geokos/topology/weld.hpp>

#include "support/meshes.hpp"
#include "support/view_layouts.hpp"

namespace geokos::test {

BACKEND_TEST(Weld, IsExactAndKeepsOrder) {
  Mesh soup = unweld_mesh(make_torus(30, 20));
  soup.vertices[4].x = std::nextafter(soup.vertices[4].x, 9.0);
  auto const triangles = io::to_view(exec, soup.triangles);
  auto const welded = weld(exec, io::to_view(exec, soup.vertices), triangles);
  auto const vertices = points_to_host(exec, welded.vertices);
  auto const corners = to_host(exec, triangles);
  EXPECT_EQ(vertices.size(), 601U);
  EXPECT_EQ(corners, to_host(exec, welded.new_index));
  int max_index = -1;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    ASSERT_EQ(vertices[corners[i]], soup.vertices[i]);
    ASSERT_LE(corners[i], max_index + 1);
    max_index = std::max(max_index, corners[i]);
  }
}

// The counts straddle powers of two, at which a slot of the hash table needs one more bit for the index.
BACKEND_TEST(Weld, FindsTheRepresentatives) {
  Random random(71);
  for (int const count : {1, 2, 255, 256, 257, 32768, 32769}) {
    std::vector<Vec3d> points(count);
    std::map<std::array<double, 3>, int> representatives;
    std::vector<int> expected(count);
    for (int i = 0; i < count; ++i) {
      for (int axis = 0; axis < 3; ++axis)
        points[i][axis] = random.next_int(0, 12) * (random.next_real() < 0 ? -1.0 : 1.0);
      expected[i] = representatives.insert({{points[i].x, points[i].y, points[i].z}, i}).first->second;
    }
    Array<Exec, int> const slots("slots", impl::get_weld_table_size<Exec>(count)), found("found", count);
    auto const on_device = to_device(exec, points);
    impl::find_representatives(exec, on_device, slots, found);
    EXPECT_EQ(to_host(exec, found), expected);
  }
}

}  // namespace geokos::test
