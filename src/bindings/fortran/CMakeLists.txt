enable_language(Fortran)

# The shared warning flags are those of GCC.
function(geokos_configure_fortran_target target)
  if(CMAKE_Fortran_COMPILER_ID STREQUAL GNU)
    geokos_configure_target(${target})
  endif()
endfunction()

set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
set(installed_modules "${CMAKE_INSTALL_INCLUDEDIR}/geokos/fortran")

add_library(geokos_fortran
  calls.f90
  cell_meshes.f90
  cell_queries.f90
  geokos.f90
  primitives.f90
  runtime.f90
  status_codes.f90
  surfaces.f90)
add_library(geokos::fortran ALIAS geokos_fortran)
set_target_properties(geokos_fortran PROPERTIES EXPORT_NAME fortran POSITION_INDEPENDENT_CODE ON
                                                Fortran_MODULE_DIRECTORY "${modules}")
target_include_directories(geokos_fortran PUBLIC "$<BUILD_INTERFACE:${modules}>"
                                                 "$<INSTALL_INTERFACE:${installed_modules}>")
target_link_libraries(geokos_fortran PUBLIC geokos::c geokos::primitives)
geokos_configure_fortran_target(geokos_fortran)

# The primitives' module keeps its `!$acc routine` lines only if it is compiled with OpenACC on.
find_package(OpenACC QUIET)
if(OpenACC_Fortran_FOUND)
  set_source_files_properties(primitives.f90 geokos.f90 PROPERTIES COMPILE_OPTIONS "${OpenACC_Fortran_OPTIONS}")
endif()

install(DIRECTORY "${modules}/" DESTINATION "${installed_modules}" FILES_MATCHING PATTERN "*.mod")
