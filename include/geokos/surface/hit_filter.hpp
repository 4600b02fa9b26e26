#pragma once

#include <Kokkos_Array.hpp>

#include <geokos/core/points.hpp>

namespace geokos {

/// Selects hits by the sign of their `facing`: a ray enters through the front of a triangle.
enum class Facing { entering = -1, both = 0, exiting = 1 };

/// A device-callable predicate on the tag of a triangle.
template <class Tags>
concept TagPredicate = requires(Tags const tags, int tag) {
  { tags(tag) } -> std::convertible_to<bool>;
};

/// Selects every tag. A search with it reads no tags.
struct AllTags {
  KOKKOS_FORCEINLINE_FUNCTION constexpr bool operator()(int /*tag*/) const { return true; }
};

/// Selects the listed tags: `geokos::TagSet{1, 4}`.
template <std::size_t Count>
class TagSet {
 public:
  template <std::integral... Tags>
    requires(sizeof...(Tags) == Count)
  KOKKOS_FORCEINLINE_FUNCTION constexpr explicit TagSet(Tags... tags) : tags_{static_cast<int>(tags)...} {}

  KOKKOS_FORCEINLINE_FUNCTION constexpr bool operator()(int tag) const {
    bool is_listed = false;
    for (std::size_t i = 0; i < Count; ++i) is_listed = is_listed || tags_[i] == tag;
    return is_listed;
  }

 private:
  Kokkos::Array<int, Count> tags_;
};
template <std::integral... Tags>
KOKKOS_DEDUCTION_GUIDE TagSet(Tags...) -> TagSet<sizeof...(Tags)>;

/// Selects each tag for which `mask(tag)` is not zero. Tags from `mask.extent(0)` on are not selected.
template <ArrayOfRank<1> Mask>
struct TagMask {
  using memory_space = typename Mask::memory_space;

  Mask mask;

  KOKKOS_FORCEINLINE_FUNCTION bool operator()(int tag) const {
    return static_cast<std::size_t>(tag) < mask.extent(0) && static_cast<bool>(mask(tag));
  }
};
template <class Mask>
KOKKOS_DEDUCTION_GUIDE TagMask(Mask) -> TagMask<Mask>;

/// The hits that a ray query reports: `HitFilter{Facing::entering}`, `HitFilter{TagSet{1, 4}}`, or both.
template <TagPredicate Tags = AllTags>
struct HitFilter {
  Facing facing = Facing::both;
  Tags tags;

  KOKKOS_FORCEINLINE_FUNCTION explicit HitFilter(Facing selected_facing) : facing(selected_facing) {}
  // NOLINTBEGIN(modernize-pass-by-value): device code cannot call std::move
  KOKKOS_FORCEINLINE_FUNCTION explicit HitFilter(Tags const& selected_tags) : tags(selected_tags) {}
  KOKKOS_FORCEINLINE_FUNCTION HitFilter(Facing selected_facing, Tags const& selected_tags)
      : facing(selected_facing), tags(selected_tags) {}
  // NOLINTEND(modernize-pass-by-value)
};
KOKKOS_DEDUCTION_GUIDE HitFilter(Facing) -> HitFilter<AllTags>;

}  // namespace geokos
