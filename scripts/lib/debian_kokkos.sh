# shellcheck shell=bash
# Makes Debian sid's Kokkos usable from a private directory. Source this file after packages.sh.

# unpack_kokkos openmp|serial DIRECTORY
unpack_kokkos() {
  local configuration=$1 directory=$2 packages=libkokkos-dev config libraries archive loader
  [[ ! -e $directory/complete ]] || return 0
  [[ $configuration == openmp ]] || packages=libtrilinos-kokkos-dev,libtrilinos-kokkos-kernels-dev
  unpack_sid "$directory" "$packages" ||
    fail "could not unpack Debian's Kokkos; install Kokkos 4.5 or newer and set Kokkos_ROOT"

  config=$(find "$directory/usr/lib" -name KokkosConfig.cmake)
  libraries=${config%/cmake/Kokkos/*}

  # The CMake files reference two archives that the package omits, and absolute include paths.
  for archive in libkokkosalgorithms.a libkokkossimd.a; do
    [[ -e $libraries/$archive ]] || echo '!<arch>' >"$libraries/$archive"
  done
  # shellcheck disable=SC2016 # CMake expands the variable.
  sed -i 's|"/usr/include/kokkos"|"${_IMPORT_PREFIX}/include/kokkos"|' "$libraries/cmake/Kokkos/KokkosTargets.cmake"

  # Kokkos Kernels' files reference the system's BLAS and LAPACK, which may be absent. The directory has its own.
  # shellcheck disable=SC2016 # CMake expands the variable.
  [[ $configuration == openmp ]] ||
    sed -i -E 's#"/usr/lib/[^/]*/lib(blas|lapack)\.so"#"${CMAKE_CURRENT_LIST_DIR}/../../../\1/lib\1.so.3"#' \
      "$libraries"/cmake/trilinos_external_packages/*/*Config.cmake

  # Executables keep their compiler's OpenMP runtime.
  rm -f "$libraries"/libgomp.so*

  # The libraries need a newer glibc than the system may have, so executables use the directory's own.
  loader=$(find "$libraries" -maxdepth 1 -name 'ld-linux*')
  cat >>"$libraries/cmake/Kokkos/KokkosTargets.cmake" <<CMAKE
set_property(TARGET Kokkos::kokkoscore APPEND PROPERTY INTERFACE_LINK_OPTIONS
  "LINKER:--dynamic-linker=\${CMAKE_CURRENT_LIST_DIR}/../../${loader##*/}"
  "LINKER:-rpath=\${CMAKE_CURRENT_LIST_DIR}/../.."
  "LINKER:--disable-new-dtags"
  "LINKER:--allow-shlib-undefined")
CMAKE
  touch "$directory/complete"
}
