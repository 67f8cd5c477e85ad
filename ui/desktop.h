// All of the user interface, behind a header that needs no widgets.
#pragma once

#include "core/async.h"

#include <QCoreApplication>

#include <functional>

namespace watchpost {

class DemoServer;
class Station;

/// With no display it says so and exits with status 1, where Qt would abort.
[[nodiscard]] std::unique_ptr<QCoreApplication> makeDesktopApplication(int& argc, char** argv);

class Desktop {
public:
    struct Setup {
        Station& station;
        QString configPath;
        DemoServer* demo = nullptr;
        bool demoAskedFor = false;
        bool kiosk = false;
        std::function<void()> quit;
        std::function<void()> quitNow;
    };

    /// Shows the main window.
    static std::unique_ptr<Desktop> open(const Setup& setup);
    virtual ~Desktop() = default;

    virtual Async<> runStation() = 0;
    /// Call as shutdown begins.
    virtual void showShutdown() = 0;
};

} // namespace watchpost
