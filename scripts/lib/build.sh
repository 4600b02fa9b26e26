# shellcheck shell=bash
# Source this file from the project's root.

# shellcheck source=scripts/lib/packages.sh
source scripts/lib/packages.sh
# shellcheck source=scripts/lib/toolchain.sh
source scripts/lib/toolchain.sh

export CTEST_PARALLEL_LEVEL=${CTEST_PARALLEL_LEVEL:-${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}}
# The translation units are few and long. With one more job, the longest does not start last and run alone.
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(($(getconf _NPROCESSORS_ONLN) + 1))}
# Huge pages make the compilers faster.
export GLIBC_TUNABLES=${GLIBC_TUNABLES:-glibc.malloc.hugetlb=1}

# configure PRESET openmp|serial [CMAKE_ARGUMENT...]
configure() {
  local preset=$1 prefix setup_arguments=("$2")
  shift 2
  [[ $preset != default ]] || setup_arguments=(--cli-only "${setup_arguments[@]}")
  prefix=$(scripts/setup "${setup_arguments[@]}" | tail -n 1)
  activate_toolchain
  cmake --preset "$preset" --log-level=NOTICE -U Kokkos_DIR -D CMAKE_PREFIX_PATH="$prefix" "$@"
}

# build PRESET [CMAKE_ARGUMENT...]
build() {
  cmake --build --preset "$@"
}

# run_tests PRESET
run_tests() {
  ctest --preset "$1"
}
