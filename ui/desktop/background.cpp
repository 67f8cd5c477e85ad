#include "ui/desktop/background.h"

#include "ui/common/mode_menu.h"
#include "ui/common/stations.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QApplication>
#include <QCheckBox>
#include <QMenu>
#include <QMessageBox>

namespace watchpost {

BackgroundRunning::BackgroundRunning(Context& context, QWidget& window, std::function<void()> quit)
    : context_(context), window_(window), quit_(std::move(quit)) {}

int BackgroundRunning::camerasThatRecord() const {
    return static_cast<int>(std::ranges::count_if(context_.station.settings().cameras, &CameraSettings::isRecorded));
}

void BackgroundRunning::close() {
    const QVariant goOn =
        camerasThatRecord() > 0 && !context_.stations.attached ? context_.preferences.value(key) : false;
    if (!goOn.isValid())
        ask();
    else if (goOn.toBool())
        hideWindows();
    else
        quit_();
}

void BackgroundRunning::quit() {
    const int cameras = context_.stations.attached ? 0 : camerasThatRecord();
    if (cameras == 0 || !context_.preferences.value(askKey, true).toBool()) {
        quit_();
        return;
    }
    if (question_)
        return;
    QCheckBox* never = named(new QCheckBox(tr("&Do not ask again")), "doNotAskAgain");
    const QString text = cameras == 1 ? tr("Quitting stops the recording of your camera.")
                                      : tr("Quitting stops the recording of all %1 cameras.").arg(cameras);
    // The keys for Quit work in every window, and the question belongs over the window in use.
    question_ =
        askToConfirm(QApplication::activeWindow() ? QApplication::activeWindow() : &window_,
                     {.title = tr("Stop recording?"), .text = text, .verb = tr("Stop and &quit")}, [this, never] {
                         context_.preferences.set(askKey, !never->isChecked());
                         quit_();
                     });
    question_->setCheckBox(never);
}

void BackgroundRunning::ask() {
    if (question_)
        return;
    question_ = new QMessageBox(QMessageBox::NoIcon, tr("Keep recording?"),
                                tr("Watchpost is recording. Shall it go on when this window is closed?"),
                                QMessageBox::Cancel, &window_);
    const QString wayBack = QSystemTrayIcon::isSystemTrayAvailable()
                                ? tr("Its icon in the tray brings the window back.")
                                : tr("Start Watchpost again to bring the window back.");
    question_->setInformativeText(wayBack + ' ' +
                                  tr("Your answer is remembered, and you can change it in the Station menu."));
    const auto addAnswer = [this](const char* handle, const QString& text, QMessageBox::ButtonRole role, bool goOn) {
        QPushButton* button = named(question_->addButton(text, role), handle);
        connect(
            button, &QPushButton::clicked, this,
            [this, goOn] {
                context_.preferences.set(key, goOn);
                close();
            },
            Qt::QueuedConnection);
        return button;
    };
    addAnswer("stopAndQuit", tr("Stop and &quit"), QMessageBox::DestructiveRole, false);
    question_->setDefaultButton(addAnswer("keepRecording", tr("&Keep recording"), QMessageBox::AcceptRole, true));
    openOwned(question_);
}

void BackgroundRunning::hideWindows() {
    for (QWidget* child : window_.findChildren<QWidget*>(Qt::FindDirectChildrenOnly)) {
        if (child->isWindow() && child->testAttribute(Qt::WA_DeleteOnClose))
            child->close();
    }
    window_.hide();
    if (!tray_) {
        tray_ = new QSystemTrayIcon(icon("watchpost"), this);
        auto* menu = new QMenu(&window_);
        menu->addAction(tr("&Show Watchpost"), this, &BackgroundRunning::bringBack);
        auto* modes = new ModeMenu([this]() -> Context& { return context_; }, "the tray", menu);
        modes->onFailure = [this](const QString& why) { tray_->showMessage("Watchpost", why); };
        menu->addMenu(modes);
        menu->addAction(tr("Stop recording and &quit"), this, quit_);
        tray_->setContextMenu(menu);
        connect(tray_, &QSystemTrayIcon::activated, this, [this](QSystemTrayIcon::ActivationReason reason) {
            if (reason != QSystemTrayIcon::Context)
                bringBack();
        });
        startTimer(2s);
    }
    tray_->show();
}

void BackgroundRunning::timerEvent(QTimerEvent* /*event*/) {
    const auto cameras = context_.station.cameras();
    const auto live = std::ranges::count_if(cameras, [](const auto& one) { return one->isFresh(); });
    tray_->setToolTip(tr("Watchpost: %1 of %2 cameras live").arg(live).arg(cameras.size()));
}

void BackgroundRunning::bringBack() {
    if (tray_)
        tray_->hide();
    window_.setWindowState(window_.windowState().setFlag(Qt::WindowMinimized, false));
    window_.show();
    window_.raise();
    window_.activateWindow();
}

} // namespace watchpost
