# Under nvcc_wrapper, these variables describe the host compiler.
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  message(FATAL_ERROR "geokos needs GCC 13 or newer, but ${CMAKE_CXX_COMPILER} is GCC ${CMAKE_CXX_COMPILER_VERSION}. "
                      "Set CXX to a newer compiler, and configure again with --fresh.")
endif()
