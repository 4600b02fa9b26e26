find_package(GTest REQUIRED)
find_path(GMP_INCLUDE_DIR gmpxx.h REQUIRED)
find_library(GMP_LIBRARY gmp REQUIRED)
find_library(GMPXX_LIBRARY gmpxx REQUIRED)
include(GoogleTest)

add_library(test_support STATIC
  support/brute_force.cpp
  support/cell_meshes.cpp
  support/general_meshes.cpp
  support/main.cpp
  support/meshes.cpp
  support/query_results.cpp
  support/rational.cpp)
# The MPI tests link their own main function.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test_support PUBLIC .)
target_include_directories(test_support SYSTEM PUBLIC "${GMP_INCLUDE_DIR}")
target_link_libraries(test_support PUBLIC geokos::io GTest::gtest "${GMPXX_LIBRARY}" "${GMP_LIBRARY}")
geokos_configure_target(test_support)
# With geokos.hpp, every test uses the explicit instantiations. The examples test the header-only target.
geokos_precompile_headers(test_support PRIVATE <geokos/geokos.hpp> <geokos/io.hpp> <gtest/gtest.h> <gmpxx.h> <random>)

function(add_test_executable name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support)
  geokos_configure_target(${name})
  geokos_precompile_headers(${name} REUSE_FROM test_support)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST)
endfunction()

add_test_executable(mesh_tests
  bvh/batch_concepts_test.cpp
  bvh/bounds_test.cpp
  bvh/box_searches_test.cpp
  bvh/bvh_storage_test.cpp
  cells/advance_particles_test.cpp
  cells/general_cells_test.cpp
  cells/locate_concave_test.cpp
  cells/locate_test.cpp
  cells/sample_points_test.cpp
  cells/trace_degenerate_test.cpp
  cells/trace_exact_test.cpp
  cells/trace_links_test.cpp
  cells/trace_test.cpp
  cells/transfer_test.cpp
  cells/update_test.cpp
  clipping/cut_cell_accuracy_test.cpp
  clipping/cut_cell_interface_test.cpp
  clipping/cut_cell_solids_test.cpp
  clipping/overlaps_test.cpp
  clipping/remap_test.cpp
  cloud/neighbors_test.cpp
  cloud/radius_test.cpp
  core/query_handle_test.cpp
  parallel/emulated_warp_test.cpp
  surface/all_hits_test.cpp
  surface/assembly_test.cpp
  surface/contacts_test.cpp
  surface/curve_query_test.cpp
  surface/curve_region_test.cpp
  surface/distance_test.cpp
  surface/edge_cases_test.cpp
  surface/hit_filter_test.cpp
  surface/inside_rule_test.cpp
  surface/mesh_files_test.cpp
  surface/normal_test.cpp
  surface/overlaps_test.cpp
  surface/rays_test.cpp
  surface/restart_test.cpp
  surface/sign_test.cpp
  surface/solid_test.cpp
  surface/tags_test.cpp
  surface/update_test.cpp)

add_test_executable(batch_tests
  arrays/cell_measures_test.cpp
  arrays/degenerate_polygons_test.cpp
  arrays/planar_cells_test.cpp
  arrays/point_sets_test.cpp
  arrays/surface_measures_test.cpp
  core/arena_test.cpp
  core/errors_test.cpp
  core/resources_test.cpp
  core/view_layouts_test.cpp
  parallel/reproducible_sum_test.cpp
  parallel/spatial_order_test.cpp
  topology/boundary_test.cpp
  topology/check_surface_test.cpp
  topology/edge_table_test.cpp
  topology/weld_test.cpp)

add_test_executable(production_tests core/production_test.cpp)

add_test_executable(primitive_tests
  math/predicates_test.cpp
  math/vector_test.cpp
  shapes/cell_test.cpp
  shapes/clipping_test.cpp
  shapes/closest_test.cpp
  shapes/intersection_test.cpp
  shapes/inverted_cell_test.cpp
  shapes/measures_test.cpp
  shapes/shape_types_test.cpp)

set(lsan_suppressions "LSAN_OPTIONS=print_suppressions=0:suppressions='${CMAKE_CURRENT_SOURCE_DIR}/foreign_leaks.txt'")
foreach(directory bindings cli io linalg mpi)
  add_subdirectory(${directory})
endforeach()

foreach(flag fast-math finite-math-only)
  add_library(rejected_${flag} OBJECT EXCLUDE_FROM_ALL flags/rejected.cpp)
  target_link_libraries(rejected_${flag} PRIVATE geokos::geokos)
  target_compile_options(rejected_${flag} PRIVATE -f${flag})
  set_target_properties(rejected_${flag} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_test(NAME Flags.Rejects_${flag} COMMAND "${CMAKE_COMMAND}" --build "${PROJECT_BINARY_DIR}" --target rejected_${flag})
  set_tests_properties(Flags.Rejects_${flag} PROPERTIES PASS_REGULAR_EXPRESSION "needs IEEE 754" RESOURCE_LOCK build)
endforeach()
