# Without RACKSIM_FUZZ the fuzzers are only compiled, which keeps them in step with the readers.
add_compile_options(${sanitizer_options})

function(add_fuzzer name layer)
  if(RACKSIM_FUZZ)
    add_executable(${name}_fuzzer ${name}_fuzzer.cpp ${ARGN})
    target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name}_fuzzer OBJECT ${name}_fuzzer.cpp)
  endif()
  unite_by_folder(${name}_fuzzer)
  target_link_libraries(${name}_fuzzer PRIVATE racksim_${layer})
endfunction()

add_fuzzer(quantity base)
add_fuzzer(scenario plan)

# The log reader needs none of the layers between `io` and its own.
set(traces "${PROJECT_SOURCE_DIR}/src/traces")
file(GLOB reader CONFIGURE_DEPENDS "${traces}/outage_log.cpp" "${traces}/reading/*.cpp")
add_fuzzer(outage_log io ${reader})
target_include_directories(outage_log_fuzzer SYSTEM PRIVATE "${CCTZ_INCLUDE_DIR}" "${CSV_INCLUDE_DIR}")
target_link_libraries(outage_log_fuzzer PRIVATE Boost::headers nlohmann_json::nlohmann_json
                      PkgConfig::utf8proc "${CCTZ_LIBRARY}" "${CSV_LIBRARY}")
