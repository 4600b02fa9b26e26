#pragma once

#include <geokos/core/detail/reduce.hpp>
#include <geokos/core/points.hpp>
#include <geokos/shapes/cell_faces.hpp>
#include <geokos/topology/detail/hash_table.hpp>

namespace geokos::impl {

/// The distinct nodes of a face as one cell sees it. With fewer than three, it is collapsed and ignored.
struct HalfFace {
  /// The nodes in ascending order, padded with `INT32_MAX` for a triangle.
  struct Key {
    int lowest, second, third, highest;

    KOKKOS_FORCEINLINE_FUNCTION bool operator==(Key other) const {
      return lowest == other.lowest && second == other.second && third == other.third &&
             highest == other.highest;
    }
    KOKKOS_FORCEINLINE_FUNCTION std::uint64_t hash() const {
      auto const pack = [](int high, int low) { return std::uint64_t(high) << 32 | std::uint32_t(low); };
      return mix_bits(mix_bits(pack(lowest, second)) + pack(third, highest));
    }
  };

  int nodes[4];
  int size;

  KOKKOS_FORCEINLINE_FUNCTION static HalfFace from_nodes(int a, int b, int c, int d) {
    if (a == c || b == d) return {};
    int const size = 4 - int{a == b} - int{b == c} - int{c == d} - int{d == a};
    return {{a, a == b ? c : b, a == b || b == c ? d : c, d}, size};
  }

  KOKKOS_FORCEINLINE_FUNCTION Key key() const {
    int const a = min(nodes[0], nodes[1]), b = max(nodes[0], nodes[1]);
    int const fourth = size == 4 ? nodes[3] : INT32_MAX;
    int const c = min(nodes[2], fourth), d = max(nodes[2], fourth);
    return {min(a, c), min(max(a, c), min(b, d)), max(max(a, c), min(b, d)), max(b, d)};
  }
};

/// The half-faces of all cells, at the indices `per_cell` * cell + face.
template <class Validated>
struct HalfFaces {
  Validated cells;
  int per_cell;  ///< 4 or 6

  /// Division by a constant is several times faster than by `per_cell`.
  KOKKOS_FORCEINLINE_FUNCTION int get_cell_index(int i) const { return per_cell == 4 ? i / 4 : i / 6; }
  KOKKOS_FORCEINLINE_FUNCTION int get_face_index(int i) const { return i - per_cell * get_cell_index(i); }

  KOKKOS_FORCEINLINE_FUNCTION HalfFace operator()(int i) const {
    int const cell = get_cell_index(i), face = get_face_index(i);
    auto const kind = static_cast<CellKind>(cells.corners(cell));
    if (face >= face_count(kind)) return {};
    auto const local = face_nodes(kind, face);
    auto const node = [&](int k) { return static_cast<int>(cells(cell, local[k])); };
    return HalfFace::from_nodes(node(0), node(1), node(2), node(3));
  }
};

inline constexpr int unmatched = INT32_MAX, no_face = -1;

/// Sets `twins(i)` to the other half-face with the same nodes, to `unmatched` or to `no_face`. `slots` is
/// scratch of `HashTable::get_size_for(twins.size())`. Throws if more than two cells share a face.
template <ExecutionSpace Exec, class HalfFaceList>
GEOKOS_LAUNCHER void match_half_faces(Exec const& exec, HalfFaceList const& half_faces, ArrayView<int> slots,
                                      ArrayView<int> twins, std::string const& label) {
  int const count = twins.extent_int(0);
  HashTable const table(slots, count);
  Kokkos::parallel_for(
      "geokos::faces::clear", make_range(exec, Index{table.size}), KOKKOS_LAMBDA(Index i) {
        table.slots(i) = HashTable::empty_slot;
        if (i < count) twins(i) = unmatched;
      });
  std::uint32_t const spacing =
      UINT32_MAX / static_cast<std::uint32_t>(max<Index>(half_faces.cells.vertex_count(), 1));
  auto const non_manifold = find_first(
      "geokos::faces::match", exec, count, KOKKOS_LAMBDA(int i, Index& first_cell) {
        HalfFace const half_face = half_faces(i);
        if (half_face.size < 3) {
          twins(i) = no_face;
          return;
        }
        auto const key = half_face.key();
        int first = i;
        table.find_or_add(i, std::uint32_t(key.lowest) * spacing, key.hash(), [&](int stored) {
          bool const is_equal = half_faces(stored).key() == key;
          if (is_equal) first = stored;
          return is_equal;
        });
        if (first == i) return;
        twins(i) = first;
        int const earlier = Kokkos::atomic_exchange(&twins(first), i);
        if (earlier != unmatched)
          first_cell = min<Index>(first_cell, half_faces.get_cell_index(min(min(earlier, first), i)));
      });
  if (non_manifold)
    throw_error(Errc::non_manifold, format_label("cells", label), ": cell ", *non_manifold,
                " has a face that more than two cells share");
}

/// Builds the `MeshFaces`, from the half-faces that precede their twins.
template <class Faces, ExecutionSpace Exec, class Validated>
GEOKOS_LAUNCHER Faces list_faces(Exec const& exec, HalfFaces<Validated> const& half_faces,
                                 ArrayView<int> twins) {
  auto const range = make_range(exec, twins.extent_int(0));
  // One sum holds two counts: faces in its high 32 bits, and quadrilaterals in its low ones.
  Index totals = 0;
  Kokkos::parallel_reduce(
      "geokos::faces::count", range,
      KOKKOS_LAMBDA(int i, Index& sum) {
        if (twins(i) > i) sum += (Index{1} << 32) + half_faces(i).size - 3;
      },
      totals);
  Index const size = totals >> 32;
  auto const make_indices = [&](char const* label, Index length) {
    return make_view<typename Faces::Indices>(label, length, exec, Kokkos::WithoutInitializing);
  };
  auto const offsets = make_view<typename Faces::Offsets>("geokos::faces::offsets", size + 1, exec);
  auto const nodes = make_indices("geokos::faces::nodes", 3 * size + (totals & 0xffffffff));
  auto const owner = make_indices("geokos::faces::owner", size);
  auto const neighbor = make_indices("geokos::faces::neighbor", size);
  Kokkos::parallel_scan(
      "geokos::faces::list", range, KOKKOS_LAMBDA(int i, Index& prefix, bool is_final) {
        if (twins(i) <= i) return;
        HalfFace const half_face = half_faces(i);
        if (is_final) {
          Index const face = prefix >> 32, first = 3 * face + (prefix & 0xffffffff);
          for (int k = 0; k < 4; ++k) {
            if (k < half_face.size) nodes(first + k) = half_face.nodes[k];
          }
          offsets(face + 1) = first + half_face.size;
          owner(face) = half_faces.get_cell_index(i);
          neighbor(face) = twins(i) == unmatched ? -1 : half_faces.get_cell_index(twins(i));
        }
        prefix += (Index{1} << 32) + half_face.size - 3;
      });
  auto const node_count = static_cast<std::size_t>(half_faces.cells.vertex_count());
  return {offsets, nodes, owner, neighbor, {exec, offsets, nodes, node_count}};
}

}  // namespace geokos::impl
