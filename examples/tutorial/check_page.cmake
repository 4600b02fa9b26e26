# Runs a program, and checks the part of a page that follows the link to its source, up to the next such link.
# Each cpp block there must occur in the sources, ignoring whitespace. The text block must be the program's output.

execute_process(COMMAND ${launcher} "${program}" OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)

file(READ "${page}" part)
if(NOT part MATCHES "examples/tutorial/${name}\\.cpp\\)(.*)")
  message(FATAL_ERROR "${page} has no link to ${name}.cpp")
endif()
string(REGEX REPLACE "examples/tutorial/[0-9a-z_]+\\.cpp\\).*" "" part "${CMAKE_MATCH_1}")

string(REGEX MATCH "```text\n([^`]*)```" block "${part}")
if(NOT output STREQUAL "${CMAKE_MATCH_1}")
  message(FATAL_ERROR "${page} shows\n${block}\nbut ${name} prints\n${output}")
endif()

file(GLOB headers "${CMAKE_CURRENT_LIST_DIR}/*.hpp")
foreach(file "${CMAKE_CURRENT_LIST_DIR}/${name}.cpp" ${headers})
  file(READ "${file}" text)
  string(APPEND sources "${text}")
endforeach()
string(REGEX REPLACE "[ \n]" "" sources "${sources}")
while(part MATCHES "```cpp\n([^`]*)```(.*)")
  set(block "${CMAKE_MATCH_1}")
  set(part "${CMAKE_MATCH_2}")
  string(REGEX REPLACE "[ \n]" "" code "${block}")
  string(FIND "${sources}" "${code}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "${page} shows code that ${name} does not have:\n${block}")
  endif()
endwhile()
