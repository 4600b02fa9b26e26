add_test_program(production_tests production_test.cpp)

if(NOT GEOKOS_ENABLE_C)
  return()
endif()
add_test_program(c_tests c_cell_mesh_test.cpp c_errors_test.cpp c_surface_test.cpp)
target_link_libraries(c_tests PRIVATE geokos::c)

# Kokkos starts once in a process, so each way of starting it is a run of its own.
add_executable(start_up_test start_up_test.cpp)
target_include_directories(start_up_test PRIVATE ..)
target_link_libraries(start_up_test PRIVATE geokos::c geokos::geokos GTest::gtest_main)
geokos_own_target(start_up_test)
gtest_discover_tests(start_up_test DISCOVERY_MODE PRE_TEST)

if(NOT TARGET geokos::fortran)
  return()
endif()
enable_language(Fortran)
add_executable(fortran_tests checks.f90 fortran_tests.f90 mesh_tests.f90 primitive_tests.f90)
target_link_libraries(fortran_tests PRIVATE geokos::fortran)
geokos_own_fortran_target(fortran_tests)
foreach(part primitives meshes errors stops)
  add_test(NAME Fortran.${part} COMMAND fortran_tests ${part})
endforeach()
set_tests_properties(Fortran.stops PROPERTIES PASS_REGULAR_EXPRESSION "ERROR STOP.* geokos: the handle is not that of"
                                              FAIL_REGULAR_EXPRESSION "went on")
