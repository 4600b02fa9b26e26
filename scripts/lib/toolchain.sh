# shellcheck shell=bash
# Installs compilers and CMake from conda-forge into .deps/, and selects them. Source this file after packages.sh.

deps_directory=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/.deps
toolchain_directory=$deps_directory/toolchain
default_gcc_version=16
min_gcc_version=13
min_cmake_version=4.4

# is_version_at_least VERSION MIN_VERSION
is_version_at_least() {
  printf '%s\n' "$2" "$1" | sort --version-sort --check=quiet
}

# is_compiler_supported COMMAND
# Fails if COMMAND is missing, or is a GCC older than min_gcc_version.
is_compiler_supported() {
  local banner
  banner=$(LC_ALL=C "$1" --version 2>/dev/null) || return 1
  [[ $banner == *"Free Software Foundation"* ]] || return 0
  is_version_at_least "$("$1" -dumpversion)" "$min_gcc_version"
}

is_cmake_supported() {
  local version
  read -r _ _ version < <(cmake --version 2>/dev/null) || return 1
  is_version_at_least "$version" "$min_cmake_version"
}

# install_conda_package NAME SPEC REQUIREMENT
# Creates the environment .deps/conda/NAME. REQUIREMENT tells the user what to install if that is not possible.
install_conda_package() {
  local prefix=$deps_directory/conda/$1 spec=$2 requirement=$3
  [[ ! -e $prefix/complete ]] || return 0
  command -v micromamba >/dev/null || fail "install $requirement; or install micromamba, and this script installs $spec"
  echo "Installing $spec from conda-forge into $prefix" >&2
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$spec" >&2 ||
    fail "micromamba could not install $spec; install $requirement"
  touch "$prefix/complete"
}

# write_compiler_wrapper COMPILER WRAPPER
# conda-forge's compilers have their own sysroot. The wrapper selects the system's headers and libraries instead.
write_compiler_wrapper() {
  local command=("$1" --sysroot=/) multiarch
  multiarch=$(uname -m)-linux-gnu
  # conda-forge's GCC 13 does not search Debian's multiarch directories.
  if [[ -d /usr/include/$multiarch && -z $("$1" -print-multiarch) ]]; then
    command+=(-idirafter "/usr/include/$multiarch" "-B/usr/lib/$multiarch" "-Wl,-rpath-link,/usr/lib/$multiarch")
  fi
  mkdir -p "$(dirname "$2")"
  printf '#!/usr/bin/env bash\nexec %s "$@"\n' "${command[*]@Q}" >"$2"
  chmod +x "$2"
}

# install_gcc_package PACKAGE REQUIREMENT COMMAND...
# Adds the commands of a GCC package to the toolchain, with the runtime libraries that their output needs.
install_gcc_package() {
  local prefix=$deps_directory/conda/$1 name library
  install_conda_package "$1" "$1=$default_gcc_version" "$2"
  for name in "${@:3}"; do
    write_compiler_wrapper "$prefix/bin/$name" "$toolchain_directory/bin/$name"
  done
  mkdir -p "$toolchain_directory/lib"
  for library in "$prefix"/lib/lib{gcc_s,gfortran,gomp,quadmath,stdc++}.so.?; do
    [[ ! -e $library ]] || ln -sf "$library" "$toolchain_directory/lib/"
  done
  activate_toolchain
}

# Selects the installed tools in this shell. CC, CXX and FC keep their values if they are set.
activate_toolchain() {
  local bin=$toolchain_directory/bin rpath_flag=-Wl,-rpath,$toolchain_directory/lib
  [[ :$PATH: == *":$bin:"* ]] || export PATH=$bin:$PATH
  hash -r
  if [[ -x $bin/g++ && -z ${CXX:-} ]]; then
    export CXX=$bin/g++
    export CC=${CC:-$bin/gcc}
  fi
  if [[ -x $bin/gfortran ]]; then
    export FC=${FC:-$bin/gfortran}
  fi
  if [[ -d $toolchain_directory/lib && ${LDFLAGS:-} != *"$rpath_flag"* ]]; then
    export LDFLAGS="${LDFLAGS:+$LDFLAGS }$rpath_flag"
  fi
}

# require_compiler VARIABLE DEFAULT_COMMAND DEBIAN_PACKAGE CONDA_PACKAGE COMMAND...
# A compiler that the environment variable VARIABLE names is checked, and never replaced.
require_compiler() {
  local variable=$1 default_command=$2 debian_package=$3 conda_package=$4 compiler
  activate_toolchain
  if [[ -n ${!variable:-} ]]; then
    read -r compiler _ <<<"${!variable}"
    is_compiler_supported "$compiler" ||
      fail "$variable is ${!variable}, which is missing or older than GCC $min_gcc_version; change or unset $variable"
    return
  fi
  command -v micromamba >/dev/null || require_commands "$default_command:$debian_package"
  is_compiler_supported "$default_command" ||
    install_gcc_package "$conda_package" "$debian_package $min_gcc_version or newer and set $variable to it" "${@:5}"
}

require_cxx_compiler() {
  require_compiler CXX c++ g++ gxx gcc g++
}

require_fortran_compiler() {
  require_compiler FC gfortran gfortran gfortran gfortran
}

require_cmake() {
  activate_toolchain
  if is_cmake_supported; then
    return
  fi
  install_conda_package cmake "cmake>=$min_cmake_version" "CMake $min_cmake_version or newer"
  mkdir -p "$toolchain_directory/bin"
  ln -sf "$deps_directory"/conda/cmake/bin/{cmake,cpack,ctest} "$toolchain_directory/bin/"
  activate_toolchain
}

# Prints the host compiler for nvcc's -ccbin: CUDAHOSTCXX, or else a g++ 13. nvcc 13.0 rejects GCC 16.
get_cuda_host_compiler() {
  local prefix=$deps_directory/conda/cuda-host wrapper=$deps_directory/cuda-host/g++
  if [[ -n ${CUDAHOSTCXX:-} ]]; then
    echo "$CUDAHOSTCXX"
  elif ! command -v "g++-$min_gcc_version"; then
    install_conda_package cuda-host "gxx=$min_gcc_version" "g++ $min_gcc_version and set CUDAHOSTCXX to it"
    write_compiler_wrapper "$prefix/bin/g++" "$wrapper"
    echo "$wrapper"
  fi
}
