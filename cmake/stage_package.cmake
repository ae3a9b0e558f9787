# CPack runs this on a package's files, before it packs them.
cmake_policy(VERSION 3.25)
set(root "${CPACK_TEMPORARY_DIRECTORY}")

if(CPACK_GENERATOR STREQUAL "DEB")
  execute_process(COMMAND gzip -9n "${root}/usr/share/man/man1/unrest.1" COMMAND_ERROR_IS_FATAL ANY)
  file(RENAME "${root}/usr/share/zsh/site-functions" "${root}/usr/share/zsh/vendor-completions")
  return()
endif()

# The tarball has every library but the C library's own, which must match the system's loader. With a loader
# of its own, /proc/self/exe would not be Unrest, and the monitor starts its bots through that.
set(program "${root}/bin/unrest")
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" RESOLVED_DEPENDENCIES_VAR libraries
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|resolv)\\.so")
file(MAKE_DIRECTORY "${root}/lib/unrest" "${root}/share/doc/unrest/libraries")
foreach(library IN LISTS libraries)
  cmake_path(GET library FILENAME name)
  file(REAL_PATH "${library}" real)
  file(COPY_FILE "${real}" "${root}/lib/unrest/${name}")
  execute_process(COMMAND patchelf --set-rpath "$ORIGIN" "${root}/lib/unrest/${name}" COMMAND_ERROR_IS_FATAL ANY)

  # Its licence goes with it, where the system knows one.
  cmake_path(GET real FILENAME real_name)
  execute_process(COMMAND dpkg-query --search "*/${real_name}" OUTPUT_VARIABLE owner ERROR_QUIET)
  string(REGEX MATCH "^[^:]+" owner "${owner}")
  if(owner AND EXISTS "/usr/share/doc/${owner}/copyright")
    file(COPY_FILE "/usr/share/doc/${owner}/copyright" "${root}/share/doc/unrest/libraries/${owner}.copyright")
  else()
    message(WARNING "The tarball lacks the licence of ${name}")
  endif()
endforeach()
execute_process(COMMAND patchelf --set-rpath "$ORIGIN/../lib/unrest" "${program}" COMMAND_ERROR_IS_FATAL ANY)
