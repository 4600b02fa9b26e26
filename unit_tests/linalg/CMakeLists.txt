if(TARGET geokos::linalg)
  add_test_executable(linalg_tests interpolation_test.cpp operators_test.cpp plane_fit_test.cpp remap_matrix_test.cpp)
  target_link_libraries(linalg_tests PRIVATE geokos::linalg)
endif()
