cmake_minimum_required(VERSION 3.25)
project(unrest VERSION 0.1.0 LANGUAGES CXX)

option(UNREST_TESTS "Build the tests" OFF)
option(UNREST_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 24 CACHE STRING "Sources compiled together in a unity build")

include(cmake/toolchain.cmake)
include(cmake/libraries.cmake)
include(cmake/folder.cmake)

# One target a folder. USES is the whole dependency rule: .ci/run holds the includes to it.
unrest_folder(core PUBLIC nlohmann_json::nlohmann_json fmt::fmt)
unrest_folder(specs USES core PRIVATE yaml-cpp::yaml-cpp PkgConfig::pcre2 pugixml::pugixml)
unrest_folder(oracle USES specs)
unrest_folder(generator USES oracle PRIVATE PkgConfig::z3 Threads::Threads)
unrest_folder(config USES specs)
unrest_folder(net USES core PRIVATE Boost::headers OpenSSL::SSL ZLIB::ZLIB Threads::Threads)
unrest_folder(store USES core PRIVATE SQLite::SQLite3 PkgConfig::pq ZLIB::ZLIB)
unrest_folder(bots USES generator config net store)
unrest_folder(examples USES net)
unrest_folder(cli USES bots examples PRIVATE CLI11::CLI11)

unrest_embed(unrest_examples demo_document examples/demo/openapi.json)
unrest_embed(unrest_bots postman_script bots/reporter/assertions/postman.js)
unrest_embed(unrest_bots pytest_module bots/reporter/assertions/pytest_module.py)
unrest_embed(unrest_bots pytest_calls bots/reporter/assertions/pytest_calls.py)
unrest_embed(unrest_bots page_style bots/reporter/formats/page.css)
unrest_embed(unrest_config config_schema config/unrest.schema.json)
target_compile_definitions(unrest_core PRIVATE UNREST_VERSION="${PROJECT_VERSION}")

add_executable(unrest cli/main.cpp)
target_link_libraries(unrest PRIVATE unrest_cli)

add_executable(unrest_forest_bench EXCLUDE_FROM_ALL bench/forest_driver/main.cpp)
target_link_libraries(unrest_forest_bench PRIVATE unrest_generator)
add_executable(unrest_grouping_bench EXCLUDE_FROM_ALL bench/grouping_driver/main.cpp)
target_link_libraries(unrest_grouping_bench PRIVATE unrest_oracle)

if(UNREST_TESTS)
  enable_testing()
  add_subdirectory(test)
endif()
