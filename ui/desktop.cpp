#include "ui/desktop.h"

#include "core/sleep.h"
#include "ui/main_window.h"
#include "ui/settings/wait_statistics.h"
#include "ui/shutdown_dialog.h"
#include "ui/theme.h"

#include <QApplication>
#include <QStandardPaths>
#include <QTranslator>

namespace watchpost {
namespace {

class WidgetDesktop final : public Desktop {
public:
    explicit WidgetDesktop(const Setup& setup)
        : setup_(setup), configuration_(setup.station, setup.configPath),
          context_{setup.station, configuration_, waits_, setup.demo, setup.demoAskedFor} {
        applyTheme(configuration_.preference("light_theme").toBool() ? ThemeKind::Light : ThemeKind::Dark);
        window_.emplace(context_, setup.quit).present(setup.kiosk);
    }

    Async<> runStation() override {
        // An unlocked keyring answers at once. One that asks its owner must not hold up the other cameras.
        const Task<> passwords = spawn("passwords", configuration_.readKeyring());
        for (const TimePoint latest = now() + 1s; !passwords.done() && now() < latest;)
            co_await sleep(5ms, "the keyring");
        co_await setup_.station.run();
    }

    void showShutdown() override {
        window_->rememberState();
        new ShutdownDialog(setup_.station.settings().limits[Limit::Shutdown], setup_.quitNow, &*window_);
    }

private:
    Setup setup_;
    Configuration configuration_;
    WaitStatistics waits_;
    Context context_;
    std::optional<MainWindow> window_;
};

QtMessageHandler usualHandler = nullptr;

void exitInsteadOfAborting(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    if (type != QtFatalMsg) {
        usualHandler(type, context, message);
        return;
    }
    std::fputs("watchpost: cannot open the display; use --headless to run without one\n", stderr);
    std::_Exit(1);
}

} // namespace

std::unique_ptr<QCoreApplication> makeDesktopApplication(int& argc, char** argv) {
    usualHandler = qInstallMessageHandler(exitInsteadOfAborting);
    auto application = std::make_unique<QApplication>(argc, argv);
    qInstallMessageHandler(usualHandler);

    QApplication::setApplicationName("watchpost");
    QApplication::setApplicationDisplayName("Watchpost");
    QApplication::setDesktopFileName("watchpost");
    QApplication::setWindowIcon(icon("watchpost"));
    QApplication::setQuitOnLastWindowClosed(false); // Shutdown comes first.
    auto* translator = new QTranslator(application.get());
    if (translator->load(
            QLocale(), "watchpost", "_",
            QStandardPaths::locate(QStandardPaths::AppDataLocation, "translations", QStandardPaths::LocateDirectory)))
        QApplication::installTranslator(translator);
    return application;
}

std::unique_ptr<Desktop> Desktop::open(const Setup& setup) { return std::make_unique<WidgetDesktop>(setup); }

} // namespace watchpost
