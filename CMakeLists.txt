cmake_minimum_required(VERSION 3.20)
project(bugborn VERSION 0.2.0 LANGUAGES C
        DESCRIPTION "Find the commit that introduced a bug, given the commit that fixed it")

option(BUGBORN_TESTS "Build the tests" ON)
option(BUGBORN_WERROR "Treat compiler warnings as errors" OFF)
set(BUGBORN_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBS REQUIRED IMPORTED_TARGET glib-2.0>=2.68 jansson sqlite3 libdeflate libxxhash
                  yaml-0.1)
find_library(CSV_LIBRARY csv REQUIRED)
include(cmake/Grammars.cmake)
include(cmake/Embed.cmake)

# The rest is our own code. Floating point is not fused, so that a model ranks alike everywhere.
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wformat=2 -Wno-missing-field-initializers -ffp-contract=off
                    $<$<BOOL:${BUGBORN_WERROR}>:-Werror>)
if(BUGBORN_SANITIZE)
  add_compile_options(-fsanitize=${BUGBORN_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${BUGBORN_SANITIZE})
endif()

# The program and the tests link `core`, and see all of it. The shared library exports bugborn.h.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c)
add_library(objects OBJECT ${library_sources})
target_include_directories(objects PUBLIC include src)
target_link_libraries(objects PUBLIC PkgConfig::LIBS Threads::Threads grammars ${CSV_LIBRARY}
                                     ${CMAKE_DL_LIBS} m)
embed_models(objects)

add_library(core STATIC)
target_link_libraries(core PUBLIC objects)

add_library(shared SHARED)
target_link_libraries(shared PRIVATE objects)
target_link_options(shared PRIVATE LINKER:--exclude-libs,ALL LINKER:-z,nodelete)
set_target_properties(shared PROPERTIES OUTPUT_NAME bugborn VERSION ${PROJECT_VERSION}
                      SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(bugborn ${cli_sources})
target_link_libraries(bugborn PRIVATE core)

# Among the holes that versions of files leave, glibc's malloc() takes a seventh of the time.
find_library(MIMALLOC_LIBRARY mimalloc)
find_path(MIMALLOC_INCLUDE_DIR mimalloc.h PATH_SUFFIXES mimalloc)
if(MIMALLOC_LIBRARY AND MIMALLOC_INCLUDE_DIR AND NOT BUGBORN_SANITIZE)
  target_link_libraries(bugborn PRIVATE ${MIMALLOC_LIBRARY})
  target_include_directories(bugborn SYSTEM PRIVATE ${MIMALLOC_INCLUDE_DIR})
  target_compile_definitions(bugborn PRIVATE HAVE_MIMALLOC)
endif()

include(cmake/Manual.cmake)
include(cmake/Package.cmake)

if(BUGBORN_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
