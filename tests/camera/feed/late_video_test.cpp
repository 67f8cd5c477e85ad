// Video that the network, the decoder or its reordering has held up.
#include "camera/feed/feed.h"
#include "camera/media/demuxer.h"
#include "camera/source/delay_meter.h"
#include "camera/video/decode_loop.h"
#include "camera/video/stream.h"
#include "core/sleep.h"
#include "tests/support/run_on_loop.h"
#include "tests/support/station_fixture.h"

namespace watchpost::test {
namespace {

class Delays : public testing::TestWithParam<bool> {
protected:
    /// Frames that were made 100 ms apart, and arrive `gap` apart. Returns the last one's delay in milliseconds.
    qint64 after(int frames, Duration gap) {
        Duration delay{};
        for (int i = 0; i < frames; ++i)
            delay = meter.measure(GetParam() ? std::optional(stamp += 0.1) : std::nullopt, arrival += gap);
        return toMilliseconds(delay);
    }

    DelayMeter meter;
    double stamp = 0;
    TimePoint arrival;
};

TEST_P(Delays, ABurstIsDatedBackAndEndsOnTime) {
    EXPECT_EQ(after(20, 100ms), 0);
    EXPECT_EQ(after(1, 4100ms), 4000);
    EXPECT_EQ(after(20, 0ms), 2000);
    EXPECT_EQ(after(10, 50ms), 1500) << "a slow link catches up slowly";
    EXPECT_EQ(after(15, 0ms), 0);
    EXPECT_EQ(after(5, 100ms), 0);
}

TEST_P(Delays, ACameraThatOnlyPausedIsForgiven) {
    after(20, 100ms);
    EXPECT_EQ(after(1, 1600ms), 1500);
    EXPECT_EQ(after(10, 100ms), GetParam() ? 1500 : 0);
    EXPECT_EQ(after(45, 100ms), 0);
}

TEST_P(Delays, AClockThatRunsSlowIsNoDelay) {
    EXPECT_EQ(after(500, 160ms), 0);
    EXPECT_EQ(after(50, 300ms), 0);
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutStamps, Delays, testing::Bool());

/// Wants only keyframes, and can make one decoder stick at its tenth packet.
class PickyOutlet final : public Outlet {
public:
    std::unique_ptr<FrameWatcher> makeWatcher() override { return std::make_unique<Watcher>(*this); }

