// Searches spheres through a BVH over their boxes: the pairs in contact, and the sphere that a ray hits
// first.

#include <cstdio>

#include <geokos/bvh.hpp>

namespace {

using geokos::Vec3d;

constexpr int side = 10;
constexpr double radius = 0.55;

/// The spheres are on a cubic lattice of spacing 1.
KOKKOS_INLINE_FUNCTION Vec3d get_center(int sphere) {
  return geokos::vec3_cast<double>(
      geokos::Vec3<int>{sphere % side, sphere / side % side, sphere / side / side});
}

bool run_searches() {
  Kokkos::DefaultExecutionSpace const exec;
  constexpr int count = side * side * side;
  Kokkos::View<geokos::Box<double>*> const boxes("boxes", count);
  Kokkos::parallel_for(
      "bound", count, KOKKOS_LAMBDA(int i) {
        Vec3d const half = Vec3d::filled(radius);
        boxes(i) = {get_center(i) - half, get_center(i) + half};
      });
  geokos::Bvh const bvh(exec, boxes);

  // The BVH finds the boxes that overlap, and the callback tests the spheres.
  Kokkos::View<int> const contacts("contacts");
  geokos::for_each_overlap(
      exec, bvh, bvh, KOKKOS_LAMBDA(int i, int j) {
        if (i < j && geokos::norm(get_center(i) - get_center(j)) <= 2 * radius)
          Kokkos::atomic_inc(&contacts());
      });
  int contact_count = 0;
  Kokkos::deep_copy(contact_count, contacts);

  // Inside a kernel, each hit shortens the ray, so the BVH skips the boxes behind it.
  geokos::BvhQuery const query = bvh.query();
  double first_t = 0;
  Kokkos::parallel_reduce(
      "cast", 1,
      KOKKOS_LAMBDA(int, double& t) {
        geokos::Ray<double> const ray{{-2, 3, 3}, {1, 0, 0}};
        query.for_each_hit_box(ray, [&](geokos::HitBox const& box) {
          Vec3d const offset = get_center(box.index) - ray.origin;
          double const along = geokos::dot(offset, ray.direction);
          double const discriminant = radius * radius - (geokos::squared_norm(offset) - along * along);
          if (discriminant < 0) return;
          box.max_t = Kokkos::min(box.max_t, along - Kokkos::sqrt(discriminant));
          t = box.max_t;
        });
      },
      first_t);

  std::printf("%d contacts; first hit at t = %g\n", contact_count, first_t);
  return contact_count == 3 * side * side * (side - 1) && std::abs(first_t - (2 - radius)) < 1e-14;
}

}  // namespace

int main(int argc, char** argv) try {
  Kokkos::ScopeGuard const kokkos(argc, argv);
  return run_searches() ? 0 : 1;
} catch (std::exception const& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
