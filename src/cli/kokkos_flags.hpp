#pragma once

#include <span>

namespace geokos::cli {

/// Rejects an unknown `--kokkos-` flag, and an invalid value of a flag or of its environment variable.
/// `Kokkos::initialize` would ignore the first, and abort with a backtrace for the second.
void check_kokkos_flags(std::span<char* const> flags);

}  // namespace geokos::cli
