#pragma once

#include <geokos/topology/detail/validate_indices.hpp>

namespace geokos {

/// The index of the first vertex: 0 as in C, or 1 as in Fortran and Exodus.
enum class IndexBase { zero = 0, one = 1 };

/// A View of integers with a row of vertex indices for each element.
template <class View>
concept IndexArray = ArrayOfRank<View, 2> && std::integral<typename View::non_const_value_type>;

/// An index View whose entries are validated once. It shares the View, which must not change afterwards.
template <IndexArray View>
class Connectivity {
 public:
  using memory_space = typename View::memory_space;

  /// The number of corners if the View's type fixes it, and otherwise 0.
  static constexpr int static_corners =
      View::rank_dynamic() == 2 ? 0 : static_cast<int>(View::static_extent(1));

  /// Throws `Errc::index_out_of_range` for the first entry that indexes none of the `vertex_count` vertices.
  template <ExecutionSpace Exec>
  Connectivity(Exec const& exec, View const& indices, std::size_t vertex_count,
               IndexBase base = IndexBase::zero)
      : indices_(indices),
        base_(static_cast<int>(base)),
        vertex_count_(static_cast<impl::Index>(vertex_count)) {
    impl::require_in_range(exec, "connectivity", indices, base_, base_ + vertex_count_, "vertices");
  }

  /// The zero-based vertex index at one corner of an element.
  KOKKOS_FORCEINLINE_FUNCTION impl::Index operator()(std::integral auto element, int corner) const {
    return static_cast<impl::Index>(indices_(element, corner)) - base_;
  }

  KOKKOS_FORCEINLINE_FUNCTION impl::Index size() const {
    return static_cast<impl::Index>(indices_.extent(0));
  }
  KOKKOS_FORCEINLINE_FUNCTION int corners(impl::Index /*element*/ = 0) const {
    return indices_.extent_int(1);
  }
  impl::Index vertex_count() const { return vertex_count_; }
  std::string label() const { return indices_.label(); }

  /// Bit k is set if some element has k corners.
  std::uint64_t sizes() const { return size() == 0 ? 0 : std::uint64_t{1} << impl::min(corners(), 63); }

 private:
  View indices_;
  int base_;
  impl::Index vertex_count_;
};

namespace impl {

template <class T>
inline constexpr bool is_connectivity = false;
template <class View>
inline constexpr bool is_connectivity<Connectivity<View>> = true;

/// The `Connectivity` for a mesh of `vertex_count` vertices.
template <ExecutionSpace Exec, class Input>
auto check_connectivity(Exec const& exec, Input const& elements, Index vertex_count) {
  if constexpr (IndexArray<Input>) {
    return Connectivity(exec, elements, static_cast<std::size_t>(vertex_count));
  } else {
    require_accessible<Exec, Input>();
    if (elements.vertex_count() > vertex_count) {
      throw_error(Errc::wrong_extent, format_label("connectivity", elements.label()), " was checked for ",
                  elements.vertex_count(), " vertices, but there are only ", vertex_count);
    }
    return elements;
  }
}

}  // namespace impl

/// A `Connectivity`, or a View of zero-based indices, which is validated on each use.
template <class T>
concept Elements = IndexArray<T> || impl::is_connectivity<T>;

}  // namespace geokos
