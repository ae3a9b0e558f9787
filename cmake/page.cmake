# Bundles dashboard/web with esbuild into one source of TARGET, which defines
# `std::string_view unrest::embedded::dashboard_file(std::string_view name)`. The three packages that this
# takes are installed in the build folder, so the source tree stays as it is.
function(unrest_embed_page target)
  find_program(UNREST_NODE node REQUIRED)
  find_program(UNREST_NPM npm REQUIRED)
  set(web "${PROJECT_SOURCE_DIR}/dashboard/web")
  set(work "${PROJECT_BINARY_DIR}/web")
  set(manifests "${web}/package.json" "${web}/package-lock.json" "${web}/.npmrc")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${web}/src/*")
  file(MAKE_DIRECTORY "${work}")

  add_custom_command(
    OUTPUT "${work}/installed"
    COMMAND "${CMAKE_COMMAND}" -E copy ${manifests} "${web}/bundle.mjs" "${work}"
    COMMAND "${UNREST_NPM}" ci --omit=dev --prefer-offline --loglevel=error
    COMMAND "${CMAKE_COMMAND}" -E touch "${work}/installed"
    DEPENDS ${manifests} "${web}/bundle.mjs"
    WORKING_DIRECTORY "${work}"
    COMMENT "Installing the dashboard's packages"
    VERBATIM)
  add_custom_command(
    OUTPUT "${work}/page.cpp"
    COMMAND "${UNREST_NODE}" "${work}/bundle.mjs" "${web}/src" "${work}/page.cpp"
    DEPENDS "${work}/installed" ${sources}
    COMMENT "Bundling the dashboard"
    VERBATIM)
  target_sources(${target} PRIVATE "${work}/page.cpp")
  set_source_files_properties("${work}/page.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_OPTIONS -Wno-overlength-strings SKIP_PRECOMPILE_HEADERS ON)
endfunction()
