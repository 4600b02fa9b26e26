include(CheckLanguage)

option(GEOKOS_ENABLE_C "Build the C interface and the primitives' entry points" ${PROJECT_IS_TOP_LEVEL})
if(NOT GEOKOS_ENABLE_C)
  if(GEOKOS_ENABLE_FORTRAN)
    message(STATUS "geokos: the Fortran module needs GEOKOS_ENABLE_C, and is disabled")
  endif()
  return()
endif()

# C and Fortran users get the headers and the libraries, but none of Kokkos's compiler flags.
function(add_c_library name)
  add_library(geokos_${name} ${ARGN})
  add_library(geokos::${name} ALIAS geokos_${name})
  set_target_properties(geokos_${name} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON)
  target_include_directories(geokos_${name} PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>"
                                                   "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(geokos_${name} PRIVATE geokos::geokos)
  geokos_configure_target(geokos_${name})
endfunction()

add_c_library(c cell_mesh.cpp runtime.cpp status.cpp surface.cpp)
target_link_libraries(geokos_c PRIVATE geokos::precompiled)

# Device code links only from a static library.
add_c_library(primitives STATIC primitives.cpp)
if(Kokkos_ENABLE_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL NVIDIA AND NOT Kokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE)
  target_compile_options(geokos_primitives PRIVATE --relocatable-device-code=true)
endif()

set(fortran_by_default OFF)
if(PROJECT_IS_TOP_LEVEL AND NOT DEFINED GEOKOS_ENABLE_FORTRAN)
  check_language(Fortran)
  if(CMAKE_Fortran_COMPILER)
    set(fortran_by_default ON)
  endif()
endif()
option(GEOKOS_ENABLE_FORTRAN "Build the Fortran module" ${fortran_by_default})
if(GEOKOS_ENABLE_FORTRAN)
  add_subdirectory(fortran)
endif()
