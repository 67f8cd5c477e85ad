# The examples are compiled from the page that shows them, so the two cannot drift apart.
set(page ${PROJECT_SOURCE_DIR}/docs/runtime.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
execute_process(COMMAND sed -n [[/^```cpp$/,/^```$/{/^```/!p}]] ${page} OUTPUT_VARIABLE examples COMMAND_ERROR_IS_FATAL ANY)
file(CONFIGURE OUTPUT runtime_examples.inc CONTENT "@examples@" @ONLY)

add_library(scenario_interpreter STATIC ../conformance/interpreter.cpp)
target_link_libraries(scenario_interpreter PUBLIC Watchpost::core)
add_executable(watchpost-conformance ../conformance/main.cpp)
target_link_libraries(watchpost-conformance PRIVATE scenario_interpreter)
add_test(NAME Conformance.MatchesAsyncio
    COMMAND watchpost-conformance ${CMAKE_CURRENT_SOURCE_DIR}/../conformance/scenarios.jsonl)
add_test(NAME Conformance.SharesAndRacesAsAsyncioDoes
    COMMAND watchpost-conformance ${CMAKE_CURRENT_SOURCE_DIR}/../conformance/sharing.jsonl)
add_test(NAME Conformance.NamesTheFirstDifference
    COMMAND watchpost-conformance ${CMAKE_CURRENT_SOURCE_DIR}/../conformance/wrong.jsonl)
set_tests_properties(Conformance.NamesTheFirstDifference PROPERTIES
    PASS_REGULAR_EXPRESSION "step 1: asyncio ok at 6 ms, Watchpost ok at 5 ms\n0 passed, 1 failed")

watchpost_add_tests(core_tests
    SOURCES main.cpp diagnosis_test.cpp event_loop_test.cpp examples_test.cpp properties_test.cpp race_test.cpp
        same_tick_test.cpp rules_test.cpp sharing_test.cpp thread_simulation_test.cpp waits_test.cpp
    LIBRARIES scenario_interpreter
    HEADERS <watchpost/core.h>)
target_include_directories(core_tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

function(expect_advice mistake advice)
    add_test(NAME Misuse.${mistake} COMMAND_EXPAND_LISTS
        COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -fPIC -fsyntax-only -D${mistake}
            "-I$<JOIN:$<TARGET_PROPERTY:watchpost_core,INCLUDE_DIRECTORIES>,;-I>"
            ${CMAKE_CURRENT_SOURCE_DIR}/misuse/mistakes.cxx)
    set_tests_properties(Misuse.${mistake} PROPERTIES PASS_REGULAR_EXPRESSION "${advice}")
endfunction()
expect_advice(FOREIGN_AWAITABLE "A foreign awaitable cannot be cancelled")
expect_advice(AWAITED_BY_NAME "An Async runs once")
expect_advice(BLOCKING_BODY "Blocking code goes in onThread")
expect_advice(NEVER_AWAITED "does nothing until you co_await it")

add_test(NAME Package.AProgramOutsideTheCheckoutCancelsATask
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package/check.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER} "${CMAKE_CXX_FLAGS}")
set_tests_properties(Package.AProgramOutsideTheCheckoutCancelsATask PROPERTIES ENVIRONMENT QT_NO_GLIB=1)
