include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/geokos")

# Installed executables and libraries find geokos's own libraries wherever the prefix is moved.
function(geokos_install_relocatable target destination)
  if(NOT DEFINED CMAKE_INSTALL_RPATH)
    file(RELATIVE_PATH libraries "${destination}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set(origin $ORIGIN)
    if(APPLE)
      set(origin @loader_path)
    endif()
    set_target_properties(${target} PROPERTIES INSTALL_RPATH "${origin}/${libraries}" INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
  install(TARGETS ${target} ${ARGN})
endfunction()

install(FILES LICENSE TYPE DOC)
install(TARGETS geokos ${precompiled_targets} EXPORT geokos_core FILE_SET HEADERS)
install(EXPORT geokos_core NAMESPACE geokos:: DESTINATION "${package_dir}")

# Each component has its own export file, so that a user needs only the dependencies of the requested components.
set(installed_components "")
foreach(component io linalg mpi c primitives fortran)
  if(TARGET geokos_${component})
    geokos_install_relocatable(geokos_${component} "${CMAKE_INSTALL_FULL_LIBDIR}" EXPORT geokos_${component})
    install(EXPORT geokos_${component} NAMESPACE geokos:: DESTINATION "${package_dir}")
    list(APPEND installed_components ${component})
  endif()
endforeach()
if(TARGET geokos_cli)
  geokos_install_relocatable(geokos_cli "${CMAKE_INSTALL_FULL_BINDIR}")
endif()

configure_package_config_file(cmake/geokosConfig.cmake.in geokosConfig.cmake INSTALL_DESTINATION "${package_dir}"
                              NO_SET_AND_CHECK_MACRO NO_CHECK_REQUIRED_COMPONENTS_MACRO)
write_basic_package_version_file(geokosConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES "${PROJECT_BINARY_DIR}/geokosConfig.cmake" "${PROJECT_BINARY_DIR}/geokosConfigVersion.cmake"
        DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  set(CPACK_SOURCE_GENERATOR TGZ)
  set(CPACK_SOURCE_IGNORE_FILES "/\\.git(/|$)" "/\\.deps(/|$)" "${PROJECT_SOURCE_DIR}/build/" "${PROJECT_BINARY_DIR}/")
  set(CPACK_VERBATIM_VARIABLES ON)
  include(CPack)
endif()
