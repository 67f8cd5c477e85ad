find_package(Qt6Keychain REQUIRED)

# An object library, so that the linker keeps the resources, which nothing calls.
add_library(watchpost_resources OBJECT)
file(GLOB icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(watchpost_resources looks PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${icons} ${PROJECT_SOURCE_DIR}/resources/style.qss)
target_link_libraries(watchpost_resources PRIVATE Qt6::Core)

add_library(watchpost_ui STATIC
    configuration.cpp desktop.cpp keyring.cpp main_window.cpp notifier.cpp
    shutdown_dialog.cpp status_bar.cpp theme.cpp widgets.cpp
    deadlines/deadline_panel.cpp deadlines/history.cpp deadlines/rows.cpp deadlines/timeline_painter.cpp
    deadlines/timeline_view.cpp
    log/log_export.cpp log/log_model.cpp log/log_window.cpp
    review/event_list.cpp review/player.cpp review/review_timeline.cpp review/review_window.cpp
    settings/storage_page.cpp settings/uplink_dialog.cpp settings/uplinks_page.cpp settings/zone_editor.cpp
    settings/camera_dialog.cpp settings/login_fields.cpp settings/settings_dialog.cpp settings/timeouts_page.cpp
    settings/discovery_dialog.cpp settings/test_panel.cpp settings/wait_statistics.cpp
    wall/demo_bar.cpp wall/layout_menu.cpp wall/picture_painter.cpp wall/tile.cpp wall/wall.cpp)
target_link_libraries(watchpost_ui
    PUBLIC watchpost_camera Qt6::DBus Qt6::Widgets
    PRIVATE Qt6::Svg Qt6Keychain::Qt6Keychain
    INTERFACE $<TARGET_OBJECTS:watchpost_resources>)
add_dependencies(watchpost_ui watchpost_resources)
target_precompile_headers(watchpost_ui PRIVATE
    <QApplication> <QBoxLayout> <QComboBox> <QDateTime> <QDialog> <QJsonObject> <QKeyEvent> <QLabel> <QLineEdit>
    <QPainter> <QPointer> <QPushButton> <coroutine> <deque> <mutex> <stop_token>)
