option(GEOKOS_ENABLE_MPI "Provide geokos::mpi if MPI is found" ON)
if(NOT GEOKOS_ENABLE_MPI)
  return()
endif()

if(NOT TARGET MPI::MPI_CXX)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
endif()
if(NOT TARGET MPI::MPI_CXX)
  message(STATUS "geokos: MPI was not found, so geokos::mpi is disabled")
  return()
endif()

add_library(geokos_mpi INTERFACE)
add_library(geokos::mpi ALIAS geokos_mpi)
set_target_properties(geokos_mpi PROPERTIES EXPORT_NAME mpi)
target_link_libraries(geokos_mpi INTERFACE geokos::geokos MPI::MPI_CXX)

# geokos_add_mpi_test(NAME RANKS TARGET [ARGUMENT...])
# Runs TARGET on RANKS ranks, also as root and on a machine with fewer cores.
function(geokos_add_mpi_test name ranks target)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS}
                                "$<TARGET_FILE:${target}>" ${MPIEXEC_POSTFLAGS} ${ARGN})
  set(environment
    OMP_NUM_THREADS=1 OMP_PROC_BIND=false
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
    # Shared memory is enough, and these work in a container with no network and no ssh.
    OMPI_MCA_pml=ob1 "OMPI_MCA_btl=self,vader" OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_plm=isolated
    # Open MPI leaks, from plugins that it unloads before a leak report can symbolize them.
    ASAN_OPTIONS=detect_leaks=0)
  set_tests_properties(${name} PROPERTIES PROCESSORS ${ranks} TIMEOUT 600 ENVIRONMENT "${environment}")
endfunction()
