find_package(GTest REQUIRED)
include(GoogleTest)

function(watchpost_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;HEADERS")
    add_executable(${name} ${arg_SOURCES})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest)
    target_precompile_headers(${name} PRIVATE <gmock/gmock.h> <watchpost/core.h> <QCoreApplication> ${arg_HEADERS})
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

add_subdirectory(core)
