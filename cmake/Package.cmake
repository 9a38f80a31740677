# `cmake --install`, and a .deb by `cpack`.
include(GNUInstallDirs)

# The pkg-config file finds the prefix from its own place, so the prefix may be chosen at install.
file(RELATIVE_PATH prefix_from_pkgconfig "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_PREFIX}")
configure_file(cmake/bugborn.pc.in bugborn.pc @ONLY)

install(TARGETS bugborn COMPONENT program)
install(TARGETS shared)
install(FILES include/bugborn.h TYPE INCLUDE)
install(FILES "${PROJECT_BINARY_DIR}/bugborn.pc" DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

# The grammars are compiled in, and their licences ask to go with them.
file(GLOB licences "${modules}/tree-sitter*/LICENSE")
foreach(licence IN LISTS licences)
  cmake_path(GET licence PARENT_PATH package)
  cmake_path(GET package FILENAME package)
  install(FILES "${licence}" DESTINATION ${CMAKE_INSTALL_DOCDIR}/licences RENAME ${package}
          COMPONENT program)
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The bugborn authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "${PROJECT_DESCRIPTION}")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "A program and a C library that name the commit behind a bug, say how sure
they are and why, and list the affected releases.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION vcs)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "git (>= 1:2.31)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4") # These are loaded only when needed.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libxgboost0, libopenblas0")
include(CPack)
