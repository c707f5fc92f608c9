cmake_minimum_required(VERSION 3.22)
project(racksim VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "A reliability simulator for giant GPU training clusters")

option(RACKSIM_TESTS "Build the tests and the benchmark" OFF)
option(RACKSIM_WARNINGS_AS_ERRORS "Fail on compiler warnings" OFF)
option(RACKSIM_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
option(RACKSIM_FUZZ "Build the fuzzers, with Clang and the sanitizers" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE -O2)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
# What is installed still finds a SimGrid outside the system's folders.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()

# Fused multiply-adds would make results depend on the processor. Fields left out of an
# initialiser are meant to keep their defaults.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion
                    -Wno-sign-conversion -Wno-missing-field-initializers
                    $<$<BOOL:${RACKSIM_WARNINGS_AS_ERRORS}>:-Werror>)

# Or each replication's fork would look up the same symbols again.
add_link_options(LINKER:-z,now)

find_package(PkgConfig REQUIRED)
pkg_check_modules(SimGrid REQUIRED IMPORTED_TARGET simgrid>=3.32)
# Boost.Process searches the PATH with Boost.Filesystem.
find_package(Boost REQUIRED COMPONENTS filesystem)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp)
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()
find_package(ZLIB REQUIRED)
pkg_check_modules(utf8proc REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET xlsxwriter)
find_path(CCTZ_INCLUDE_DIR cctz/time_zone.h REQUIRED)
find_library(CCTZ_LIBRARY cctz REQUIRED)
find_path(RANDOM123_INCLUDE_DIR Random123/philox.h REQUIRED)
find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_file(CHART_JS chart.min.js PATH_SUFFIXES share/javascript/chart.js REQUIRED
          DOC "Chart.js 3, as one script for the browser")

include(cmake/units.cmake)
include(cmake/sanitizers.cmake)
add_subdirectory(src)
include(cmake/install.cmake)
include(cmake/package.cmake)

if(RACKSIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(tools/benchmark)
endif()
if(RACKSIM_TESTS OR RACKSIM_FUZZ)
  add_subdirectory(tools/fuzz)
endif()
