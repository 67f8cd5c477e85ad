// What an alert says and when, on a virtual clock.
#include "camera/alert/alert_queue.h"
#include "camera/alert/alert_rules.h"
#include "camera/feed/stability.h"
#include "camera/model/event_json.h"
#include "core/simulation.h"
#include "tests/support/activities.h"
#include "tests/support/waiting.h"

#include <gmock/gmock.h>

namespace watchpost::test {
namespace {

class AlertRule : public testing::Test {
protected:
    void SetUp() override {
        for (int number = 0; number < 16; ++number)
            station.cameras.push_back({.name = QString("c%1").arg(number)});
        start();
    }
    void start() {
        rules.reset();
        rules.emplace(alert, station, board.emplace(station, bus), mode, bus.activities);
        rules->activity.onPassedOver = [this](const Message&, const QString& why) { whyNot = why; };
        QObject::connect(&*board, &TroubleBoard::changed, [this] { rules->followBoard(); });
        QObject::connect(&bus, &EventBus::publish, &*board, [this](const Event& event) { rules->hear(event); });
    }
    void restart() {
        const QJsonArray saved = rules->saved();
        start();
        rules->restore(saved);
    }
    [[nodiscard]] static CameraRef ref(int number) { return {QString("c%1").arg(number), QString("c%1").arg(number)}; }
    void lose(int number) {
        bus.publish(event::CameraLost{.camera = ref(number), .reason = "no video", .since = now() - 2s});
    }
    void revive(int number) { bus.publish(event::CameraLive{ref(number)}); }
    /// Returns what the messages of that time were about.
    QString pass(Milliseconds span) {
        QStringList about;
        for (Milliseconds passed{}; passed < span; passed += 200ms) {
            simulation.advance(200ms);
            bus.publish(event::ModeReported{mode});
            for (const Message& message : rules->takeDue())
                about << said.emplace_back(message).about();
        }
        return about.join(' ');
    }

