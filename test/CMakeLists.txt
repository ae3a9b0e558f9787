find_package(Catch2 REQUIRED)
include(Catch)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
add_executable(unrest_tests ${sources})
target_link_libraries(unrest_tests PRIVATE unrest_cli Catch2::Catch2WithMain SQLite::SQLite3 OpenSSL::SSL
                                           PkgConfig::pq ZLIB::ZLIB)
target_compile_definitions(unrest_tests PRIVATE UNREST_BINARY="$<TARGET_FILE:unrest>"
                                                UNREST_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(unrest_tests unrest)
unrest_share_headers(unrest_tests)
catch_discover_tests(unrest_tests TEST_SPEC "~[postgres]" PROPERTIES TIMEOUT 300)

# The tests that are tagged [postgres] share one server, and have a schema each.
set(postgres "${PROJECT_BINARY_DIR}/postgres")
add_test(NAME "Start PostgreSQL" COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/store/postgres.sh" start "${postgres}")
add_test(NAME "Stop PostgreSQL" COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/store/postgres.sh" stop "${postgres}")
set_tests_properties("Start PostgreSQL" PROPERTIES FIXTURES_SETUP postgres)
set_tests_properties("Stop PostgreSQL" PROPERTIES FIXTURES_CLEANUP postgres)
catch_discover_tests(unrest_tests TEST_SPEC "[postgres]" TEST_LIST postgres_tests PROPERTIES TIMEOUT 300
                     FIXTURES_REQUIRED postgres ENVIRONMENT "UNREST_TEST_POSTGRES=${postgres}")

add_test(NAME "The dashboard works in Chromium, and withstands fuzzing" COMMAND "${UNREST_NPM}" --silent test
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/dashboard/web")
# It keeps a browser and a monitor busy, and is the longest test, so it starts first.
set_tests_properties("The dashboard works in Chromium, and withstands fuzzing" PROPERTIES TIMEOUT 600 COST 1000
                     ENVIRONMENT "UNREST_BINARY=$<TARGET_FILE:unrest>")

add_test(NAME "The manual's commands run, and its links resolve"
         COMMAND python3 -B -m unittest discover -s "${CMAKE_CURRENT_SOURCE_DIR}/docs")
set_tests_properties("The manual's commands run, and its links resolve" PROPERTIES TIMEOUT 900 COST 900
                     ENVIRONMENT "UNREST_BINARY=$<TARGET_FILE:unrest>")
