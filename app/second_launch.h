// Lets a second launch on the same data folder raise the first one's window.
#pragma once

#include <QLocalServer>

namespace watchpost {

/// Blocks for a moment, so call it before there is a window. Returns whether one has answered.
[[nodiscard]] bool raiseRunningWindow(const QString& dataFolder);

class SecondLaunchListener {
public:
    SecondLaunchListener(const QString& dataFolder, std::function<void()> raise);

    /// From now on, a second launch is told that the folder is in use.
    void close() { server_.close(); }

private:
    QLocalServer server_;
};

} // namespace watchpost
