pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswscale)
pkg_check_modules(Network REQUIRED IMPORTED_TARGET libcurl libmosquitto)
pkg_check_modules(Storage REQUIRED IMPORTED_TARGET sqlite3 tomlplusplus)

find_library(YUV_LIBRARY yuv REQUIRED)

# Debian's CMake package for OpenCV comes only with the meta-package, which is ten times the size.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
foreach(module core imgproc imgcodecs videoio)
    find_library(OPENCV_${module} opencv_${module} REQUIRED)
    add_library(OpenCV::${module} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(OpenCV::${module} PROPERTIES
        IMPORTED_LOCATION ${OPENCV_${module}} INTERFACE_INCLUDE_DIRECTORIES ${OPENCV_INCLUDE_DIR})
endforeach()

add_library(watchpost_camera STATIC
    cadence.cpp camera.cpp camera_outlet.cpp fault.cpp feed.cpp feed_budgets.cpp probe.cpp secrets.cpp station.cpp
    wall_clock.cpp
    demo/demo_server.cpp demo/scenery.cpp demo/scenes.cpp
    log/cancellation_log.cpp log/log_entry.cpp
    motion/detector.cpp motion/luma.cpp motion/patches.cpp motion/stillness.cpp
    net/address.cpp net/http.cpp net/tls_tunnel.cpp
    onvif/device.cpp onvif/discovery.cpp onvif/xml.cpp
    recording/clip_reader.cpp recording/clip_writer.cpp recording/recorder.cpp recording/recording_worker.cpp
    recording/clip_cutter.cpp recording/pre_roll.cpp recording/splice.cpp
    recording/video_format.cpp
    settings/config_reader.cpp settings/config_writer.cpp settings/limits.cpp settings/settings.cpp
    source/av.cpp source/delay_meter.cpp source/demuxer.cpp source/file_source.cpp source/http_source.cpp source/jpeg_splitter.cpp
    source/nal_units.cpp source/packet.cpp source/rtsp_source.cpp source/source.cpp source/usb_source.cpp
    storage/archive.cpp storage/archive_clock.cpp storage/data_folder.cpp storage/schema.cpp
    storage/database.cpp storage/files.cpp storage/housekeeping.cpp storage/outbox.cpp
    storage/catalogue.cpp storage/journal.cpp storage/reconcile.cpp storage/retention.cpp storage/store.cpp storage/stored_file.cpp
    uplink/http_target.cpp uplink/mqtt_client.cpp uplink/mqtt_session.cpp uplink/mqtt_target.cpp
    uplink/target.cpp uplink/uplink.cpp uplink/upload.cpp
    video/core_queue.cpp video/decode_loop.cpp video/decoder.cpp video/packet_queue.cpp video/plane_scaler.cpp
    video/renderer.cpp video/screen.cpp video/stream.cpp)
target_link_libraries(watchpost_camera PUBLIC
    Watchpost::core Qt6::Gui Qt6::Network OpenCV::imgproc OpenCV::core
    PkgConfig::FFmpeg PkgConfig::Network PkgConfig::Storage PRIVATE ${YUV_LIBRARY})
target_precompile_headers(watchpost_camera PRIVATE
    <QCoreApplication> <QImage> <QJsonObject> <QPointer> <QRegularExpression> <QVariant>
    <condition_variable> <coroutine> <deque> <stop_token> <thread>)

set(helper_dir ${CMAKE_INSTALL_LIBEXECDIR}/watchpost)
file(RELATIVE_PATH helpers_from_binary ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/watchpost)
target_compile_definitions(watchpost_camera PRIVATE WATCHPOST_HELPERS_FROM_BINARY="${helpers_from_binary}")

add_executable(watchpost-usb source/usb_helper_main.cpp)
target_link_libraries(watchpost-usb PRIVATE OpenCV::videoio OpenCV::imgcodecs OpenCV::core)
install(TARGETS watchpost-usb DESTINATION ${helper_dir} COMPONENT program)
