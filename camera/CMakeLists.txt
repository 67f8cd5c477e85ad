pkg_check_modules(FFmpeg REQUIRED IMPORTED_TARGET libavformat libavcodec libavutil libswresample libswscale)
pkg_check_modules(Network REQUIRED IMPORTED_TARGET libcrypto libcurl libmicrohttpd libmosquitto)
pkg_check_modules(Storage REQUIRED IMPORTED_TARGET sqlite3 tomlplusplus zlib)
pkg_check_modules(Pictures REQUIRED IMPORTED_TARGET libjpeg pangoft2)

find_library(YUV_LIBRARY yuv REQUIRED)

# Debian's CMake package for OpenCV comes only with the meta-package, which is ten times the size.
find_path(OPENCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4 REQUIRED)
foreach(module core dnn imgproc imgcodecs videoio)
    find_library(OPENCV_${module} opencv_${module} REQUIRED)
    add_library(OpenCV::${module} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(OpenCV::${module} PROPERTIES
        IMPORTED_LOCATION ${OPENCV_${module}} INTERFACE_INCLUDE_DIRECTORIES ${OPENCV_INCLUDE_DIR})
endforeach()

function(watchpost_add_folders target)
    list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE patterns)
    list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE header_patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns} ${header_patterns})
    list(FILTER sources EXCLUDE REGEX "_main\\.cpp$")
    add_library(${target} STATIC ${sources})
    set_target_properties(${target} PROPERTIES AUTOMOC ON)
    watchpost_batch_by_folder(${target})
endfunction()

# All that a window may use, so that ui/ builds without a station.
watchpost_add_folders(watchpost_contract base contract media model settings)
target_link_libraries(watchpost_contract
    PUBLIC Watchpost::core Qt6::Gui Qt6::Network OpenCV::core PkgConfig::FFmpeg PkgConfig::Storage
    PRIVATE OpenCV::imgproc ${YUV_LIBRARY})

watchpost_add_folders(watchpost_camera account alert api check configuration demo detect export feed history motion net offsite onvif
    recording remote retention source station storage storage/migrations track trigger uplink video viewer)
target_link_libraries(watchpost_camera PUBLIC watchpost_contract OpenCV::imgproc PkgConfig::Network PRIVATE PkgConfig::Pictures)

# The page for phones, with the windows' icons. An object library, so that the linker keeps what nothing calls.
add_library(watchpost_page OBJECT)
file(GLOB page CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/web/*)
list(FILTER page INCLUDE REGEX "\\.(html|css|js|png|webmanifest)$")
file(GLOB page_icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(watchpost_page page PREFIX /page BASE ${PROJECT_SOURCE_DIR}/resources FILES ${page} ${page_icons})
target_link_libraries(watchpost_page PRIVATE Qt6::Core)
target_link_libraries(watchpost_camera INTERFACE $<TARGET_OBJECTS:watchpost_page>)
add_dependencies(watchpost_camera watchpost_page)

foreach(target watchpost_contract watchpost_camera)
    target_precompile_headers(${target} PRIVATE
        <QCoreApplication> <QImage> <QJsonObject> <QPointer> <QRegularExpression> <QVariant>
        <condition_variable> <coroutine> <deque> <stop_token> <thread>)
endforeach()

set(helper_dir ${CMAKE_INSTALL_LIBEXECDIR}/watchpost)
file(RELATIVE_PATH helpers_from_binary ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR}/watchpost)
target_compile_definitions(watchpost_contract PRIVATE
    WATCHPOST_HELPERS_FROM_BINARY="${helpers_from_binary}" WATCHPOST_VERSION="${PROJECT_VERSION}")

add_executable(watchpost-usb source/usb_helper_main.cpp)
target_link_libraries(watchpost-usb PRIVATE OpenCV::videoio OpenCV::imgcodecs OpenCV::core)
add_executable(watchpost-detect
    detect/helper/main.cpp detect/helper/fast_layers.cpp detect/helper/network.cpp detect/helper/opencv_engine.cpp)
target_include_directories(watchpost-detect PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(watchpost-detect PRIVATE OpenCV::dnn OpenCV::core)

# ONNX Runtime runs a model in half of OpenCV's time. Debian has it from release 13.
find_library(ONNX_RUNTIME_LIBRARY onnxruntime)
find_path(ONNX_RUNTIME_INCLUDE_DIR onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime onnxruntime/core/session)
find_library(ONNX_PROTO_LIBRARY onnx_proto)
find_library(PROTOBUF_LIBRARY protobuf)
if(ONNX_RUNTIME_LIBRARY AND ONNX_RUNTIME_INCLUDE_DIR AND ONNX_PROTO_LIBRARY AND PROTOBUF_LIBRARY)
    target_sources(watchpost-detect PRIVATE detect/helper/onnx_runtime_engine.cpp)
    target_include_directories(watchpost-detect SYSTEM PRIVATE ${ONNX_RUNTIME_INCLUDE_DIR})
    target_compile_definitions(watchpost-detect PRIVATE WATCHPOST_HAS_ONNX_RUNTIME ONNX_NAMESPACE=onnx ONNX_ML=1)
    target_link_libraries(watchpost-detect PRIVATE ${ONNX_RUNTIME_LIBRARY} ${ONNX_PROTO_LIBRARY} ${PROTOBUF_LIBRARY})
    message(STATUS "Models are run by ONNX Runtime")
else()
    message(STATUS "Models are run by OpenCV, since ONNX Runtime is not installed")
endif()
install(TARGETS watchpost-usb watchpost-detect DESTINATION ${helper_dir} COMPONENT program)
