# cmake --install, and the packages that CPack makes of the same files.
include(GNUInstallDirs)

# Installs what `unrest ARGN` prints as FOLDER/NAME, so that it cannot differ from --help.
function(unrest_install_output folder name)
  set(file "${PROJECT_BINARY_DIR}/help/${name}")
  file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/help")
  add_custom_command(TARGET unrest POST_BUILD COMMAND unrest ${ARGN} > "${file}")
  install(FILES "${file}" DESTINATION "${folder}")
endfunction()

install(TARGETS unrest)
unrest_install_output("${CMAKE_INSTALL_MANDIR}/man1" unrest.1 manual)
unrest_install_output("${CMAKE_INSTALL_DATADIR}/bash-completion/completions" unrest completion bash)
unrest_install_output("${CMAKE_INSTALL_DATADIR}/zsh/site-functions" _unrest completion zsh)
unrest_install_output("${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d" unrest.fish completion fish)
install(FILES README.md CONTRIBUTING.md TYPE DOC)
install(DIRECTORY docs deploy TYPE DOC PATTERN .env EXCLUDE PATTERN secrets.env EXCLUDE)
install(FILES deploy/systemd/unrest.service DESTINATION lib/systemd/system)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Unrest developers <unrest@maintainers.invalid>" CACHE STRING
                          "The maintainer that the Debian package names")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Black-box tester and monitor for REST APIs")
set(CPACK_PACKAGE_FILE_NAME "unrest-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_PRE_BUILD_SCRIPTS "${PROJECT_SOURCE_DIR}/cmake/stage_package.cmake")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Given an OpenAPI document and a URL, Unrest learns which requests the API\naccepts, and reports each distinct fault once, with a way to reproduce it.")
set(CPACK_DEBIAN_PACKAGE_DEPENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
