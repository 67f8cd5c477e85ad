// Handles leaving while cameras record. After the main window closes, recording may go on with an icon in the tray.
// Quit asks first.
#pragma once

#include "ui/common/context.h"

#include <QCoreApplication>
#include <QPointer>
#include <QSystemTrayIcon>

class QMessageBox;

namespace watchpost {

class BackgroundRunning final : public QObject {
    Q_DECLARE_TR_FUNCTIONS(BackgroundRunning)

public:
    /// The preference for whether recording goes on after the window closes. It has no value until the user is asked.
    static constexpr const char* key = "keep_recording";
    /// The preference for whether Quit asks while cameras record.
    static constexpr const char* askKey = "ask_before_quitting";

    BackgroundRunning(Context& context, QWidget& window, std::function<void()> quit);

    void close();
    void quit();
    void bringBack();

private:
    void timerEvent(QTimerEvent* event) override;
    [[nodiscard]] int camerasThatRecord() const;
    void ask();
    void hideWindows();

    Context& context_;
    QWidget& window_;
    std::function<void()> quit_;
    QPointer<QMessageBox> question_;
    QSystemTrayIcon* tray_ = nullptr;
};

} // namespace watchpost