    std::atomic<bool> sticks = false;
    std::atomic<bool> released = false;

private:
    struct Watcher final : FrameWatcher {
        explicit Watcher(PickyOutlet& owner) : outlet(owner) {}
        bool wants(const Packet& packet) override {
            if (++packets == 10 && outlet.sticks.exchange(false))
                outlet.released.wait(false);
            return packet.keyframe();
        }
        void look(const FramePtr& /*frame*/, const Packet& /*packet*/) override {}
        PickyOutlet& outlet;
        int packets = 0;
    };
};

using LateVideo = StationTest;

TEST_F(LateVideo, ADecoderThatIsStuckLosesItsCameraAndANewConnectionTakesOver) {
    const TcpServer web(healthyMjpeg);
    const auto outlet = std::make_shared<PickyOutlet>();
    outlet->sticks = true;
    Feed feed(outlet);
    QObject listener;
    QStringList reasons;
    QObject::connect(&feed, &Feed::statusChanged, &listener, [&] { reasons << feed.status().reason; });
    feed.configure({}, {{{Limit::Decode, 1s}, {Limit::Cleanup, 100ms}}});
    const Task<> running = spawn("feed", feed.run({.url = web.url()}, web.url()));
    EXPECT_TRUE(
        eventually([&] { return web.connections() == 2 && feed.live() && runtime.abandonedThreads().size() == 1; }));
    EXPECT_TRUE(reasons.contains("video arrives, but its decoder has done nothing for 1.0 s (decode deadline)"));
    outlet->released = true;
    outlet->released.notify_all();
    running.cancel();
    ASSERT_EVENTUALLY(running.done() && runtime.abandonedThreads().empty());
}

TEST_F(LateVideo, PicturesHeldBackAcrossASkippedGroupDoNotPassForNew) {
    const QString file = folder.filePath("reordered.ts");
    // Black for three groups of two seconds, then white.
    ASSERT_EQ(runTool("ffmpeg",
                      "-f lavfi -i color=black:s=160x120:r=10:d=8,negate=enable='gte(t,6)' -c:v libx264 -bf 2 -g 20 "
                      "-sc_threshold 0 FILE",
                      file),
              "");
    PickyOutlet outlet;
    DecodeLoop loop(outlet);
    const auto input = openVideoFile(file);
    Demuxer demuxer(*input);
    int fresh = 0;
    for (int frame = 0; auto packet = demuxer.next(); ++frame) {
        packet->arrival = TimePoint(frame * 100ms);
        outlet.demand.framesAskedFor = frame < 5 || frame >= 60 ? 1 : 0;
        loop.handle(*packet, false);
        if (outlet.screen.frameCaptured() >= TimePoint(6s)) {
            ++fresh;
            EXPECT_GT(Renderer().render(*outlet.screen.frame(), usualSize).pixelColor(0, 0).lightness(), 200) << frame;
        }
    }
    EXPECT_GT(fresh, 10);
}

TEST_F(LateVideo, TheBurstAfterAStallIsRecognisedAndNeverShownAsLive) {
    const RtspServer server;
    Relay relay(server.port());
    start({.limits = {{{Limit::Grab, 1s}}}, .cameras = {cameraAt(relay.url("/cam"))}});
    Outlet& outlet = camera().outlet();
    outlet.screen.setView(usualSize);
    ASSERT_TRUE(flows(20));
    relay.holdsNewCallers = true;
    relay.mode = Relay::Mode::Stall;
    ASSERT_EVENTUALLY(!live());
    keepRunningFor(2s);
    const TimePoint mended = now();
    std::optional<TimePoint> firstLive;
    QObject::connect(&camera(), &Camera::frameArrived,
                     [&] { firstLive = firstLive.value_or(outlet.screen.frameCaptured()); });
    relay.mode = Relay::Mode::Pass;
    ASSERT_TRUE(flows(70));
    EXPECT_GT(firstLive, mended - Packet::lateAfter);
    EXPECT_TRUE(outlet.inBurst(mended + 1s));
    stop();
}

struct Arrival {
    TimePoint time;
    Duration delay{};
};
struct Verdict {
    qint64 shed;
    bool catchingUp;
};

/// The packets carry their own times and the decoder is held still, so the machine's speed plays no part.
Async<Verdict> deliverToAStuckDecoder(std::vector<Arrival> arrivals) {
    const auto outlet = std::make_shared<PickyOutlet>();
    outlet->sticks = true;
    std::atomic<bool> sent = false;
    const auto send = [&](PacketSink& sink, const std::stop_token&) {
        Packet packet = Packet::ofPicture(Track::of(Track::Picture::Jpeg), jpeg());
        for (const Arrival& arrival : arrivals) {
            packet.arrival = arrival.time;
            packet.delay = arrival.delay;
            sink.take(packet);
        }
        sent = true;
    };
    Stream stream({send}, outlet);
    while (!sent)
        co_await sleep(5ms);
    const Verdict verdict{outlet->counts.shed, stream.catchingUp()};
    outlet->released = true;
    outlet->released.notify_all();
    Budget cleanup("cleanup", patience);
    co_await stream.close(cleanup);
    co_return verdict;
}

TEST_F(LateVideo, ABurstIsBlamedOnThisComputerOnlyIfItsDecoderStaysBehind) {
    const auto shedBy = [](Duration end) {
        std::vector<Arrival> arrivals;
        for (Duration made{}; made < end; made += 50ms) {
            const Duration arrived = std::max<Duration>(made, 3s + made / 5); // Held for three seconds.
            arrivals.push_back({TimePoint(arrived), arrived - made});
        }
        return runOnLoop(deliverToAStuckDecoder(arrivals)).shed;
    };
    EXPECT_EQ(shedBy(5400ms), 0);
    EXPECT_GT(shedBy(5600ms), 0) << "it has had a second, and half of the backlog's length";
}

TEST_F(LateVideo, AConnectionThatIsOnTimeAgainIsKeptWhileItsDecoderIsOnTheBacklog) {
    const TimePoint begun = now() - 1min;
    std::vector<Arrival> arrivals(10, {begun});
    arrivals.push_back({begun, 2h});
    EXPECT_FALSE(runOnLoop(deliverToAStuckDecoder(arrivals)).catchingUp) << "it has brought nothing for a minute";
    arrivals.push_back({begun + 30min});
    EXPECT_TRUE(runOnLoop(deliverToAStuckDecoder(arrivals)).catchingUp);
    arrivals.back() = {begun + 2h};
    EXPECT_FALSE(runOnLoop(deliverToAStuckDecoder(arrivals)).catchingUp) << "the decoder has had its time";
}

TEST(Backlog, PicturesThatABurstLeavesNoTimeToShowAreNotCounted) {
    Outlet outlet;
    outlet.screen.setView({80, 60});
    outlet.latest.burstUntil = TimePoint::max();
    DecodeLoop loop(outlet);
    Packet waited = Packet::ofPicture(Track::of(Track::Picture::Jpeg), jpeg());
    waited.arrival -= 1s;
    for (int frame = 0; frame < 50; ++frame)
        loop.handle(waited, true);
    EXPECT_EQ(outlet.counts.decoded, 50);
    EXPECT_EQ(outlet.counts.shed, 0);
}

} // namespace
} // namespace watchpost::test
