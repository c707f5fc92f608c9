add_compile_options(${sanitizer_options})

# Each folder is a library. It names the folders whose headers it includes, which have to come before
# it, and the outside libraries that it uses. tools/check-includes holds the sources to this list.
function(add_layer folder)
  cmake_parse_arguments(layer "" "" "ON;USES" ${ARGN})
  string(REPLACE / _ target racksim_${folder})
  # The folders within model/ are layers of their own.
  if(folder MATCHES ^model)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  else()
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  endif()
  list(TRANSFORM layer_ON REPLACE / _)
  list(TRANSFORM layer_ON PREPEND racksim_)
  foreach(used IN LISTS layer_ON)
    if(NOT TARGET ${used})
      message(FATAL_ERROR "${folder} cannot be built on ${used}, which does not come before it")
    endif()
  endforeach()
  if(NOT sources)
    add_library(${target} INTERFACE)
    target_link_libraries(${target} INTERFACE ${layer_ON})
    return()
  endif()
  add_library(${target} STATIC ${sources})
  set_property(GLOBAL APPEND PROPERTY racksim_layers ${target})
  unite_by_folder(${target})
  # The same objects serve the shared library, and calls between them can still be inlined.
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  target_link_libraries(${target} PUBLIC ${layer_ON} PRIVATE ${layer_USES})
endfunction()

set(json nlohmann_json::nlohmann_json)
add_layer(base USES Boost::headers PkgConfig::utf8proc "${CCTZ_LIBRARY}")
add_layer(io ON base USES Boost::filesystem ZLIB::ZLIB)
add_layer(scenario ON base io USES yaml-cpp::yaml-cpp ${json})
add_layer(topology ON base scenario USES Boost::headers)
add_layer(plan ON base scenario topology)
add_layer(model/books ON base scenario)
add_layer(model/network ON base topology plan)
add_layer(model/fleet ON base topology plan model/books model/network)
add_layer(model/faults ON base plan model/fleet)
add_layer(model/facility ON base plan model/books model/fleet model/faults)
add_layer(model/jobs ON base scenario model/network model/fleet model/facility)
add_layer(model/jobs/training/recovery ON base scenario)
add_layer(model/jobs/training ON base topology plan model/books model/network model/fleet model/jobs
          model/jobs/training/recovery)
add_layer(model/jobs/workers ON base model/books model/fleet model/jobs)
add_layer(model/jobs/learners ON base plan model/network model/jobs/training)
add_layer(model/jobs/rl ON base model/jobs model/jobs/workers)
add_layer(model/jobs/serving ON model/jobs/workers)
add_layer(model ON base plan model/books model/network model/faults model/jobs
          model/jobs/learners model/jobs/rl model/jobs/serving)
add_layer(engine ON base model/network USES PkgConfig::SimGrid)
add_layer(results ON base io scenario topology plan model/books model/faults)
add_layer(run ON base io scenario plan model/books model/faults model/jobs/training model engine results)
add_layer(study ON base io scenario plan results run USES Boost::headers ${json})
add_layer(traces ON base io scenario topology plan model/books run USES Boost::headers ${json}
          PkgConfig::utf8proc "${CCTZ_LIBRARY}" "${CSV_LIBRARY}")
add_layer(report ON base scenario topology plan model/books results run study traces USES ${json}
          "${XLSX_LIBRARY}")
add_layer(serve ON base io scenario topology run study traces report USES ${json} PkgConfig::httplib
          PkgConfig::crypto)

target_include_directories(racksim_base PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_include_directories(racksim_base SYSTEM PRIVATE "${RANDOM123_INCLUDE_DIR}" "${CCTZ_INCLUDE_DIR}")
target_include_directories(racksim_traces SYSTEM PRIVATE "${CCTZ_INCLUDE_DIR}" "${CSV_INCLUDE_DIR}")
target_include_directories(racksim_report SYSTEM PRIVATE "${XLSX_INCLUDE_DIR}")
target_link_libraries(racksim_base PUBLIC fmt::fmt)
set_source_files_properties(base/version.cpp PROPERTIES
                            COMPILE_DEFINITIONS RACKSIM_VERSION="${PROJECT_VERSION}")

# Data is compiled in, so the program runs from anywhere.
function(embed target function)
  add_custom_command(
    OUTPUT ${function}.cpp
    COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${ARGN}" -DFUNCTION=${function}
            -DOUTPUT=${function}.cpp -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${ARGN} "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    VERBATIM)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp")
endfunction()

file(GLOB_RECURSE data CONFIGURE_DEPENDS
     "${PROJECT_SOURCE_DIR}/configs/*.yaml" "${PROJECT_SOURCE_DIR}/scenarios/*.yaml")
embed(racksim_scenario embedded_files ${data})
embed(racksim_report embedded_assets "${PROJECT_BINARY_DIR}/chart.min.js" "${PROJECT_SOURCE_DIR}/docs/sources.md"
      "${CMAKE_CURRENT_SOURCE_DIR}/report/html/page.css" "${CMAKE_CURRENT_SOURCE_DIR}/report/html/charts.js"
      "${CMAKE_CURRENT_SOURCE_DIR}/report/html/chart-js-licence.txt")

file(GLOB page CONFIGURE_DEPENDS serve/page/*.html serve/page/*.css serve/page/*.js)
embed(racksim_serve embedded_page ${page})

# The library holds the layers and shows only include/, so its users need none of their headers.
add_library(racksim_api SHARED api/racksim.cpp)
add_library(racksim::racksim ALIAS racksim_api)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/api/exports.map")
set_target_properties(racksim_api PROPERTIES OUTPUT_NAME racksim EXPORT_NAME racksim UNITY_BUILD OFF
                      VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS "${exports}")
target_compile_features(racksim_api INTERFACE cxx_std_14)
target_include_directories(racksim_api INTERFACE "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_link_libraries(racksim_api PRIVATE racksim_report)
target_link_options(racksim_api PRIVATE "LINKER:--version-script=${exports}" LINKER:--no-undefined)

file(GLOB commands CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER commands EXCLUDE REGEX "/main[.]cpp$")
add_library(racksim_cli STATIC ${commands})
unite_by_folder(racksim_cli)
# Some builds of spdlog hold a copy of fmt, which must not meet ours in one unit.
set_source_files_properties(cli/log.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(racksim_cli PUBLIC racksim_serve PRIVATE CLI11::CLI11 spdlog::spdlog)

add_executable(racksim cli/main.cpp)
set_target_properties(racksim PROPERTIES UNITY_BUILD OFF)
target_link_libraries(racksim PRIVATE racksim_cli)

file(GLOB writers CONFIGURE_DEPENDS manual/*.cpp)
add_executable(racksim_manual ${writers})
unite_by_folder(racksim_manual)
target_link_libraries(racksim_manual PRIVATE racksim_cli)
