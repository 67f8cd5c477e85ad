if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 14)
    set(Watchpost_FOUND FALSE)
    set(Watchpost_NOT_FOUND_MESSAGE
        "GCC before 14 silently miscompiles coroutines. Configure with -DCMAKE_CXX_COMPILER=clang++-19.")
    return()
endif()

include(CMakeFindDependencyMacro)
find_dependency(Qt6 6.4 COMPONENTS Core)
include(${CMAKE_CURRENT_LIST_DIR}/WatchpostTargets.cmake)
