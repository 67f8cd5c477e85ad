// A station whose camera's own detector starts its recordings.
#include "camera/media/renderer.h"
#include "camera/onvif/device.h"
#include "camera/storage/ledger_reader.h"
#include "core/finally.h"
#include "tests/support/onvif_device.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/station_fixture.h"

#include <QPainter>
#include <random>
#include <span>

namespace watchpost::test {
namespace {

class CameraEvents : public StationTest {
protected:
    void begin(Limits limits = {}) {
        device.hasEvents = true;
        CameraSettings porch{.name = "Porch", .url = web.url(), .access = {"a<b", "secret"}};
        porch.onvifUrl = device.server.url();
        porch.onvifProfile = "large";
        porch.triggers = {"camera"};
        start({.limits = std::move(limits),
               .storage = {.preRoll = 1s, .postRoll = 1s, .freeGigabytes = 0},
               .cameras = {porch}});
        ASSERT_EVENTUALLY(live() && camera().outlet().demand.leftToCamera);
    }
    [[nodiscard]] int started(const char* text) const {
        return events.count("trigger.start", {{"source", "camera"}, {"text", text}});
    }
    [[nodiscard]] Milliseconds timeCalled(Coverage state, TimeRange range) {
        runOnLoop(station->saveRecords());
        Milliseconds total{};
        for (const auto& span : LedgerReader(folder.filePath("data")).coverage("Porch", range.from, range.to))
            total += Milliseconds(span.state == state ? span.to - span.from : 0);
        return total;
    }
    /// With a sensor's noise, or the few frames that are looked at would seem frozen.
    [[nodiscard]] QByteArray picture(int frame) const {
        QImage image = QImage::fromData(scene()).convertToFormat(QImage::Format_RGB32);
        std::minstd_rand dice(frame + 1);
        for (uchar& level : std::span(image.bits(), image.sizeInBytes()))
            level -= dice() % 12;
        if (somebodyWalks)
            QPainter(&image).fillRect(frame * 7 % 130, 20, 24, 60, Qt::white);
        return part(toJpeg(image));
    }

