# Adds the source that reads VTK, Exodus II and CGNS files to geokos_io, or the one that names the option.
option(GEOKOS_ENABLE_VTK "Read VTK, Exodus II and CGNS files, which needs VTK 9" OFF)
if(NOT GEOKOS_ENABLE_VTK)
  target_sources(geokos_io PRIVATE io/vtk_library_disabled.cpp)
  return()
endif()

# VTK's own package requires every module and its dependencies, such as FFmpeg in conda-forge's build.
set(vtk_hint "GEOKOS_ENABLE_VTK needs VTK 9 with shared libraries; set VTK_ROOT to its installation prefix")
set(vtk_versions 9.9 9.8 9.7 9.6 9.5 9.4 9.3 9.2 9.1)
list(TRANSFORM vtk_versions PREPEND vtk- OUTPUT_VARIABLE vtk_directories)
find_path(vtk_include_directory vtkXMLUnstructuredGridReader.h NO_CACHE HINTS "${VTK_ROOT}/include" "$ENV{VTK_ROOT}/include"
          PATH_SUFFIXES ${vtk_directories} vtk)
if(NOT vtk_include_directory)
  message(FATAL_ERROR "vtkXMLUnstructuredGridReader.h was not found. ${vtk_hint}")
endif()
string(REGEX REPLACE "/$" "" vtk_include_directory "${vtk_include_directory}")
string(REGEX MATCH "-9\\.[0-9]+$" vtk_suffix "${vtk_include_directory}")
cmake_path(GET vtk_include_directory PARENT_PATH vtk_parent_directory)

foreach(module IOCGNSReader IOExodus IOLegacy IOXML CommonExecutionModel CommonDataModel CommonCore sys)
  unset(vtk_library)
  find_library(vtk_library vtk${module}${vtk_suffix} NO_CACHE HINTS "${vtk_parent_directory}/.." PATH_SUFFIXES lib lib64)
  if(NOT vtk_library)
    message(FATAL_ERROR "The library vtk${module}${vtk_suffix} was not found. ${vtk_hint}")
  endif()
  target_link_libraries(geokos_io PRIVATE "${vtk_library}")
endforeach()

# VTK has its own copy of netCDF, or uses the system's.
find_library(netcdf_library NAMES vtknetcdf${vtk_suffix} netcdf NO_CACHE REQUIRED HINTS "${vtk_parent_directory}/.."
             PATH_SUFFIXES lib lib64)
target_link_libraries(geokos_io PRIVATE "${netcdf_library}")

set(vtk_sources io/exodus_node_fields.cpp io/vtk_library.cpp)
target_sources(geokos_io PRIVATE ${vtk_sources})
set(vtk_flags -isystem "${vtk_include_directory}")
# The headers of VTK's own dependencies are in the parent directory.
if(NOT vtk_parent_directory IN_LIST CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES)
  list(APPEND vtk_flags -isystem "${vtk_parent_directory}")
endif()
set_source_files_properties(${vtk_sources} PROPERTIES COMPILE_OPTIONS "${vtk_flags}" SKIP_UNITY_BUILD_INCLUSION ON)
