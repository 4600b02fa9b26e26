find_package(FastFloat QUIET)
if(NOT FastFloat_FOUND)
  set(problem "geokos::io needs the fast_float library (libfast-float-dev in Debian); install it or set FastFloat_ROOT")
  if(PROJECT_IS_TOP_LEVEL OR GEOKOS_BUILD_PROGRAM)
    message(FATAL_ERROR "${problem}")
  endif()
  # A parent project may need only the headers.
  message(STATUS "${problem}. The target is not defined.")
  return()
endif()

add_library(geokos_io
  io/check_mesh.cpp
  io/ear_clipping.cpp
  io/escape.cpp
  io/fields.cpp
  io/file.cpp
  io/foam/convert_to_mesh.cpp
  io/foam/convert_to_poly_mesh.cpp
  io/foam/foam_parser.cpp
  io/foam/parse_field.cpp
  io/foam/parse_poly_mesh.cpp
  io/foam/read_case.cpp
  io/foam/subdomains.cpp
  io/foam/write_case.cpp
  io/gmsh.cpp
  io/gmsh_sections.cpp
  io/gmsh_types.cpp
  io/gmsh_writer.cpp
  io/group_sets.cpp
  io/mesh_assembler.cpp
  io/mesh_builder.cpp
  io/mesh_edit.cpp
  io/mesh_formats.cpp
  io/monotone_sweep.cpp
  io/npy.cpp
  io/number_parser.cpp
  io/obj.cpp
  io/output_file.cpp
  io/ply.cpp
  io/point_list.cpp
  io/reserve.cpp
  io/stl.cpp
  io/surface_writers.cpp
  io/table.cpp
  io/table_fields.cpp
  io/table_header.cpp
  io/table_layout.cpp
  io/temporary_file.cpp
  io/text_reader.cpp
  io/triangle_mesh.cpp
  io/triangulate.cpp
  io/volume_cells.cpp
  io/vtk.cpp
  io/vtk_cells.cpp
  io/vtk_file.cpp
  io/vtk_part.cpp
  io/vtu_writer.cpp)
add_library(geokos::io ALIAS geokos_io)
set_target_properties(geokos_io PROPERTIES EXPORT_NAME io POSITION_INDEPENDENT_CODE ON)
target_link_libraries(geokos_io PUBLIC geokos::precompiled)
target_link_libraries(geokos_io PRIVATE $<BUILD_LOCAL_INTERFACE:FastFloat::fast_float>)
geokos_configure_target(geokos_io)
include(../cmake/vtk.cmake)

# For compressed OpenFOAM files. The CLI always has it, since libpng needs it.
find_package(ZLIB QUIET)
if(ZLIB_FOUND)
  target_link_libraries(geokos_io PRIVATE ZLIB::ZLIB)
  target_compile_definitions(geokos_io PRIVATE GEOKOS_HAS_ZLIB)
endif()
set(io_has_zlib ${ZLIB_FOUND} PARENT_SCOPE)

if(GEOKOS_BUILD_PROGRAM)
  find_package(CLI11 REQUIRED)
  find_package(PNG 1.6.22 REQUIRED)
  find_package(Threads REQUIRED)
  add_executable(geokos_cli
    cli/build_curve.cpp
    cli/build_surface.cpp
    cli/cell_geometry.cpp
    cli/cell_locations.cpp
    cli/convert_command.cpp
    cli/cut_command.cpp
    cli/cut_fields.cpp
    cli/demo_command.cpp
    cli/distance_command.cpp
    cli/distance_field.cpp
    cli/face_selection.cpp
    cli/field_plan.cpp
    cli/input.cpp
    cli/remap_command.cpp
    cli/sample_command.cpp
    cli/info_command.cpp
    cli/kokkos_flags.cpp
    cli/locate_command.cpp
    cli/main.cpp
    cli/output.cpp
    cli/image.cpp
    cli/progress.cpp)
  # CLI11 takes long to optimize.
  set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_OPTIONS -O1)
  set_target_properties(geokos_cli PROPERTIES OUTPUT_NAME geokos)
  target_link_libraries(geokos_cli PRIVATE geokos::io CLI11::CLI11 PNG::PNG Threads::Threads)
  geokos_configure_target(geokos_cli)
endif()
