# Debian packages of all that is installed. Debian names the package of a shared library for its
# SONAME, so there are three. Their dependencies are read from the binaries.
set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL program library headers)
set(CPACK_PACKAGE_CONTACT "" CACHE STRING "The packages' maintainer: NAME <ADDRESS>")
set(CPACK_PROJECT_CONFIG_FILE "${PROJECT_SOURCE_DIR}/packaging/maintainer.cmake")
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/packaging/documents.cmake")
set(CPACK_STRIP_FILES ON)
# Folders would otherwise take their mode from the builder's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "reliability simulator for giant GPU training clusters")
function(describe_package component name section contents)
  set(CPACK_DEBIAN_${component}_PACKAGE_NAME ${name} PARENT_SCOPE)
  set(CPACK_DEBIAN_${component}_PACKAGE_SECTION ${section} PARENT_SCOPE)
  set(CPACK_DEBIAN_${component}_DESCRIPTION
"racksim injects faults into a fleet of GPUs. It reports goodput, the mean time
between interruptions, and what checkpoints, recovery and spares are worth.

This package holds ${contents}." PARENT_SCOPE)
endfunction()
describe_package(PROGRAM racksim science "the program and the manual")
describe_package(LIBRARY libracksim0 libs "the shared C++ library")
describe_package(HEADERS libracksim-dev libdevel "the library's headers and CMake package")

set(CPACK_DEBIAN_PROGRAM_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS tzdata)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "bash-completion, graphviz, slurm-client")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_CONTROL_EXTRA "${PROJECT_SOURCE_DIR}/packaging/triggers")
set(CPACK_DEBIAN_HEADERS_PACKAGE_DEPENDS "libracksim0 (= ${PROJECT_VERSION})")
foreach(component LIBRARY HEADERS)
  # So `apt install ./racksim_*.deb` installs all three.
  set(CPACK_DEBIAN_${component}_FILE_NAME
      "racksim_${CPACK_DEBIAN_${component}_PACKAGE_NAME}_${PROJECT_VERSION}.deb")
  # The package racksim held these files before that version.
  set(CPACK_DEBIAN_${component}_PACKAGE_REPLACES "racksim (<< 0.2.0)")
  set(CPACK_DEBIAN_${component}_PACKAGE_BREAKS "racksim (<< 0.2.0)")
endforeach()
include(CPack)
