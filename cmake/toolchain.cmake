set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-O0 -g1 -D_GLIBCXX_ASSERTIONS")

# Leaving members out of a designated initialiser is deliberate. Of g++'s other warnings, two fire inside
# libstdc++ 12 once it is optimised or instrumented, and one takes a unity build's sources for headers.
add_compile_options(-Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized;-Wno-subobject-linkage>")

if(UNREST_SANITIZE STREQUAL "ON")
  set(UNREST_SANITIZE address,undefined)
endif()
if(UNREST_SANITIZE)
  add_compile_options(-fsanitize=${UNREST_SANITIZE} -fno-sanitize-recover=all)
  # Position independence would have each test's processes relocate the sanitizers' millions of pointers.
  add_link_options(-fsanitize=${UNREST_SANITIZE} -no-pie)
endif()

find_program(UNREST_CCACHE ccache)
if(UNREST_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${UNREST_CCACHE}")
endif()

find_program(UNREST_MOLD mold)
if(UNREST_MOLD)
  add_link_options(-fuse-ld=mold)
endif()
