# Gives one of this project's compiled targets its language standards, warnings and processor flags.
# Users inherit none of them.
function(geokos_configure_target target)
  set_target_properties(${target} PROPERTIES C_STANDARD 23 C_STANDARD_REQUIRED ON)
  # In a GPU build, the GPU compiler compiles every C++ source, and nvcc 13.0 supports at most C++20.
  # Kokkos 4.5 does not compile as C++23 with a standard library that has <mdspan>, such as GCC 16's.
  if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP AND Kokkos_VERSION VERSION_GREATER_EQUAL 5)
    target_compile_features(${target} PRIVATE cxx_std_23)
  endif()
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow)
  # By default, GCC spends a tenth of its time on garbage collection.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT Kokkos_ENABLE_CUDA)
    target_compile_options(${target} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:--param=ggc-min-heapsize=1500000>)
  endif()
  if(GEOKOS_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(GEOKOS_NATIVE)
    target_compile_options(${target} PRIVATE -march=native)
  endif()
endfunction()

# geokos_precompile_headers(TARGET ARGUMENT...)
# Calls target_precompile_headers, except in a GPU build: the GPU compilers do not support precompiled headers.
function(geokos_precompile_headers target)
  if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
    target_precompile_headers(${target} ${ARGN})
  endif()
endfunction()
