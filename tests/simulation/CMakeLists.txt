# The objects are linked whole, since system_calls.cpp has only functions that other libraries call.
file(GLOB sources CONFIGURE_DEPENDS audit/*.cpp run/*.cpp world/*.cpp)
add_library(simulator OBJECT ${sources} ../support/onvif_events.cpp)
set_target_properties(simulator PROPERTIES UNITY_BUILD_MODE GROUP)
foreach(folder audit run world)
    file(GLOB batch ${folder}/*.cpp)
    list(FILTER batch EXCLUDE REGEX system_calls)
    set_source_files_properties(${batch} PROPERTIES UNITY_GROUP ${folder})
endforeach()
target_link_libraries(simulator PUBLIC watchpost_camera)

add_executable(watchpost-simulate main.cpp)
target_link_libraries(watchpost-simulate PRIVATE simulator)

# These few seeds also put the simulator under the sanitizers. `.ci/run` runs many more on the release build.
add_test(NAME Simulator.GivesTheSameTraceForTheSameSeed
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/same-trace $<TARGET_FILE:watchpost-simulate>)
set_tests_properties(Simulator.GivesTheSameTraceForTheSameSeed PROPERTIES TIMEOUT 1200 COST 1000)

# Each history here once broke a promise.
file(GLOB histories CONFIGURE_DEPENDS histories/*.txt)
foreach(history ${histories})
    cmake_path(GET history STEM name)
    add_test(NAME History.${name} COMMAND watchpost-simulate --keep-going ${history})
endforeach()

# A simulated day takes long under a sanitizer, so these tests get more time than the others.
file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
watchpost_add_tests(simulation_tests
    SOURCES ${tests} ../support/main.cpp ../support/waiting.cpp ../support/sanitizers.cpp
    LIBRARIES simulator watchpost_ui
    PROPERTIES TIMEOUT 1200 COST 1000)
