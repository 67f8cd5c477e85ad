// Leaving while cameras record. Closing the main window may go on recording with an icon in the tray, and Quit asks
// first.
#pragma once

#include "ui/common/context.h"

#include <QCoreApplication>
#include <QPointer>
#include <QSystemTrayIcon>

class QMessageBox;

namespace watchpost {

class Background final : public QObject {
    Q_DECLARE_TR_FUNCTIONS(Background)

public:
    /// A preference: whether to go on. It has no value until the user has been asked.
    static constexpr const char* key = "keep_recording";
    /// A preference: whether Quit asks while cameras record.
    static constexpr const char* askKey = "ask_before_quitting";

    Background(Context& context, QWidget& window, std::function<void()> quit);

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
