add_library(watchpost_core STATIC
    cancellation.cpp clock.cpp condition.cpp doorbell.cpp errors.cpp fiber.cpp join.cpp runtime.cpp semaphore.cpp shutdown.cpp
    sleep.cpp task_group.cpp task_node.cpp thread.cpp thread_pool.cpp thread_simulation.cpp timeout.cpp timer_heap.cpp wait.cpp)
watchpost_batch_by_folder(watchpost_core)
add_library(Watchpost::core ALIAS watchpost_core)
set_target_properties(watchpost_core PROPERTIES EXPORT_NAME core POSITION_INDEPENDENT_CODE ON)
target_compile_features(watchpost_core PUBLIC cxx_std_20)
target_include_directories(watchpost_core PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/watchpost>)
target_link_libraries(watchpost_core PUBLIC Qt6::Core)

include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Watchpost)
write_basic_package_version_file(WatchpostConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS watchpost_core EXPORT WatchpostTargets COMPONENT core)
install(EXPORT WatchpostTargets NAMESPACE Watchpost:: DESTINATION ${package_dir} COMPONENT core)
install(FILES WatchpostConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/WatchpostConfigVersion.cmake
    DESTINATION ${package_dir} COMPONENT core)
install(FILES include/watchpost/core.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/watchpost COMPONENT core)
install(DIRECTORY ./ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/watchpost/core COMPONENT core
    FILES_MATCHING PATTERN "*.h" PATTERN fiber.h EXCLUDE PATTERN loop_driver.h EXCLUDE PATTERN include EXCLUDE)
