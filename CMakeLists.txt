cmake_minimum_required(VERSION 3.25)

if(NOT DEFINED CMAKE_CXX_COMPILER AND NOT DEFINED ENV{CXX})
    find_program(WATCHPOST_CLANG NAMES clang++-19 clang++)
    if(WATCHPOST_CLANG)
        set(CMAKE_CXX_COMPILER ${WATCHPOST_CLANG})
    endif()
endif()

project(Watchpost VERSION 0.3.0 DESCRIPTION "A camera monitor that never hangs, and shows why" LANGUAGES CXX)

if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14)
    message(FATAL_ERROR "GCC before 14 silently miscompiles coroutines (double frees, bodies that never run). "
        "Install clang-19, or run ./dev build.")
endif()

option(WATCHPOST_CORE_ONLY "Build only the coroutine runtime, which needs only Qt Core" OFF)
option(WATCHPOST_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Designated initialisers leave members at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
    -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_link_options(LINKER:--as-needed)

find_program(WATCHPOST_CCACHE ccache)
if(WATCHPOST_CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
    # Without these, ccache passes over every file that uses a precompiled header.
    set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime
        CCACHE_DEPEND=1 ${WATCHPOST_CCACHE})
    add_compile_options("$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
endif()

# Each folder is compiled as one batch, so that Qt is parsed once for it. To find a missing include, build the lint
# preset, which compiles file by file.
function(watchpost_batch_by_folder target)
    set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    foreach(source ${sources})
        cmake_path(ABSOLUTE_PATH source NORMALIZE)
        cmake_path(GET source PARENT_PATH folder)
        # The tests' folders are small, so all below tests/camera, for example, are one batch.
        string(REGEX REPLACE "^(.*/tests/[a-z]+)/[a-z]+$" "\\1" folder ${folder})
        cmake_path(GET folder FILENAME group)
        set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

include(GNUInstallDirs)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core)

add_subdirectory(core)
if(NOT WATCHPOST_CORE_ONLY)
    find_package(Qt6 6.4 REQUIRED COMPONENTS DBus Gui Multimedia Network Widgets Svg)
    find_package(PkgConfig REQUIRED)
    add_subdirectory(camera)
    add_subdirectory(ui)
    add_subdirectory(app)
    add_subdirectory(resources)
endif()

if(WATCHPOST_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
