find_package(GTest REQUIRED)
include(GoogleTest)

function(watchpost_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;HEADERS;PROPERTIES")
    add_executable(${name} ${arg_SOURCES})
    watchpost_batch_by_folder(${name})
    target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest)
    target_compile_definitions(${name} PRIVATE
        WATCHPOST_SOURCE_DIR="${PROJECT_SOURCE_DIR}" WATCHPOST_BINARY_DIR="${PROJECT_BINARY_DIR}")
    # Optimising the tests themselves would double the time that a build takes.
    target_compile_options(${name} PRIVATE -O0)
    target_precompile_headers(${name} PRIVATE <gmock/gmock.h> <QCoreApplication> ${arg_HEADERS})
    gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
        PROPERTIES ${arg_PROPERTIES})
endfunction()

add_subdirectory(core)
add_subdirectory(bench)
if(WATCHPOST_CORE_ONLY)
    return()
endif()

find_package(Qt6 REQUIRED COMPONENTS Test)
pkg_check_modules(RtspServer REQUIRED IMPORTED_TARGET gstreamer-rtsp-server-1.0 gstreamer-rtsp-1.0)
add_executable(test-rtsp-server support/rtsp_server_main.cpp)
target_link_libraries(test-rtsp-server PRIVATE PkgConfig::RtspServer)

file(GLOB_RECURSE product_tests CONFIGURE_DEPENDS app/*.cpp camera/*.cpp ui/*.cpp)
watchpost_add_tests(product_tests
    SOURCES ${product_tests}
        support/cameras.cpp support/main.cpp support/odd_camera.cpp support/onvif_device.cpp support/onvif_events.cpp
        support/sanitizers.cpp support/station_fixture.cpp support/tcp_server.cpp support/waiting.cpp
    LIBRARIES watchpost_ui watchpost_camera Qt6::Test
    HEADERS <QApplication> <QComboBox> <QJsonObject> <QLabel> <QProcess> <QTemporaryDir> <coroutine> <thread>)
add_library(test-hangs MODULE support/hangs.cpp)
target_compile_options(test-hangs PRIVATE -fno-sanitize=all)
add_dependencies(product_tests watchpost test-rtsp-server test-hangs)

add_subdirectory(page)
add_subdirectory(simulation)

# Runs tests a second time beside a real bus and keyring. GoogleTest itself passes when a filter matches nothing.
function(watchpost_test_with_keyring name filter)
    add_test(NAME ${name}
        COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with-keyring $<TARGET_FILE:product_tests> --gtest_filter=${filter})
    set_tests_properties(${name} PROPERTIES FAIL_REGULAR_EXPRESSION "Running 0 tests;\\[  SKIPPED \\]")
endfunction()
watchpost_test_with_keyring(Review.NotificationsReachARealBus Review.Notifications*)
watchpost_test_with_keyring(Adding.APastedPasswordGoesToARealKeyring Adding.APastedPassword*)
