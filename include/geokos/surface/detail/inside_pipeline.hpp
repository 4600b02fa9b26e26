#pragma once

#include <concepts>

#include <Kokkos_Macros.hpp>

#include <geokos/config/compiler.hpp>

namespace geokos::impl {

/// The steps of the winding number test for a group of points, such as a packet or the points of all ranks.
/// All threads or ranks of the group call each step together. The policy stores the results.
template <class Policy>
concept InsidePolicy = requires(Policy& policy, float tolerance, typename Policy::Estimates const& caps) {
  // The reduction: whether any point of the group is undecided.
  { policy.any_undecided() } -> std::same_as<bool>;
  // The winding number of the caps at the undecided points, with an error of `tolerance` for each cluster.
  { policy.estimate_cap_winding(tolerance) } -> std::same_as<typename Policy::Estimates>;
  // Stores the winding number of the surface less its caps, which is an integer.
  policy.count_closed_crossings(caps);
  // Decides the points whose winding number differs from 1/2 by more than the error of `caps`.
  policy.classify_by_estimate(caps);
  // Decides all other points.
  policy.classify_remaining();
};

/// The error allowed to each cluster of caps, in successive attempts at a classification.
KOKKOS_FORCEINLINE_FUNCTION float get_cap_tolerance(int attempt) {
  return 0.125F / float(1 << 3 * attempt);
}

/// Classifies the points of `policy` with the attempts in [first_attempt, end_attempt), and then exactly.
/// Only attempt 0 counts the crossings.
GEOKOS_ALLOW_HOST_CALLS
template <InsidePolicy Policy>
KOKKOS_FORCEINLINE_FUNCTION void run_inside_pipeline(Policy& policy, int first_attempt = 0,
                                                     int end_attempt = 4) {
  for (int attempt = first_attempt; policy.any_undecided(); ++attempt) {
    if (attempt == end_attempt) return policy.classify_remaining();
    auto const caps = policy.estimate_cap_winding(get_cap_tolerance(attempt));
    if (attempt == 0) policy.count_closed_crossings(caps);
    policy.classify_by_estimate(caps);
  }
}

}  // namespace geokos::impl
