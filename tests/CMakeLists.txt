# Each unit/*_test.c is a cmocka program, linked with the other files of unit/.
# Each e2e/*_test.sh and e2e/*_test.py drives the built program, which it finds on its PATH.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
file(GLOB unit_helpers CONFIGURE_DEPENDS unit/*.c)
list(FILTER unit_helpers EXCLUDE REGEX "_test\\.c$")
add_library(unit_helpers STATIC ${unit_helpers})
target_link_libraries(unit_helpers PUBLIC core PkgConfig::CMOCKA)

foreach(source IN LISTS unit_tests)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE unit_helpers)
  add_test(NAME unit/${name} COMMAND ${name})
  set_tests_properties(unit/${name} PROPERTIES TIMEOUT 300 ENVIRONMENT G_SLICE=always-malloc)
endforeach()

file(GLOB scripts CONFIGURE_DEPENDS e2e/*_test.sh e2e/*_test.py)
foreach(script IN LISTS scripts)
  get_filename_component(name "${script}" NAME_WE)
  add_test(NAME e2e/${name} COMMAND "${script}")
  set_tests_properties(e2e/${name} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77 ENVIRONMENT
    "PATH=${PROJECT_BINARY_DIR}:$ENV{PATH};G_SLICE=always-malloc;PYTHONDONTWRITEBYTECODE=1")
endforeach()

# Each fuzz/NAME_fuzz.c is a libFuzzer target. In other builds it replays fuzz/seeds/NAME.
file(GLOB fuzz_targets CONFIGURE_DEPENDS fuzz/*_fuzz.c)
add_library(replay OBJECT fuzz/replay.c)
target_link_libraries(replay PUBLIC core)
foreach(source IN LISTS fuzz_targets)
  get_filename_component(name "${source}" NAME_WE)
  string(REPLACE _fuzz "" seeds "${name}")
  add_executable(${name} "${source}")
  if(BUGBORN_SANITIZE MATCHES fuzzer)
    target_link_libraries(${name} PRIVATE core -fsanitize=fuzzer)
  else()
    target_link_libraries(${name} PRIVATE replay)
    add_test(NAME fuzz/${name} COMMAND ${name} "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/seeds/${seeds}")
  endif()
endforeach()

# Under ThreadSanitizer, every program's calls of GLib's locks go through threads/glib_order.c.
add_library(glib_order OBJECT threads/glib_order.c)
target_link_libraries(glib_order PRIVATE PkgConfig::LIBS)
if(BUGBORN_SANITIZE MATCHES thread)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS threads/glib_order.c)
  file(STRINGS threads/glib_order.c wrapped REGEX "^WRAP")
  string(REGEX MATCHALL "g_[a-z_]+" wrapped "${wrapped}")
  list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
  target_sources(core PRIVATE $<TARGET_OBJECTS:glib_order>)
  target_link_options(core INTERFACE ${wrapped})
else()
  set_target_properties(glib_order PROPERTIES EXCLUDE_FROM_ALL ON) # It is only linted.
endif()
