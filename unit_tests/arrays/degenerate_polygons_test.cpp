#include <numbers>

#include <geokos/arrays/face_measures.hpp>

#include "support/batches.hpp"
#include "support/precisions.hpp"

namespace geokos::test {
namespace {

BACKEND_TEST(DegeneratePolygons, RepeatedVerticesKeepTheVertexNormals) {
  Random random(1);
  for (int trial = 0; trial < get_trial_count(100); ++trial) {
    // A star-shaped polygon at z = 0, with a triangle out of that plane at each corner.
    int const size = random.next_int(3, 6);
    std::vector<Vec3d> vertices;
    for (int k = 0; k < size; ++k) {
      double const radius = 1 + 0.8 * random.next_real(), turn = 2 * std::numbers::pi * k / size;
      vertices.push_back({radius * std::cos(turn), radius * std::sin(turn), 0});
    }
    vertices.insert(vertices.end(), {{0, 0, 1}, {random.next_real(), random.next_real(), 0}});
    std::vector<int> simple, repeated;
    for (int k = 0; k < size; ++k) {
      simple.push_back(k);
      repeated.insert(repeated.end(), random.next_int(1, 3), k);
      if (k == 0 && trial % 2 == 0) repeated.insert(repeated.end(), {size + 1, 0});  // a spike or a slit
    }
    std::ranges::rotate(repeated, repeated.begin() + random.next_int(0, size - 1));
    auto const compute_normals = [&](std::vector<int> const& polygon) {
      CsrArray faces;
      faces.add(polygon);
      for (int k = 0; k < size; ++k) faces.add({k, size, (k + 1) % size});
      return collect_output<Vec3d>(exec, vertices.size(), [&](auto const& output) {
        vertex_normals(exec, to_device(exec, vertices), make_mixed_connectivity(exec, faces, vertices.size()),
                       output);
      });
    };
    auto const expected = compute_normals(simple), found = compute_normals(repeated);
    for (int k = 0; k <= size; ++k) ASSERT_LT(norm(found[k] - expected[k]), 1e-12) << trial;
  }
}

template <Real T, int Count>
void check_bow_tie_centroids() {
  Random random(2);
  for (int trial = 0; trial < get_trial_count(300); ++trial) {
    // A parallelogram with two corners swapped has no area. The perturbation may warp it.
    Vec3<T> const origin = random.next_vector<T>(), u = random.next_vector<T>(), v = random.next_vector<T>();
    T const size = std::ldexp(T{1}, -random.next_int(0, impl::digits<T> - 12));
    Vec3<T> const perturbation = size * (trial % 2 == 0 ? random.next_vector<T>() : u);
    Kokkos::Array<Vec3<T>, Count> polygon{origin, origin + u, origin + v + perturbation, origin + u + v};
    if constexpr (Count == 5) polygon[4] = origin + (u + v) / 3;
    std::vector<RationalVector> corners;
    RationalVector mean, normal, moment;
    for (int k = 0; k < Count; ++k)
      mean = mean + corners.emplace_back(to_rational(polygon[k])) * Rational(1, Count);
    auto const get_area = [&](int k) { return (corners[k] - mean).cross(corners[(k + 1) % Count] - mean); };
    for (int k = 0; k < Count; ++k) normal = normal + get_area(k);
    for (int k = 0; k < Count; ++k)
      moment = moment + (mean + corners[k] + corners[(k + 1) % Count]) * get_area(k).dot(normal);
    Rational const width = diameter(corners), area = length(normal) / 2;
    ASSERT_WITHIN(polygon_centroid(polygon), moment * (1 / (3 * normal.squared_norm())), 16 * Count,
                  width * width * width / area + length(corners[0]))
        << trial;
  }
}

TEST(DegeneratePolygons, BowTieCentroidsAreWithinTheirBound) {
  check_bow_tie_centroids<float, 4>();
  check_bow_tie_centroids<float, 5>();
  check_bow_tie_centroids<double, 4>();
  check_bow_tie_centroids<double, 5>();
}

}  // namespace
}  // namespace geokos::test
