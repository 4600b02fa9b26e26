#pragma once

#include <geokos/topology/connectivity.hpp>

namespace geokos {

/// A rank-1 View of integers.
template <class View>
concept IndexList = ArrayOfRank<View, 1> && std::integral<typename View::non_const_value_type>;

/// Polygons or cells of different sizes in CSR form, validated once. Element e has the vertices from
/// `indices(offsets(e))` up to `indices(offsets(e + 1))`. It shares the Views, which must then not change.
template <IndexList Offsets, IndexList Indices>
class MixedConnectivity {
 public:
  using memory_space = typename Indices::memory_space;

  /// With `IndexBase::one`, the offsets may start at 0 or at 1. Throws `Errc::index_out_of_range` for the
  /// first invalid offset or index.
  template <ExecutionSpace Exec>
  MixedConnectivity(Exec const& exec, Offsets const& offsets, Indices const& indices,
                    std::size_t vertex_count, IndexBase base = IndexBase::zero)
      : offsets_(offsets),
        indices_(indices),
        base_(static_cast<int>(base)),
        vertex_count_(static_cast<impl::Index>(vertex_count)),
        sizes_(impl::validate_csr(exec, offsets, indices, base_, vertex_count_)) {}

  /// The zero-based vertex index at one corner of an element.
  KOKKOS_FORCEINLINE_FUNCTION impl::Index operator()(impl::Index element, int corner) const {
    return static_cast<impl::Index>(indices_(offsets_(element) - offsets_(0) + corner)) - base_;
  }

  KOKKOS_FORCEINLINE_FUNCTION impl::Index size() const {
    return impl::max<impl::Index>(offsets_.extent(0), 1) - 1;
  }
  KOKKOS_FORCEINLINE_FUNCTION int corners(impl::Index element) const {
    return static_cast<int>(offsets_(element + 1) - offsets_(element));
  }
  impl::Index vertex_count() const { return vertex_count_; }
  std::string label() const { return indices_.label(); }

  /// Bit k is set if some element has k corners.
  std::uint64_t sizes() const { return sizes_; }

 private:
  Offsets offsets_;
  Indices indices_;
  int base_;
  impl::Index vertex_count_;
  std::uint64_t sizes_;
};

namespace impl {

template <class T>
inline constexpr bool is_mixed = false;
template <class Offsets, class Indices>
inline constexpr bool is_mixed<MixedConnectivity<Offsets, Indices>> = true;

/// The kind of element that a function expects, with a mask of its valid corner counts.
struct ElementRole {
  char const* name;
  std::uint64_t sizes;
  char const* sizes_text;
};

inline constexpr ElementRole face_role{"faces", ~std::uint64_t{7}, "a face has at least 3"};
inline constexpr ElementRole cell_role{"cells", 1 << 4 | 1 << 5 | 1 << 6 | 1 << 8, "a cell has 4, 5, 6 or 8"};

template <ExecutionSpace Exec, class Validated>
GEOKOS_LAUNCHER void require_sizes(Exec const& exec, Validated const& elements, ElementRole role) {
  if ((elements.sizes() & ~role.sizes) == 0) return;
  auto const invalid = find_first(
      "geokos::check_sizes", exec, elements.size(), KOKKOS_LAMBDA(Index e, Index & first) {
        if ((role.sizes >> min(elements.corners(e), 63) & 1) == 0) first = min(first, e);
      });
  throw_error(Errc::wrong_extent, format_label(role.name, elements.label()), ": element ",
              invalid.value_or(0), " has a wrong number of vertices; ", role.sizes_text);
}

/// The validated connectivity of a mesh whose elements have that role.
template <ExecutionSpace Exec, PointArray Points, class Input>
auto check_mesh(Exec const& exec, Points const& vertices, Input const& input, ElementRole role) {
  require_accessible<Exec, Points>();
  auto elements = check_connectivity(exec, input, count_points("vertices", vertices));
  require_sizes(exec, elements, role);
  return elements;
}

}  // namespace impl

/// An index View, a `Connectivity` or a `MixedConnectivity`.
template <class T>
concept AnyElements = Elements<T> || impl::is_mixed<T>;

}  // namespace geokos
