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

include(cmake/dependencies.cmake)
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
