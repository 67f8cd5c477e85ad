#include "ui/desktop/desktop.h"

#include <QTemporaryDir>

#include <gtest/gtest.h>
#include <opencv2/core/utility.hpp>

#include <csignal>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    // Nothing of the user's is read or written, by the tests or by what they start.
    const QTemporaryDir home;
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "XDG_STATE_HOME"})
        qputenv(variable, home.path().toUtf8());
    qputenv("DBUS_SESSION_BUS_ADDRESS",
            qgetenv("WATCHPOST_TEST_BUS").isEmpty() ? "disabled:" : qgetenv("WATCHPOST_TEST_BUS"));
    qputenv("DBUS_SYSTEM_BUS_ADDRESS", "disabled:");
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("no_proxy", "*");
    std::signal(SIGPIPE, SIG_IGN);
    cv::setNumThreads(0);
    const auto application = watchpost::makeDesktopApplication(argc, argv);
    return RUN_ALL_TESTS();
}
