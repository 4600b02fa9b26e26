#pragma once

#include <geokos/cloud/detail/cloud_search.hpp>
#include <geokos/core/detail/published.hpp>

namespace geokos {

/// A point of a cloud, with its distance from a query. For none, `index` is -1 and `distance` is infinite.
template <Real T>
struct Neighbor {
  int index = -1;  ///< zero-based
  T distance = impl::infinity<T>;

  KOKKOS_INLINE_FUNCTION bool found() const { return index >= 0; }
};

/// Runs one query at a time, inside a kernel. It is the trivially copyable handle that `PointCloud::query()`
/// returns, valid until that cloud is destroyed. It sees each update. Its results have the bits of the batch
/// functions'. A point of the cloud can skip itself by passing its index as `except`.
template <Real T>
class CloudQuery {
 public:
  explicit CloudQuery(impl::Published<impl::CloudData> cloud) : cloud_(cloud) {}

  /// The nearest point. Ties go to the lowest index.
  KOKKOS_INLINE_FUNCTION Neighbor<T> nearest(Vec3<T> p, int except = -1) const {
    Neighbor<T> found;
    run_search(p, except, [&](auto&& search) {
      search.template find_nearest<1>(1, impl::infinity<double>,
                                      [&](int, int index, double distance) { found = {index, T(distance)}; });
    });
    return found;
  }

  /// Calls `visit(neighbor)` for the k nearest points, or all if there are fewer, nearest first.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_nearest(Vec3<T> p, int k, Visit const& visit, int except = -1) const {
    run_search(p, except, [&](auto&& search) {
      search.template find_nearest<impl::neighbors_per_pass>(
          k, impl::infinity<double>,
          [&](int, int index, double distance) { visit(Neighbor<T>{index, T(distance)}); });
    });
  }

  /// Calls `visit(neighbor)` for each point that is at most `radius` away, in no particular order.
  template <class Visit>
  KOKKOS_INLINE_FUNCTION void for_each_within(Vec3<T> p, T radius, Visit const& visit,
                                              int except = -1) const {
    run_search(p, except, [&](auto&& search) {
      search.template find_within<impl::CloudMode::within_distances>(
          {impl::extend_to_reported<T>(impl::widen(radius))},
          [&](int, int index, double distance) { visit(Neighbor<T>{index, T(distance)}); });
    });
  }

 private:
  template <class Action>
  KOKKOS_FORCEINLINE_FUNCTION void run_search(Vec3<T> p, int except, Action const& action) const {
    impl::CloudData const& cloud = cloud_.get();
    impl::with_cloud_search(cloud, impl::make_packet(cloud.periodic.wrap(impl::widen(p))), {except}, action);
  }

  impl::Published<impl::CloudData> cloud_;
};

}  // namespace geokos
