#include "ui/desktop/desktop.h"

#include "ui/common/stations.h"
#include "ui/common/theme.h"
#include "ui/main/main_window.h"
#include "ui/main/shutdown_dialog.h"

#include <QApplication>
#include <QMessageBox>
#include <QStandardPaths>
#include <QTimer>
#include <QTranslator>

namespace watchpost {
namespace {

class WidgetDesktop final : public Desktop {
public:
    explicit WidgetDesktop(const Setup& setup)
        : setup_(setup), preferences_(setup.station.budgets[Limit::Preferences]), stations_(setup, preferences_) {
        applyTheme(preferences_.value("light_theme").toBool() ? ThemeKind::Light : ThemeKind::Dark);
        window_.emplace(stations_, setup.quit, setup.command).present(setup.kiosk);
    }

    void bringBack() override { window_->bringBack(); }

    void showShutdown() override {
        window_->rememberState();
        window_->showStopping();
        new ShutdownDialog(setup_.station.settings().limits[Limit::Shutdown], setup_.quitNow, &*window_);
    }

private:
    Setup setup_;
    Preferences preferences_;
    Stations stations_;
    std::optional<MainWindow> window_;
};

QtMessageHandler usualHandler = nullptr;
int exitStatus = 1;

void exitInsteadOfAborting(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (type != QtFatalMsg) {
        usualHandler(type, context, message);
        return;
    }
    std::fputs("watchpost: cannot open the display; use --headless to run without one\n", stderr);
    std::_Exit(exitStatus);
}

} // namespace

std::unique_ptr<QCoreApplication> makeDesktopApplication(int& argc, char** argv, int statusWithoutDisplay) {
    exitStatus = statusWithoutDisplay;
    usualHandler = qInstallMessageHandler(exitInsteadOfAborting);
    auto application = std::make_unique<QApplication>(argc, argv);
    qInstallMessageHandler(usualHandler);

    QApplication::setApplicationName("watchpost");
    QApplication::setApplicationDisplayName("Watchpost");
    QApplication::setDesktopFileName("watchpost");
    QApplication::setWindowIcon(icon("watchpost"));
    QApplication::setQuitOnLastWindowClosed(false); // The shutdown must run before the application quits.
    auto* translator = new QTranslator(application.get());
    if (translator->load(
            QLocale(), "watchpost", "_",
            QStandardPaths::locate(QStandardPaths::AppDataLocation, "translations", QStandardPaths::LocateDirectory)))
        QApplication::installTranslator(translator);
    return application;
}

void showFailure(const QString& why, Duration longest) {
    if (QApplication::platformName() == "offscreen")
        return;
    if (QApplication::topLevelWidgets().isEmpty())
        applyTheme(ThemeKind::Dark);
    for (QWidget* window : QApplication::topLevelWidgets())
        window->hide();
    QMessageBox box(QMessageBox::Critical, QCoreApplication::translate("Desktop", "Cannot run"), {},
                    QMessageBox::Close);
    box.setTextFormat(Qt::PlainText);
    box.setTextInteractionFlags(Qt::TextSelectableByMouse);
    box.setText(QCoreApplication::translate("Desktop", "Watchpost cannot run.\n\n%1").arg(why));
    QTimer::singleShot(Milliseconds(toMilliseconds(longest)), &box, &QDialog::reject);
    box.exec();
}

std::unique_ptr<Desktop> Desktop::open(const Setup& setup) { return std::make_unique<WidgetDesktop>(setup); }

} // namespace watchpost
