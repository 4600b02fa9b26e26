file(COPY cube.obj duct.msh DESTINATION .)

# add_documented_example(NAME PAGE [LAUNCHER...])
# The example checks its own result, and its test checks that the page shows its actual code and output.
function(add_documented_example name page)
  add_executable(tutorial_${name} ${name}.cpp)
  target_link_libraries(tutorial_${name} PRIVATE geokos::io)
  target_compile_options(tutorial_${name} PRIVATE -O1) # They are small, and this compiles fastest.
  if(name STREQUAL readme)
    geokos_precompile_headers(tutorial_readme PRIVATE <geokos/geokos.hpp> <geokos/io.hpp>)
  elseif(NOT ARGN) # An MPI example has other compiler flags.
    geokos_precompile_headers(tutorial_${name} REUSE_FROM tutorial_readme)
  endif()
  geokos_configure_target(tutorial_${name})
  add_test(NAME Tutorial.${name}
           COMMAND "${CMAKE_COMMAND}" -D "page=${PROJECT_SOURCE_DIR}/${page}" -D name=${name}
                   -D "launcher=${ARGN}" -D program=$<TARGET_FILE:tutorial_${name}>
                   -P "${CMAKE_CURRENT_SOURCE_DIR}/check_page.cmake")
endfunction()

add_documented_example(readme README.md)
add_documented_example(cookbook docs/cookbook.md)
foreach(chapter 1_first_kernel 2_device_function 3_views_and_layouts 4_mesh_from_a_file 5_wall_distance
                6_particles_in_cells 8_production_checks)
  add_documented_example(${chapter} docs/tutorial.md)
endforeach()

if(TARGET geokos::mpi)
  add_documented_example(7_several_ranks docs/tutorial.md ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 ${MPIEXEC_PREFLAGS})
  target_link_libraries(tutorial_7_several_ranks PRIVATE geokos::mpi)
  geokos_add_mpi_test(Tutorial.7_on_two_ranks 2 tutorial_7_several_ranks)
  get_test_property(Tutorial.7_on_two_ranks ENVIRONMENT environment)
  set_tests_properties(Tutorial.7_several_ranks PROPERTIES ENVIRONMENT "${environment}")
endif()
