find_package(benchmark REQUIRED)
option(GEOKOS_OPTIMIZE_BENCHMARKS "Compile the benchmarks for timing; without it, only their checksums are valid" ON)
if(GEOKOS_OPTIMIZE_BENCHMARKS)
  set(CMAKE_UNITY_BUILD OFF) # The size of a translation unit changes what the compiler inlines.
else()
  add_compile_options(-Og)
endif()

add_executable(perf_tests
  arrays/bandwidth_benchmark.cpp
  bvh/box_benchmark.cpp
  cells/locate_benchmark.cpp
  clipping/cut_cell_benchmark.cpp
  clipping/remap_benchmark.cpp
  cloud/neighbors_benchmark.cpp
  math/handwritten_benchmark.cpp
  support/main.cpp
  support/workloads.cpp
  surface/curve_benchmark.cpp
  surface/rays_benchmark.cpp
  surface/solid_benchmark.cpp
  surface/surface_benchmark.cpp)

function(set_up_benchmarks target)
  target_include_directories(${target} PRIVATE .)
  target_link_libraries(${target} PRIVATE geokos::io benchmark::benchmark)
  geokos_configure_target(${target})
endfunction()
set_up_benchmarks(perf_tests)

# Each peer is an object library, so that flags such as CGAL's -frounding-math do not apply to other sources.
function(add_peer name libraries)
  add_library(${name} OBJECT ${ARGN})
  set_up_benchmarks(${name})
  target_link_libraries(${name} PRIVATE ${libraries})
  target_link_libraries(perf_tests PRIVATE ${name})
endfunction()

# Peers run on the CPU, and are built if they are installed.
if(NOT Kokkos_ENABLE_CUDA AND NOT Kokkos_ENABLE_HIP)
  set(CGAL_DO_NOT_WARN_ABOUT_CMAKE_BUILD_TYPE ON)
  set(CGAL_DATA_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  set(CMAKE_POLICY_DEFAULT_CMP0167 NEW) # CGAL 5 then finds Boost through Boost's own package configuration.
  find_package(CGAL QUIET)
  find_package(Eigen3 QUIET NO_MODULE)
  find_package(glm QUIET)
  find_package(embree 3 QUIET)
  find_path(NANOFLANN_INCLUDE_DIR nanoflann.hpp)
  if(CGAL_FOUND)
    add_peer(peer_cgal CGAL::CGAL peers/cgal_predicates.cpp peers/cgal_surface.cpp)
    # CGAL 5 has errors in templates that are never instantiated, and GCC reports uninitialized values in its inlined code.
    if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
      target_compile_options(peer_cgal PRIVATE -Wno-template-body -Wno-uninitialized -Wno-maybe-uninitialized)
    endif()
  endif()
  if(Eigen3_FOUND AND glm_FOUND)
    add_peer(peer_vectors "Eigen3::Eigen;glm::glm" peers/vector_libraries.cpp)
  endif()
  if(embree_FOUND)
    add_peer(peer_embree embree peers/embree_rays.cpp)
  endif()
  if(NANOFLANN_INCLUDE_DIR)
    add_peer(peer_nanoflann "" peers/nanoflann_neighbors.cpp)
    target_include_directories(peer_nanoflann SYSTEM PRIVATE "${NANOFLANN_INCLUDE_DIR}")
  endif()
endif()

foreach(directory bindings io mpi)
  add_subdirectory(${directory})
endforeach()
