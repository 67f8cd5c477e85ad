// Lets a second launch on the same data folder raise the first one's window.
#pragma once

#include <QLocalServer>

namespace watchpost {

/// Returns whether a running window has answered. The call blocks for a moment, so make it before opening a window.
[[nodiscard]] bool raiseRunningWindow(const QString& dataFolder);

class SecondLaunchListener {
public:
    SecondLaunchListener(const QString& dataFolder, std::function<void()> raise);

    /// After this call, a second launch is told that the folder is in use.
    void close() { server_.close(); }

private:
    QLocalServer server_;
};

} // namespace watchpost