    Simulation simulation;
    EventBus bus;
    Settings station;
    AlertSettings alert{.name = "Phone"};
    StationMode mode;
    QString whyNot;
    std::optional<TroubleBoard> board;
    std::optional<AlertRules> rules;
    std::vector<Message> said;
};

TEST_F(AlertRule, TroubleThatEndsInTimeSendsNothing) {
    alert.on << "camera.live";
    lose(0);
    EXPECT_EQ(pass(27s), "");
    revive(0);
    EXPECT_EQ(pass(1min), "");
    EXPECT_EQ(rules->nextDue(), TimePoint::max());
}

TEST_F(AlertRule, AStandingWarningDoesNotHideAFailureAndAShortFailureDoesNotRepeatIt) {
    const event::DiskAlarm warning{"few days fit", Severity::Warning};
    bus.publish(warning);
    EXPECT_EQ(pass(1min), "disk.alarm");
    bus.publish(event::DiskAlarm{"a hiccup"});
    EXPECT_EQ(pass(10s), "");
    bus.publish(warning);
    EXPECT_EQ(pass(1min), "");
    bus.publish(event::DiskAlarm{"the disk does not answer"});
    EXPECT_EQ(pass(1min), "disk.alarm");
    EXPECT_CONTAINS(said.back().text, "does not answer");
}

TEST_F(AlertRule, AFailureThatFollowsAWarningIsToldAfterARestart) {
    bus.publish(event::DiskAlarm{"few days fit", Severity::Warning});
    EXPECT_EQ(pass(1min), "disk.alarm");
    const event::DiskAlarm failure{"the disk does not answer"};
    bus.publish(failure);
    EXPECT_EQ(pass(10s), "");
    restart();
    bus.publish(failure);
    EXPECT_EQ(pass(1min), "disk.alarm");
    EXPECT_CONTAINS(said.back().text, "does not answer");
}

TEST_F(AlertRule, AHeldDeletionIsADefaultAlert) {
    bus.publish(event::RetentionPaused{"2.0 hours of footage will be deleted"});
    EXPECT_EQ(pass(1min), "retention.paused");
    EXPECT_CONTAINS(said.back().text, "2.0 hours");
}

TEST_F(AlertRule, LongerTroubleIsSentOnceAndSoIsItsEnd) {
    lose(0);
    EXPECT_EQ(pass(29s), "");
    EXPECT_EQ(pass(1s), "camera.lost");
    lose(0);
    EXPECT_EQ(pass(88s), "");
    revive(0);
    EXPECT_EQ(pass(1min), "camera.live");
    EXPECT_CONTAINS(said[0].text, "c0 is lost: no video");
    EXPECT_EQ(said[1].event["lasted_ms"], 120'000);
}

TEST_F(AlertRule, TroubleThatJustOutlastsItIsStillSent) {
    lose(0);
    EXPECT_EQ(pass(29s), "");
    revive(0);
    EXPECT_EQ(pass(5s), "camera.lost camera.live");
}

TEST_F(AlertRule, SixteenCamerasBehindOneSwitchMakeOneMessage) {
    for (int number = 0; number < 16; ++number) {
        lose(number);
        pass(number % 3 == 0 ? 200ms : 0ms);
    }
    EXPECT_EQ(pass(1min), "camera.lost");
    for (int number = 0; number < 16; ++number) {
        revive(number);
        pass(1s);
    }
    ASSERT_EQ(said.size(), 2U);
    EXPECT_EQ(said[0].title, "16 cameras are lost");
    EXPECT_EQ(said[1].event["cameras"].toArray().size(), 16);
}

TEST_F(AlertRule, ACameraThatStaysAwayHoldsBackNoOthersEnd) {
    lose(0);
    lose(1);
    pass(1min);
    revive(0);
    EXPECT_EQ(pass(21s), "camera.live");
    EXPECT_EQ(said.back().title, "c0 is live again");
}

TEST_F(AlertRule, ARestartNeitherRepeatsATroubleNorForgetsItsEnd) {
    lose(0);
    bus.publish(event::DiskAlarm{"full"});
    EXPECT_EQ(pass(1min), "camera.lost disk.alarm");
    restart();
    lose(0);
    EXPECT_EQ(pass(1min), "disk.ok");
    restart();
    revive(0);
    EXPECT_EQ(pass(1s), "camera.live");
}

TEST_F(AlertRule, PausingALostCameraEndsItsTroubleWithoutCallingItLive) {
    lose(0);
    pass(1min);
    station.cameras[0].paused = true;
    board->updateFromSettings();
    EXPECT_EQ(pass(1s), "camera.stopped");
}

TEST_F(AlertRule, OnlyTheChosenCamerasCountAndTheDemoNever) {
    alert.cameras = {"c1", "c2"};
    station.cameras[2].origin = Origin::Demo;
    lose(0);
    lose(2);
    EXPECT_EQ(pass(1min), "");
}

TEST_F(AlertRule, MotionGoesAtOnceButOnlyOnceAMinuteForEachCamera) {
    alert.on = QStringList{"motion.start"};
    for (int second = 0; second < 70; second += 10) {
        bus.publish(motionAt(ref(0)));
        EXPECT_EQ(pass(200ms), second % 60 == 0 ? "motion.start" : "") << second;
        pass(9800ms);
    }
    bus.publish(motionAt(ref(1)));
    EXPECT_EQ(pass(200ms), "motion.start");
}

TEST_F(AlertRule, MotionWaitsForItsSnapshotButNotForEver) {
    alert = {.format = AlertFormat::Ntfy, .on = {"motion.start"}};
    bus.publish(motionAt(ref(0)));
    bus.publish(motionAt(ref(1)));
    EXPECT_EQ(pass(400ms), "");
    bus.publish(event::FileSaved{ref(1), "/seen.jpg", false, true});
    EXPECT_EQ(pass(200ms), "motion.start");
    EXPECT_EQ(said[0].picture, "/seen.jpg");
    EXPECT_EQ(pass(3s), "motion.start");
}

TEST_F(AlertRule, APersonWhoFollowsAShadowIsToldOfWhenTheQuietMinuteIsOver) {
    alert.on = QStringList{"motion.start", "object.start"};
    station.model = "model.onnx";
    bus.publish(motionAt(ref(0)));
    EXPECT_EQ(pass(20s), "motion.start");
    bus.publish(objectAt(ref(0), "person"));
    bus.publish(objectAt(ref(0), "person"));
    EXPECT_EQ(pass(39s), "");
    EXPECT_EQ(pass(5min), "object.start");
    bus.publish(motionAt(ref(0)));
    bus.publish(objectAt(ref(0), "car"));
    EXPECT_EQ(pass(5min), "object.start") << "a label that comes at once takes its motion's place";
    EXPECT_EQ(said.back().title, "Car at c0");
}

TEST_F(AlertRule, MotionIsNotSentOutsideTheScheduleButALossIs) {
    alert.on << "motion.start";
    station.cameras[0].schedule = Schedule(QStringList());
    bus.publish(motionAt(ref(0)));
    lose(0);
    EXPECT_EQ(pass(1min), "camera.lost");
}

TEST_F(AlertRule, ModeQuietAndScheduleHoldBackActivityWithTheirReasonAndNeverTrouble) {
    alert.on << "motion.start";
    const auto moves = [this](int number) {
        bus.publish(motionAt(ref(number)));
        return pass(61s);
    };
    alert.modes = {"away"};
    mode = {Mode::Home};
    EXPECT_EQ(moves(0), "");
    EXPECT_EQ(whyNot, "home");

    mode = {Mode::Away, {{"c0", wallTimeNow() + toMilliseconds(10min)}}};
    EXPECT_EQ(moves(0), "");
    EXPECT_CONTAINS(whyNot, "quiet until ");
    EXPECT_EQ(moves(1), "motion.start");
    lose(0);
    EXPECT_EQ(pass(10min), "camera.lost");
    EXPECT_EQ(moves(0), "motion.start");

    alert.schedule = Schedule(QStringList());
    EXPECT_EQ(moves(0), "");
    EXPECT_EQ(whyNot, "outside its schedule");
}

TEST_F(AlertRule, SomeoneWhoIsStillThereIsToldOfWhenTheOwnerLeavesAQuietEndsOrTheScheduleBegins) {
    alert = {.on = {"object.start"}, .modes = {"away"}};
    mode = {Mode::Home};
    Activities::Ongoing person = bus.activities.begin(objectAt(ref(0), "person"));
    EXPECT_EQ(pass(5min), "");
    mode = {Mode::Away};
    EXPECT_EQ(pass(200ms), "object.start");
    EXPECT_EQ(said.back().happened, wallTimeNow());
    EXPECT_EQ(pass(5min), "") << "once is enough";

    mode.quiets = {{"c0", wallTimeNow() + toMilliseconds(2min)}};
    EXPECT_EQ(pass(119s), "");
    EXPECT_EQ(pass(1s), "object.start");

    alert.schedule = Schedule(QStringList());
    EXPECT_EQ(pass(2min), "");
    alert.schedule.reset();
    EXPECT_EQ(pass(200ms), "object.start");

    mode = {Mode::Home};
    EXPECT_EQ(pass(2min), "");
    person.end();
    mode = {Mode::Away};
    EXPECT_EQ(pass(2min), "") << "that visitor has gone";
}

TEST_F(AlertRule, SomeoneWhoComesWithinAMinuteOfTheLastAndStaysIsToldOfAfterIt) {
    alert.on = QStringList{"object.start"};
    bus.activities.noteMoment(objectAt(ref(0), "person"));
    EXPECT_EQ(pass(30s), "object.start");
    const Activities::Ongoing second = bus.activities.begin(objectAt(ref(0), "person"));
    EXPECT_EQ(pass(29s), "");
    EXPECT_EQ(pass(5min), "object.start");
}

TEST_F(AlertRule, PeopleAtTheGateAreToldOfAndSoIsMotionThatNobodyCouldLookAt) {
    alert = {.on = {"object.start"}, .labels = {"person"}, .places = {"Gate"}};
    bus.publish(objectAt(ref(0), "person"));
    EXPECT_EQ(whyNot, "not at Gate");
    bus.publish(crossingAt(ref(0), 1, "person", "Lawn"));
    bus.publish(crossingAt(ref(0), 2, "car", "Gate"));
    EXPECT_EQ(whyNot, "no person");
    EXPECT_EQ(pass(5s), "");

    bus.publish(crossingAt(ref(0), 1, "person", "Gate"));
    bus.publish(crossingAt(ref(0), 3, "person", "Gate"));
    EXPECT_EQ(whyNot, "within a minute of the last");
    EXPECT_EQ(pass(5s), "line.crossed");
    EXPECT_EQ(said.back().title, "Person crossed Gate at c0");
    bus.publish(
        event::ActivityBegan{{.camera = ref(1), .source = Activity::Source::Unidentified, .text = "the model hangs"}});
    EXPECT_EQ(pass(5s), "motion.start");
}

TEST_F(AlertRule, AnUnstableCameraIsToldOfOnceUntilItStaysAway) {
    alert.after = 2s;
    const auto flap = [this] {
        lose(0);
        const QString whileLost = pass(6s);
        revive(0);
        return QString(whileLost + ' ' + pass(3s)).trimmed();
    };
    EXPECT_EQ(flap(), "camera.lost camera.live");
    EXPECT_EQ(flap(), "camera.lost");
    bus.publish(event::CameraUnstable{ref(0), "67% lost", 18s});
    EXPECT_EQ(flap(), "camera.unstable");
    for (int count = 0; count < 30; ++count)
        ASSERT_EQ(flap(), "");
    bus.publish(event::CameraSteady{ref(0)});
    EXPECT_EQ(pass(1min), "camera.steady camera.live");

    bus.publish(event::CameraUnstable{ref(0), "67% lost"});
    lose(0);
    EXPECT_EQ(pass(3min), "camera.unstable camera.lost");
}

TEST(Unstable, IsACameraThatIsOftenLostAndNotOneThatBlinksRarely) {
    const auto after = [](Duration down, Duration up) {
        Stability stability;
        TimePoint time;
        for (int count = 0; count < 3; ++count) {
            stability.noteLive(time);
            time += up;
            stability.noteLost(time, time);
            stability.noteLost(time, time + 1s); // A failed try is no new outage.
            time += down;
        }
        stability.noteLive(time);
        return std::pair(stability, time);
    };
    EXPECT_FALSE(after(2s, 3min).first.unstable());
    auto [flapping, time] = after(6s, 3s);
    EXPECT_CONTAINS(flapping.unstable().value_or(Stability::Unstable()).reason, "67%");
    flapping.notePassed(time + 59s);
    EXPECT_TRUE(flapping.unstable());
    flapping.notePassed(time + 61s);
    EXPECT_FALSE(flapping.unstable());
}

TEST_F(AlertRule, AfterAnOutageTroubleGoesFirstAndStaleActivityAsOne) {
    AlertQueue queue(mode);
    for (int minute = 0; minute < 50; ++minute) {
        queue.add(Message::ofEvent(toJson(motionAt(ref(0)))));
        simulation.advance(1min);
    }
    queue.add(Message::ofEvent(toJson(objectAt(ref(1), "person"))));
    simulation.advance(2min);
    queue.add({.kind = Message::Kind::Trouble, .title = "c2 is lost"});

    QStringList titles;
    while (const std::optional<AlertQueue::Batch> batch = queue.next()) {
        titles << said.emplace_back(batch->message).title;
        queue.noteSent(*batch);
    }
    EXPECT_EQ(titles, (QStringList{"c2 is lost", "Person at c1, and 50 more"}));
    EXPECT_CONTAINS(said.back().text, "Motion at c0 (50 times)");
}

TEST_F(AlertRule, ABusyCameraLeavesSomeOfTheDailyLimitAndAPersonStillGoesAtOnce) {
    AlertQueue queue(mode);
    queue.setDailyLimit(250);
    int sent = 0;
    for (int minute = 0; minute < 24 * 60; ++minute) {
        EXPECT_TRUE(queue.add(Message::ofEvent(toJson(motionAt(ref(0))))).empty());
        for (; const std::optional<AlertQueue::Batch> batch = queue.next(); ++sent)
            queue.noteSent(*batch);
        simulation.advance(1min);
    }
    EXPECT_THAT(sent, testing::AllOf(testing::Gt(150), testing::Le(200)));
    queue.add(Message::ofEvent(toJson(objectAt(ref(0), "person"))));
    EXPECT_EQ(queue.next().value_or(AlertQueue::Batch()).message.title, "Person at c0");
}

} // namespace
} // namespace watchpost::test
