// All of the user interface, behind a header that needs no widgets.
#pragma once

#include "core/clock.h"

#include <QCoreApplication>

#include <functional>
#include <memory>

namespace watchpost {

class DemoControls;
class Site;
class Station;

/// With no display, this function says so and exits with `statusWithoutDisplay`, where Qt would abort.
[[nodiscard]] std::unique_ptr<QCoreApplication> makeDesktopApplication(int& argc, char** argv,
                                                                       int statusWithoutDisplay = 1);

/// Says why Watchpost cannot run, in a window that replaces all other windows. The call runs an event loop of its own
/// until the window is closed, the application quits or the time is up.
void showFailure(const QString& why, Duration longest);

class Desktop {
public:
    struct Setup {
        Station& station;
        Site* site = nullptr;
        DemoControls* demo = nullptr;
        bool kiosk = false;
        bool attached = false; ///< The station is in another process, and goes on without the window.
        std::function<void()> quit;
        std::function<void()> quitNow;
        QStringList command; ///< The command that starts Watchpost again with the same files.
    };

    /// Shows the main window.
    static std::unique_ptr<Desktop> open(const Setup& setup);
    virtual ~Desktop() = default;

    virtual void bringBack() = 0;
    /// Call this as the shutdown begins.
    virtual void showShutdown() = 0;
};

} // namespace watchpost
