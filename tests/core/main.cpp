#include <QCoreApplication>
#include <gtest/gtest.h>

int main(int argc, char** argv) {
    testing::InitGoogleTest(&argc, argv);
    // GLib's loop synchronises in ways that ThreadSanitizer cannot see.
    qputenv("QT_NO_GLIB", "1");
    const QCoreApplication application(argc, argv);
    return RUN_ALL_TESTS();
}
