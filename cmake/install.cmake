# What `cmake --install` copies. The target `product` builds all of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

set(completion "${PROJECT_SOURCE_DIR}/src/manual/completion.bash")
add_custom_command(
  OUTPUT racksim.1.gz racksim.bash racksim.schema.json
  COMMAND racksim_manual "${completion}"
  COMMAND gzip -9nf racksim.1
  COMMAND racksim schema -o racksim.schema.json
  DEPENDS racksim racksim_manual "${completion}"
  VERBATIM)
add_custom_target(product ALL DEPENDS racksim.1.gz racksim.bash racksim.schema.json)
add_dependencies(product racksim_api)

# Each component becomes a Debian package.
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)

install(TARGETS racksim)
install(FILES "${PROJECT_BINARY_DIR}/racksim.1.gz" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
install(FILES "${PROJECT_BINARY_DIR}/racksim.bash" RENAME racksim
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${PROJECT_BINARY_DIR}/racksim.schema.json"
        DESTINATION "${CMAKE_INSTALL_DATADIR}/racksim")
install(DIRECTORY configs scenarios DESTINATION "${CMAKE_INSTALL_DATADIR}/racksim"
        FILES_MATCHING PATTERN *.yaml)

# As in the checkout, so that the links between pages hold.
install(FILES README.md CHANGELOG.md LICENSE packaging/copyright TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(FILES examples/CMakeLists.txt examples/spares.cpp examples/spare-ratio.ipynb
        DESTINATION "${CMAKE_INSTALL_DOCDIR}/examples")

# The Python package, with the program inside it. This is all that a wheel holds.
install(DIRECTORY python/racksim DESTINATION . COMPONENT python EXCLUDE_FROM_ALL
        PATTERN __pycache__ EXCLUDE)
install(TARGETS racksim DESTINATION racksim/bin COMPONENT python EXCLUDE_FROM_ALL)

set(config_folder "${CMAKE_INSTALL_LIBDIR}/cmake/racksim")
install(TARGETS racksim_api EXPORT racksim
        LIBRARY COMPONENT library NAMELINK_COMPONENT headers
        INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/racksim TYPE INCLUDE COMPONENT headers)
install(EXPORT racksim NAMESPACE racksim:: FILE racksimConfig.cmake DESTINATION "${config_folder}"
        COMPONENT headers)
# Each release keeps the interface of those before it, so it serves a request for any of them.
write_basic_package_version_file(racksimConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/racksimConfigVersion.cmake" DESTINATION "${config_folder}"
        COMPONENT headers)
