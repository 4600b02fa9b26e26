#pragma once

#include <algorithm>
#include <vector>

#include <geokos/core/detail/allocate.hpp>
#include <geokos/core/detail/copy.hpp>

namespace geokos {

/// What happens to a particle that hits a boundary face.
enum class BoundaryAction {
  reflect,  ///< It continues, with its velocity mirrored in the face.
  stick,    ///< It stops at the face, and keeps its cell.
  remove,   ///< It stops at the face, and its cell becomes -1.
};

/// A function that a kernel can call with a boundary tag, such as a `BoundaryActions`.
template <class Actions>
concept BoundaryActionMap = requires(Actions const actions, int tag) {
  { actions(tag) } -> std::convertible_to<BoundaryAction>;
};

struct BoundaryRule {
  int tag;
  BoundaryAction action;
};

/// A table of the action for each boundary tag. A kernel may capture it.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class BoundaryActions {
 public:
  using memory_space = MemorySpace;

  /// Every face reflects.
  BoundaryActions() = default;

  /// Tags without a rule get `default_action`. Fences `exec`. Throws `Errc::invalid_argument` for a negative
  /// tag, or for a tag with two different actions.
  template <ExecutionSpace Exec>
  BoundaryActions(Exec const& exec, std::vector<BoundaryRule> rules,
                  BoundaryAction default_action = BoundaryAction::reflect)
      : default_action_(default_action) {
    impl::require_accessible<Exec, BoundaryActions>();
    std::ranges::sort(rules, {}, &BoundaryRule::tag);
    for (std::size_t i = 0; i < rules.size(); ++i) {
      int const tag = rules[i].tag;
      if (tag < 0) impl::throw_error(Errc::invalid_argument, "rules: tag is ", tag, "; expected at least 0");
      if (i > 0 && tag == rules[i - 1].tag && rules[i].action != rules[i - 1].action)
        impl::throw_error(Errc::invalid_argument, "rules: tag ", tag, " has two actions; expected one");
    }
    rules_ =
        impl::make_view<Rules>("geokos::BoundaryActions", rules.size(), exec, Kokkos::WithoutInitializing);
    impl::copy_from_host(exec, rules, rules_.data());
  }

  KOKKOS_INLINE_FUNCTION BoundaryAction operator()(int tag) const {
    int low = 0;
    int high = rules_.extent_int(0);
    while (low < high) {
      int const middle = low + (high - low) / 2;
      if (rules_(middle).tag == tag) return rules_(middle).action;
      if (rules_(middle).tag < tag) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return default_action_;
  }

 private:
  using Rules = Kokkos::View<BoundaryRule*, MemorySpace>;

  Rules rules_;
  BoundaryAction default_action_ = BoundaryAction::reflect;
};

template <ExecutionSpace Exec>
BoundaryActions(Exec, std::vector<BoundaryRule>, BoundaryAction = {})
    -> BoundaryActions<typename Exec::memory_space>;

}  // namespace geokos
