watchpost_add_tests(core_tests
    SOURCES main.cpp rules_test.cpp waits_test.cpp event_loop_test.cpp
    LIBRARIES Watchpost::core
    HEADERS <watchpost/core.h>)
