# The program writes its own manual page and completions. Git finds `git bugborn` as git-bugborn,
# and answers `git bugborn --help` with the manual page of that name.
include(GNUInstallDirs)

set(share "${PROJECT_BINARY_DIR}/share")
file(MAKE_DIRECTORY "${share}")
file(CREATE_LINK bugborn "${PROJECT_BINARY_DIR}/git-bugborn" SYMBOLIC)
file(WRITE "${share}/git-bugborn.1" ".so man1/bugborn.1\n")
file(CREATE_LINK bugborn "${share}/git-bugborn" SYMBOLIC)
file(CREATE_LINK _bugborn "${share}/_git-bugborn" SYMBOLIC)
add_custom_command(TARGET bugborn POST_BUILD
  COMMAND bugborn manual --format man > "${share}/bugborn.1"
  COMMAND bugborn manual --format bash > "${share}/bugborn"
  COMMAND bugborn manual --format zsh > "${share}/_bugborn")

install(FILES "${PROJECT_BINARY_DIR}/git-bugborn" DESTINATION ${CMAKE_INSTALL_BINDIR})
install(FILES "${share}/bugborn.1" "${share}/git-bugborn.1"
        DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES "${share}/bugborn" "${share}/git-bugborn"
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES "${share}/_bugborn" "${share}/_git-bugborn"
        DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
