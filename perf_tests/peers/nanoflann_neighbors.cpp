#include <cstdint>  // nanoflann 1.4 uses uint32_t without including this header.

#include <nanoflann.hpp>

#include "cloud/cloud_cases.hpp"

namespace geokos::perf {
namespace {

struct Adaptor {
  std::vector<Vec3d> const& points;

  std::size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(std::size_t i, std::size_t axis) const { return points[i][static_cast<int>(axis)]; }
  template <class Bounds>
  bool kdtree_get_bbox(Bounds&) const {
    return false;
  }
};

using KdTree =
    nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Adaptor>, Adaptor, 3, unsigned>;

bool const is_nanoflann_registered = [] {
  for (std::size_t const k : {1, 16}) {
    add_cloud_cases(
        "nearest_" + std::to_string(k) + "/nanoflann", Clouds::uniform_only,
        [=](benchmark::State& state, CloudWorkload const& input) {
          Adaptor const adaptor{input.points};
          KdTree const tree(3, adaptor);
          std::vector<unsigned> indices(input.queries.size() * k);
          time_with_warmup(state, [&] {
            Kokkos::parallel_for(
                Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, std::ssize(input.queries)),
                [&](std::size_t i) {
                  double const query[] = {input.queries[i].x, input.queries[i].y, input.queries[i].z};
                  double squared_distances[16];
                  tree.knnSearch(query, k, &indices[i * k], squared_distances);
                });
          });
        });
  }
  return true;
}();

}  // namespace
}  // namespace geokos::perf
