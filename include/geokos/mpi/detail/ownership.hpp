#pragma once

#include <geokos/core/detail/reduce.hpp>
#include <geokos/core/points.hpp>
#include <geokos/mpi/detail/collective.hpp>
#include <geokos/mpi/detail/group_by_key.hpp>

namespace geokos::impl {

/// The elements that a rank owns: those of which no lower rank has a copy. They are sorted by global index,
/// so that a local tie is broken as a global one is.
struct OwnedElements {
  int count = 0;
  ArrayView<Index> global_indices{};
  ArrayView<int> input_indices{};  ///< into the caller's arrays
  bool is_identity = false;        ///< whether `input_indices` is 0, 1, 2, ... for all the input
  Index global_offset = -1;     ///< the first global index if they are consecutive, which saves a cache miss
  Index max_global_index = -1;  ///< over all ranks

  /// Maps -1 to -1.
  KOKKOS_FORCEINLINE_FUNCTION Index to_global(Index element) const {
    return element < 0 ? -1 : global_offset >= 0 ? global_offset + element : global_indices(element);
  }
};

/// One rank's copy of an element.
struct ElementCopy {
  Index global_index;
  std::uint64_t fingerprint;  ///< of the positions of its corners, in any order

  Index key() const { return global_index; }
  std::uint64_t hash() const { return mix_bits(static_cast<std::uint64_t>(global_index)); }
};

/// A summary of one rank's global indices. `high` is negative if it has none.
struct IndexRange {
  Index low, high;
  Index unsorted_count;  ///< of indices that do not exceed their predecessor
};

/// Whether the indices ascend on each rank, through a range that overlaps no other.
inline bool are_sorted_and_disjoint(std::vector<IndexRange> ranges) {
  std::sort(ranges.begin(), ranges.end(), [](auto const& a, auto const& b) { return a.low < b.low; });
  for (std::size_t i = 0; i < ranges.size() && ranges[i].high >= 0; ++i) {
    if (ranges[i].unsorted_count > 0 || (i > 0 && ranges[i].low <= ranges[i - 1].high)) return false;
  }
  return true;
}

/// `elements` is a checked connectivity. The arrays of the result are in `storage`.
template <class Call, PointArray Points, class Checked, class Indices>
GEOKOS_LAUNCHER OwnedElements find_owned(Call const& call, Points const& vertices, Checked const& elements,
                                         Indices const& indices,
                                         Arena<typename Call::memory_space>& storage) {
  require_count("global indices", indices, elements.size(), "the elements");
  int const count = check_count(elements.size());
  OwnedElements owned{count};
  std::tie(owned.global_indices, owned.input_indices) =
      storage.template allocate_arrays<Index, int>(call.exec, count, count);
  IndexRange range{};
  Index first_negative = no_index;
  Kokkos::parallel_reduce(
      "geokos::mpi::check_indices", make_range(call.exec, count),
      KOKKOS_LAMBDA(int i, Index& low, Index& high, Index& unsorted_count, Index& negative) {
        Index const index = owned.global_indices(i) = static_cast<Index>(indices(i));
        owned.input_indices(i) = i;
        low = min(low, index);
        high = max(high, index);
        if (i > 0 && index <= static_cast<Index>(indices(i - 1))) ++unsorted_count;
        if (index < 0) negative = min<Index>(negative, i);
      },
      Kokkos::Min<Index>(range.low), Kokkos::Max<Index>(range.high), Kokkos::Sum<Index>(range.unsorted_count),
      Kokkos::Min<Index>(first_negative));
  std::string const name = format_label("global indices", indices.label());
  if (first_negative != no_index)
    throw_error(Errc::index_out_of_range, name, ": entry ", first_negative, " is negative");
  owned.max_global_index = call.communicator.all_reduce(range.high, MPI_MAX);
  owned.is_identity = are_sorted_and_disjoint(call.communicator.gather(range));
  if (owned.is_identity && count > 0 && range.high - range.low == count - 1) owned.global_offset = range.low;
  if (owned.is_identity) return owned;

  auto scratch = make_scratch_arena<typename Call::execution_space>();
  auto const device_copies = scratch.template allocate_array<ElementCopy>(call.exec, count);
  Kokkos::parallel_for(
      "geokos::mpi::fingerprint", make_range(call.exec, count), KOKKOS_LAMBDA(int i) {
        device_copies(i) = {owned.global_indices(i), 0};
        for (int k = 0; k < elements.corners(i); ++k)
          device_copies(i).fingerprint += hash_point(TwoOrThreeColumns<Points>{vertices}(elements(i, k)));
      });
  auto const copies = copy_to_host(call.exec, device_copies);
  auto const is_owned = group_by_key<std::uint8_t>(call.communicator, copies, [&](auto const& group) {
    group.result(0) = 1;
    for (std::size_t k = 1; k < group.size(); ++k) {
      if (group[k].fingerprint == group[0].fingerprint) continue;
      throw_error(Errc::invalid_argument, name, ": ", group[0].global_index,
                  " identifies different elements on ranks ", group.get_sender(0), " and ",
                  group.get_sender(k), ", but copies must have exactly the same corners");
    }
  });
  std::vector<int> kept;
  for (int i = 0; i < count; ++i) {
    if (is_owned[i] != 0) kept.push_back(i);
  }
  std::sort(kept.begin(), kept.end(), [&](int a, int b) { return copies[a].key() < copies[b].key(); });
  std::vector<Index> global_indices(kept.size());
  for (std::size_t i = 0; i < kept.size(); ++i) global_indices[i] = copies[kept[i]].global_index;
  copy_from_host(call.exec, global_indices, owned.global_indices.data());
  copy_from_host(call.exec, kept, owned.input_indices.data());
  owned.count = static_cast<int>(kept.size());
  return owned;
}

}  // namespace geokos::impl
