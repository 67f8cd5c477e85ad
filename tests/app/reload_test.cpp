// Editing the configuration file while the program runs.
#include "tests/support/program.h"

#include <gtest/gtest.h>

namespace watchpost::test {
namespace {

class Reload : public testing::Test {
protected:
    void edit(const QString& text) { writeAtomically(folder.filePath("config.toml"), text.toUtf8()); }

    QTemporaryDir folder;
    TcpServer porch{healthyMjpeg};
    TcpServer gate{healthyMjpeg};
    QString onePorch = cameraTable(porch.url(), "record = 'off'");
    QString oneGate = "[[camera]]\nname = 'Gate'\nrecord = 'off'\nurl = '" + gate.url() + "'\n";
    Program program{headlessIn(folder, onePorch)};
};

TEST_F(Reload, OnlyWhatHasChangedIsRestartedAndTheFileIsLeftAsTyped) {
    ASSERT_EVENTUALLY(program.events().count("camera.live") == 1);
    const QString typed = "# Mine.\n[timeouts]\ngrab_ms = 9000\n" + onePorch + oneGate;
    edit(typed);
    ASSERT_EVENTUALLY(program.events().count("camera.live", {{"camera", "Gate"}}) == 1);
    EXPECT_EQ(program.events().count("config.reloaded"), 1);
    EXPECT_EQ(porch.connections(), 1);
    EXPECT_EQ(readWhole(folder.filePath("config.toml")), typed);

    edit(oneGate);
    ASSERT_EVENTUALLY(porch.ended() == 1);
    EXPECT_EQ(gate.connections(), 1);
    program.signal(SIGHUP);
    EXPECT_EQ(program.status(), 0);
}

TEST_F(Reload, ABrokenEditChangesNothingAndNamesItsLine) {
    ASSERT_EVENTUALLY(program.events().count("camera.live") == 1);
    edit("[timeouts]\ngrab_ms = soon\n" + oneGate);
    ASSERT_EVENTUALLY(program.events().count("config.rejected") == 1);
    EXPECT_CONTAINS(program.events().last("config.rejected", "reason"), "config.toml:2: ");
    ASSERT_EVENTUALLY(program.complaints().contains("config.toml:2: "));

    QFile::remove(folder.filePath("config.toml"));
    const int frames = program.total("received");
    ASSERT_EVENTUALLY(program.total("received") > frames + 40);
    EXPECT_EQ(gate.connections(), 0);

    edit(onePorch + oneGate);
    ASSERT_EVENTUALLY(program.events().count("camera.live") == 2);
    EXPECT_EQ(program.events().count("config.rejected"), 1);
    EXPECT_EQ(porch.connections(), 1);
}

} // namespace
} // namespace watchpost::test