    OnvifDevice device{OnvifDevice::Age::Media1, 2};
    std::atomic<bool> somebodyWalks = false;
    TcpServer web{[this](Connection& client) {
        client.readRequest();
        streamMjpeg(client, [this](int frame) { return picture(frame); });
    }};
};

TEST_F(CameraEvents, StartARecordingWithTheirLabelWhileAlmostNothingIsDecoded) {
    begin();
    const qint64 analysed = camera().outlet().counts.analysed;
    const WallTime from = wallTimeNow();
    ASSERT_TRUE(flows(100));
    EXPECT_LT(camera().outlet().counts.analysed - analysed, 15);
    // A busy machine may record the first frames for doubt. tests/simulation has the exact counts.
    ASSERT_EVENTUALLY(timeCalled(Coverage::Idle, {from, wallTimeNow()}) >= 2s && !camera().activity().recording);
    const int clips = events.count("clip.saved");

    device.events.send(notification(OnvifEvents::motionTopic, {"IsMotion", "true"}, "Changed", "Source_2"));
    device.events.send(notification("tns1:RuleEngine/MyRuleDetector/PeopleDetect", {"State", "true"}));
    ASSERT_EVENTUALLY(events.count("object.start", {{"label", "person"}}) == 1);
    device.events.send(notification("tns1:RuleEngine/MyRuleDetector/PeopleDetect", {"State", "true"}));
    ASSERT_TRUE(flows(20));
    device.events.send(notification("tns1:RuleEngine/MyRuleDetector/PeopleDetect", {"State", "false"}));
    ASSERT_EVENTUALLY(events.count("trigger.end") == 1 && events.count("clip.saved") > clips);
    EXPECT_GT(frameTimes(events.last("clip.saved", "path")).size(), 20U);
    EXPECT_EQ(started("person"), 1);
    EXPECT_EQ(started("motion"), 0) << "that was the recorder's other channel";
}

TEST_F(CameraEvents, ThatGoOnAcrossAForgottenSubscriptionAreNotLost) {
    begin();
    device.events.forgetSubscriptions();
    device.events.setMotion(true);
    ASSERT_EVENTUALLY(started("motion") == 1);
    EXPECT_EQ(events.count("subscription.down"), 1);
    EXPECT_EQ(device.events.subscribed, 2);
}

TEST_F(CameraEvents, ThatStopComingLeaveItToOurDetectorAndTheLogSaysSo) {
    begin();
    device.events.refusesAll = true;
    somebodyWalks = true;
    ASSERT_EVENTUALLY(events.count("motion.start") == 1);
    ASSERT_FALSE(loggedBy(LogEntry::ownEvents).empty());
    EXPECT_TRUE(loggedBy(LogEntry::ownEvents).front().fellBack);
    EXPECT_CONTAINS(camera().activity().eventsProblem, "No such subscription");
    device.events.refusesAll = false;
    somebodyWalks = false;
    ASSERT_EVENTUALLY(events.count("subscription.up") == 2 && camera().outlet().demand.leftToCamera);
}

TEST_F(CameraEvents, ThatAreHeldAreAskedForAgain) {
    begin();
    device.events.setMotion(true);
    ASSERT_EVENTUALLY(device.events.synchronized == 1);
    EXPECT_EQ(started("motion"), 1);
    EXPECT_EQ(events.count("trigger.end"), 0);
}

TEST_F(CameraEvents, ThatMissAWalkerAreNoLongerBelieved) {
    begin();
    somebodyWalks = true;
    ASSERT_EVENTUALLY(events.count("motion.start") == 1);
    ASSERT_EVENTUALLY(device.events.subscribed == 2);
    EXPECT_CONTAINS(events.last("camera.note", "reason"), "movement that its picture shows");
    EXPECT_CONTAINS(camera().activity().eventsProblem, "movement that its picture shows");
    device.events.setMotion(true);
    ASSERT_EVENTUALLY(camera().activity().eventsProblem.isEmpty());
}

TEST_F(CameraEvents, UnderAnUnknownTopicAreShownToTheOwnerOnce) {
    begin();
    device.events.send(notification("tns1:Acme/Badger", {"State", "true"}).repeated(2));
    ASSERT_EVENTUALLY(camera().activity().unknownTopics == QStringList("Acme/Badger"));
    EXPECT_EQ(events.count("camera.note"), 1);
    EXPECT_CONTAINS(events.last("camera.note", "reason"), "Acme/Badger");
}

TEST_F(CameraEvents, SilenceFromAPullThatHangsIsRecordedAndNeverIdle) {
    begin({{{Limit::Pull, 4s}}});
    device.events.hangs = true;
    ASSERT_TRUE(flows(30)); // The pull that was under way has been answered.
    const WallTime from = wallTimeNow();
    ASSERT_EVENTUALLY(events.count("subscription.down") > 0);
    EXPECT_CONTAINS(events.last("subscription.down", "reason"), "(pull deadline)");
    ASSERT_EVENTUALLY(events.count("clip.saved") > 0);
    EXPECT_EQ(timeCalled(Coverage::Recorded, {from, from + 1000}), 1s);
}

TEST_F(CameraEvents, AreRenewedByTheCamerasOwnClockAndGivenBackAtShutdown) {
    device.events.lifetimeSeconds = 8;
    begin();
    ASSERT_EVENTUALLY(device.events.renewed >= 4);
    EXPECT_EQ(device.events.subscribed, 1);
    endTasks();
    ASSERT_EVENTUALLY(device.events.subscriptions() == 0);
}

TEST_F(CameraEvents, OfTamperingMakeItBlind) {
    begin();
    device.events.send(notification("tns1:RuleEngine/TamperDetector/Tamper", {"IsTamper", "true"}));
    ASSERT_EVENTUALLY(events.count("camera.blind") == 1);
    EXPECT_EQ(events.last("camera.blind", "reason"), "the camera reports tampering");
    device.events.send(notification("tns1:RuleEngine/TamperDetector/Tamper", {"IsTamper", "false"}));
    ASSERT_EVENTUALLY(events.count("camera.clear") == 1);
}

TEST_F(CameraEvents, AreOfferedWhereTheDeviceHasThemAndALargeJpegIsNoSubStream) {
    start(Settings());
    const auto firstChannel = [&] {
        return runOnLoop(station->askForStreams(device.server.url(), {"a<b", "secret"})).at(0);
    };
    EXPECT_FALSE(firstChannel().hasEvents);
    device.hasEvents = true;
    device.hasOnlyLargeProfiles = true;
    const OnvifChannel channel = firstChannel();
    EXPECT_TRUE(channel.hasEvents);
    EXPECT_CONTAINS(channel.mainUrl, "/large");
    EXPECT_EQ(channel.subUrl, "");
}

} // namespace
} // namespace watchpost::test
