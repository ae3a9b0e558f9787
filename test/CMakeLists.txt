find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(unrest_tests ${sources})
target_link_libraries(unrest_tests PRIVATE unrest_cli Catch2::Catch2WithMain SQLite::SQLite3 OpenSSL::SSL
                                           ZLIB::ZLIB)
target_compile_definitions(unrest_tests PRIVATE UNREST_BINARY="$<TARGET_FILE:unrest>"
                                                UNREST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(unrest_tests unrest)
unrest_share_headers(unrest_tests)
catch_discover_tests(unrest_tests PROPERTIES TIMEOUT 300)
