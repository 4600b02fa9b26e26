#pragma once

#include <geokos/cloud/cloud_query.hpp>
#include <geokos/cloud/detail/cloud_storage.hpp>
#include <geokos/core/detail/shared_state.hpp>

namespace geokos {

/// Points, indexed for neighbor searches. Its copies share one copy of the input, which queries never change.
template <class T, class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
  requires std::same_as<T, float> || std::same_as<T, double>
class PointCloud {
 public:
  using value_type = T;
  using memory_space = MemorySpace;

  /// A cloud with no points.
  PointCloud() = default;

  /// Builds on `exec`, and fences it. Throws `Error` for a wrong extent or a non-finite point. Points and
  /// queries are wrapped into a periodic box, if any, and each point counts once, at its nearest image.
  template <ExecutionSpace Exec, PointArray Points>
  PointCloud(Exec const& exec, Points const& points, PeriodicBox const& periodic = {}) {
    impl::require_ieee<T>();
    impl::require_accessible<Exec, PointCloud, Points>();
    cloud_.edit().build(exec, points, periodic);
  }

  /// Moves the points, and fences `exec`. It allocates only if the BVH has degraded and is rebuilt. Throws as
  /// the constructor does, before it changes anything.
  template <ExecutionSpace Exec, PointArray Points>
  void update(Exec const& exec, Points const& points) {
    impl::require_accessible<Exec, PointCloud, Points>();
    cloud_.edit().update(exec, points);
  }

  /// The handle to capture in a kernel. It stays valid across `update`.
  CloudQuery<T> query() const { return CloudQuery<T>(cloud_->published); }

  int size() const { return cloud_->data.count; }

  /// The memory that it holds.
  std::size_t bytes() const { return cloud_->bytes(); }

  /// For the batch functions; not part of the public interface.
  impl::CloudData const& impl_data() const { return cloud_->data; }

 private:
  impl::SharedState<impl::CloudStorage<MemorySpace>> cloud_;
};

template <ExecutionSpace Exec, PointArray Points, class... Periodic>
PointCloud(Exec, Points, Periodic...) -> PointCloud<ScalarOf<Points>, typename Exec::memory_space>;

}  // namespace geokos
