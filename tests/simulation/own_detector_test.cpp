// A camera that is left to its own detector, on the virtual clock.
#include "core/thread_condition.h"
#include "tests/simulation/simulated_home.h"
#include "tests/support/onvif_events.h"

namespace watchpost::test {
namespace {

class OwnDetector : public testing::Test {
protected:
    OwnDetector() {
        home.set(Fact::FramePause, 200);
        home.world.servers.ownAnswers["porch"] = std::bind_front(&OwnDetector::answer, this);
        home.change([](Settings& settings) {
            settings.cameras[0].onvifUrl = "http://porch/";
            settings.cameras[0].triggers = {"camera"};
        });
        home.pass(1min);
    }

    PlainReply answer(const PlainRequest& request, const std::stop_token& stop) {
        QByteArray inner = "<Done/>";
        if (request.body.contains("<GetServices")) {
            inner.clear();
            for (const QByteArray service : {"media", "events"})
                inner += "<Service><Namespace>http://www.onvif.org/ver10/" + service +
                         "/wsdl</Namespace><XAddr>http://192.0.2.9:2020/service</XAddr></Service>";
        } else if (request.body.contains("<CreatePullPointSubscription")) {
            ++subscriptions;
            inner = "<SubscriptionReference><Address>http://192.0.2.9:1025/pull</Address></SubscriptionReference>";
        } else if (request.body.contains("<SetSynchronizationPoint")) {
            report("Initialized");
        } else if (request.body.contains("<PullMessages")) {
            pulledAtPort = request.address.port;
            if (pulledAtPort != servesPullsAt)
                return {404};
            for (const TimePoint end = now() + 2s;
                 waiting.isEmpty() && now() < end && pauseUntil(now() + 100ms, stop);) {
            }
            inner = "<PullMessagesResponse>" + std::exchange(waiting, {}) + "</PullMessagesResponse>";
        }
        return {200, {}, "<Envelope><Body>" + inner + "</Body></Envelope>"};
    }
    void report(const QByteArray& operation) {
        waiting += notification(OnvifEvents::motionTopic, {"IsMotion", seesMotion ? "true" : "false"}, operation);
    }
    void setMotion(bool moves) {
        seesMotion = moves;
        report("Changed");
    }

    QByteArray waiting;
    bool seesMotion = false;
    int subscriptions = 0;
    int pulledAtPort = 0;
    int servesPullsAt = 1025;
    SimulatedHome home;
    WallTime start = wallTimeNow();
};

TEST_F(OwnDetector, IsBelievedFromTheStartWhileThePictureIsStill) {
    EXPECT_EQ(home.timeCalled(Coverage::Idle, {start + 1000, start + 45'000}), 44s);
    EXPECT_EQ(home.events.count("clip.saved"), 0);
    EXPECT_EQ(pulledAtPort, 1025);
}

TEST_F(OwnDetector, BehindAForwardedPortIsPulledAtThatPort) {
    servesPullsAt = 8080;
    home.change([](Settings& settings) { settings.cameras[0].onvifUrl = "http://porch:8080/"; });
    home.pass(1min);
    EXPECT_EQ(pulledAtPort, 8080);
    EXPECT_EQ(home.events.count("subscription.down"), 0);
}

TEST_F(OwnDetector, HoldsOneEventAndOneClipForAsLongAsItsState) {
    const WallTime from = wallTimeNow();
    setMotion(true);
    home.pass(3min);
    setMotion(false);
    home.pass(1min);
    EXPECT_EQ(home.events.count("trigger.start"), 1);
    EXPECT_EQ(home.events.count("clip.saved"), 1);
    EXPECT_EQ(home.timeCalled(Coverage::Recorded, {from, from + 180'000}), 3min);
}

TEST_F(OwnDetector, ThatSaysNothingOfAWalkerLosesNoSecondOfTheWalk) {
    const TimeRange walk = home.letSomebodyWalk();
    home.pass(1min);
    EXPECT_EQ(home.timeCalled(Coverage::Recorded, walk), 20s);
    EXPECT_EQ(home.events.count("camera.note"), 1);
    EXPECT_EQ(subscriptions, 2);
    EXPECT_THAT(home.told(), testing::ElementsAre("motion.start"));
}

} // namespace
} // namespace watchpost::test
