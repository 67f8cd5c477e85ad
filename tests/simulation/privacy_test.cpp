// Each frame of a simulated camera has a mark in its bytes, which only a copy of the camera's own video can keep.
#include "tests/simulation/audit/clips.h"
#include "tests/simulation/simulated_home.h"

namespace watchpost::test {
namespace {

bool holdsCamerasOwnVideo(const QByteArray& clip) { return !audit::framesIn(clip.toStdString()).empty(); }

TEST(MaskedCamera, NoTroubleLetsItsOwnVideoIntoAClipOrAnUpload) {
    SimulatedHome home;
    home.set(Fact::SendsJpeg, 0);
    home.set(Fact::FramePause, 200);
    home.set(Fact::OpensWithBurst, 1);
    home.set(Fact::ResendDelay, 1000);
    home.change([](Settings& settings) {
        settings.cameras[0].record = Recording::Always;
        settings.cameras[0].subUrl = "rtsp://porch/sub";
        settings.uplinks[0].live = true;
    });
    home.pass(40s);
    home.change([](Settings& settings) { settings.cameras[0].privacy = {QPolygonF({{0, 0}, {0.3, 0}, {0, 0.3}})}; });
    home.pass(5s);
    const QMap<QString, QByteArray> before = home.clips();
    ASSERT_TRUE(std::ranges::any_of(before, holdsCamerasOwnVideo));
    const audit::Time masked = home.world.time();

    for (const Fact trouble : {Fact::Stalled, Fact::MainStreamDown, Fact::Unplugged, Fact::Rebooting}) {
        for (const Duration length : {Duration(2s), Duration(25s)}) {
            home.set(trouble, 1);
            home.pass(length);
            home.set(trouble, 0);
            home.pass(40s);
            const TimeRange walk = home.letSomebodyWalk();
            home.pass(5s);
            EXPECT_EQ(home.timeCalled(Coverage::Recorded, walk), 20s);
        }
    }
    const QMap<QString, QByteArray> clips = home.clips();
    EXPECT_GT(clips.size(), before.size() + 4);
    for (const QString& name : clips.keys())
        EXPECT_TRUE(before.contains(name) || !holdsCamerasOwnVideo(clips[name])) << qPrintable(name);
    int uploads = 0;
    for (const auto& [path, file] : home.world.servers.files[0]) {
        if (file.stored > masked && audit::isClip(path.toStdString()) && !before.contains(path.section('/', -1))) {
            ++uploads;
            EXPECT_FALSE(holdsCamerasOwnVideo(file.bytes)) << qPrintable(path);
        }
    }
    EXPECT_GT(uploads, 4);
    EXPECT_TRUE(home.told().contains("motion.start"));
}

} // namespace
} // namespace watchpost::test
