# Tells scripts/setup what this machine has, by the same searches that the real build makes.
cmake_minimum_required(VERSION 3.22)
project(geokos_probe CXX)

find_package(Kokkos QUIET)
if(Kokkos_FOUND AND Kokkos_VERSION VERSION_GREATER_EQUAL 4.5)
  file(WRITE "${CMAKE_BINARY_DIR}/kokkos_dir" "${Kokkos_DIR}")
endif()

find_package(CLI11 QUIET)
find_package(GTest QUIET)
find_path(GMP_INCLUDE_DIR gmpxx.h)

file(WRITE "${CMAKE_BINARY_DIR}/missing" "")
function(need variable package)
  if(NOT ${variable})
    file(APPEND "${CMAKE_BINARY_DIR}/missing" "${package}\n")
  endif()
endfunction()
need(CLI11_FOUND libcli11-dev)
need(GTest_FOUND libgtest-dev)
need(GMP_INCLUDE_DIR libgmp-dev)
