
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(racksim_benchmark ${sources})
unite_by_folder(racksim_benchmark)
target_link_libraries(racksim_benchmark PRIVATE racksim_serve PkgConfig::SimGrid PkgConfig::httplib benchmark::benchmark)
target_compile_definitions(racksim_benchmark PRIVATE RACKSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}" RACKSIM_PROGRAM="$<TARGET_FILE:racksim>")
add_dependencies(racksim_benchmark racksim)
