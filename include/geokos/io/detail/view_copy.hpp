#pragma once

#include <string>
#include <vector>

#include <geokos/core/detail/allocate.hpp>
#include <geokos/core/detail/copy.hpp>
#include <geokos/core/points.hpp>

namespace geokos::impl {

/// Copies `values` into a new contiguous `View` that has the same bytes.
template <class View, ExecutionSpace Exec, class T>
View copy_to_view(Exec const& exec, std::vector<T> const& values, std::string const& label) {
  auto view = make_view<View>(label, values.size(), exec, Kokkos::WithoutInitializing);
  copy_from_host(exec, values, reinterpret_cast<T*>(view.data()));
  return view;
}

template <class Source, class T>
struct PackElements {
  Source source;
  T* packed;

  KOKKOS_FUNCTION void operator()(Index i) const {
    if constexpr (PointArray<Source>) {
      packed[i] = vec3_cast<double>(load(source, i));
    } else if constexpr (ArrayOfRank<Source, 3>) {
      auto const nx = static_cast<Index>(source.extent(0));
      auto const ny = static_cast<Index>(source.extent(1));
      packed[i] = static_cast<T>(source(i % nx, i / nx % ny, i / nx / ny));
    } else {
      packed[i] = static_cast<T>(source(i));
    }
  }
};

/// Packs `source`, which may have any layout, into contiguous memory and copies that to the host.
/// Index 0 of a rank-3 View varies fastest.
template <class T, ExecutionSpace Exec, class Source>
std::vector<T> pack_to_host(Exec const& exec, Source const& source) {
  require_accessible<Exec, Source>();
  using Packed = Kokkos::View<T*, typename Exec::memory_space>;
  char const* const label = "geokos::io::to_vector";
  std::size_t count = source.extent(0);
  if constexpr (ArrayOfRank<Source, 3>) count *= source.extent(1) * source.extent(2);
  auto const packed = make_view<Packed>(label, count, exec, Kokkos::WithoutInitializing);
  Kokkos::parallel_for(label, make_range(exec, packed.size()),
                       PackElements<Source, T>{source, packed.data()});
  return copy_to_host(exec, packed);
}

}  // namespace geokos::impl
