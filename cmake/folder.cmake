# Makes the library unrest_NAME from every source under the folder NAME.
function(unrest_folder name)
  cmake_parse_arguments(arg "" "" "USES;PUBLIC;PRIVATE" ${ARGN})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${name}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM arg_USES PREPEND unrest_)
  add_library(unrest_${name} STATIC ${sources})
  target_include_directories(unrest_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(unrest_${name} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  unrest_share_headers(unrest_${name})
endfunction()

# Most of a file's compile time is the JSON header. A unity build pays for it once a batch;
# otherwise it is precompiled once for all targets.
function(unrest_share_headers target)
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${target} PRIVATE <nlohmann/json.hpp> <fmt/format.h> <chrono> <set>)
  endif()
endfunction()

# Defines `std::string_view unrest::embedded::NAME()`, which returns the text of FILE.
function(unrest_embed target name file)
  file(READ "${PROJECT_SOURCE_DIR}/${file}" text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  set(source "${PROJECT_BINARY_DIR}/embedded/${name}.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include <string_view>
namespace unrest::embedded {
std::string_view @name@() { return R"embedded(@text@)embedded"; }
}  // namespace unrest::embedded
]])
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                              COMPILE_OPTIONS -Wno-overlength-strings SKIP_PRECOMPILE_HEADERS ON)
endfunction()
