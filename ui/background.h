// What closing the main window does: quit, or go on recording with no window and an icon in the tray.
#pragma once

#include "ui/context.h"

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

    Background(Context& context, QWidget& window, std::function<void()> quit);

    void close();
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
