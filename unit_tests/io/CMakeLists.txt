add_test_executable(io_tests foam_test.cpp gmsh_test.cpp mesh_files_test.cpp output_test.cpp point_list_test.cpp polygon_test.cpp surface_files_test.cpp tables_test.cpp)

# .ci/files runs these, beside Gmsh, meshio and VTK.
foreach(program convert dump_mesh)
  add_executable(${program} EXCLUDE_FROM_ALL ${program}.cpp)
  target_link_libraries(${program} PRIVATE geokos::io)
  geokos_configure_target(${program})
endforeach()
