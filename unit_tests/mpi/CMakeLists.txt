if(NOT TARGET geokos::mpi)
  return()
endif()

add_executable(mpi_tests cell_mesh_test.cpp main.cpp partition.cpp surface_test.cpp)
target_link_libraries(mpi_tests PRIVATE test_support geokos::mpi)
geokos_configure_target(mpi_tests)

foreach(ranks 1 2 3 4)
  geokos_add_mpi_test(Mpi.Ranks${ranks} ${ranks} mpi_tests --gtest_brief=1)
endforeach()
# Distinguishing Open MPI's leaks from this project's takes full stack traces, which are slow, so one run does it.
set_property(TEST Mpi.Ranks2 APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=1:fast_unwind_on_malloc=0
                                                         "${lsan_suppressions}")
