pkg_check_modules(Systemd REQUIRED IMPORTED_TARGET libsystemd)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(watchpost ${sources})
set_target_properties(watchpost PROPERTIES AUTOMOC ON)
watchpost_batch_by_folder(watchpost)
target_link_libraries(watchpost PRIVATE watchpost_ui watchpost_camera PkgConfig::Systemd)
add_dependencies(watchpost watchpost-usb watchpost-detect)
install(TARGETS watchpost COMPONENT program)
