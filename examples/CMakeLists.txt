# Each example checks its own result.
foreach(example cell_geometry poisson_cut_cells remap sphere_contacts wall_distance)
  add_executable(${example} ${example}.cpp)
  geokos_configure_target(${example})
  add_test(NAME Example.${example} COMMAND ${example})
endforeach()
target_link_libraries(cell_geometry PRIVATE geokos::geokos) # This one tests the header-only target.
target_link_libraries(poisson_cut_cells PRIVATE geokos::precompiled)
target_link_libraries(remap PRIVATE geokos::precompiled)
target_link_libraries(sphere_contacts PRIVATE geokos::geokos)
target_link_libraries(wall_distance PRIVATE geokos::precompiled)

add_subdirectory(foreign)
add_subdirectory(tutorial)
