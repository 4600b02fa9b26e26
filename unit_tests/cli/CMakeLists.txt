if(TARGET geokos_cli)
  add_test(NAME Cli COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/cli_test.sh" $<TARGET_FILE:geokos_cli>)
  set_tests_properties(Cli PROPERTIES ENVIRONMENT "${lsan_suppressions}")
endif()
