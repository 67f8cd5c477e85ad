// The tracker and the places, on made-up sightings.
#include "camera/settings/config_file.h"
#include "camera/track/assignment.h"
#include "camera/track/geometry.h"
#include "camera/track/places.h"
#include "camera/track/tracker.h"
#include "camera/track/visit_builder.h"
#include "camera/trigger/visit_events.h"
#include "core/simulation.h"
#include "core/sleep.h"
#include "tests/support/seeds.h"
#include "tests/support/waiting.h"

#include <gmock/gmock.h>

#include <numeric>

namespace watchpost::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using Passing = Visit::Passage::Kind;

QRectF standingAt(double x) { return {x - 0.02, 0.4, 0.04, 0.2}; }

Sighting seenAt(double x, const QString& label = "person", double score = 0.6, float shade = 0.5) {
    Sighting one{{label, score, standingAt(x)}};
    one.colours.fill(shade);
    return one;
}

class Tracking : public testing::Test {
protected:
    Tracker::Changes look(std::vector<Sighting> sightings, bool inMotion = true) {
        time += 200ms;
        Tracker::Look one{.frame = {.captured = time}, .sightings = std::move(sightings)};
        if (inMotion)
            one.frame.boxes = {{0, 0, 1, 1}};
        const Tracker::Changes changes = tracker.take(one, camera);
        started += changes.startedTracks.size();
        ended += changes.endedTracks.size();
        return changes;
    }
    void walk(const QString& label, double from, int steps) {
        for (int step = 0; step < steps; ++step)
            look({seenAt(from + (0.015 * step), label)});
    }

    Tracker tracker;
    CameraSettings camera;
    TimePoint time;
    std::size_t started = 0;
    std::size_t ended = 0;
};

TEST_F(Tracking, TwoWhoPassEachOtherKeepTheirIdentities) {
    qint64 goingRight = 0;
    for (int step = 0; step <= 40; ++step) {
        std::vector sightings{seenAt(0.2 + (0.015 * step), "person", 0.6, 0.2F)};
        if (std::abs(step - 20) > 2) // The second is hidden behind the first.
            sightings.push_back(seenAt(0.8 - (0.015 * step), "person", 0.6, 0.8F));
        look(sightings);
        if (step == 10)
            goingRight = std::ranges::min(tracker.objects(time), {}, [](const auto& one) { return one.box.x(); }).track;
    }
    EXPECT_EQ(started, 2U);
    EXPECT_EQ(std::ranges::max(tracker.objects(time), {}, [](const auto& one) { return one.box.x(); }).track,
              goingRight);
}

TEST_F(Tracking, ATrackMovesOnBetweenLooksAndLeavesNoLabelBehind) {
    walk("person", 0.2, 10);
    EXPECT_NEAR(tracker.objects(time + 400ms).at(0).box.center().x(), 0.2 + (0.015 * 11), 0.005);
    look({});
    look({});
    EXPECT_THAT(tracker.objects(time), IsEmpty());
}

TEST_F(Tracking, AParkedCarUnderMovingLightStartsNothingUntilItMoves) {
    for (int step = 0; step < 50; ++step)
        look({seenAt(0.5 + (step % 2 * 0.001), "car", 0.9)});
    EXPECT_EQ(started, 0U);
    EXPECT_EQ(look({seenAt(0.5, "car", 0.9)}).nearMiss.text, "car, which did not move");
    walk("car", 0.5, 6);
    EXPECT_EQ(started, 1U);
}

TEST_F(Tracking, SomeoneWhoStandsIsFollowedWithRareLooks) {
    walk("person", 0.2, 10);
    for (int step = 0; step < 300; ++step)
        look({seenAt(0.335)}, false);
    EXPECT_EQ(started, 1U);
    EXPECT_EQ(ended, 0U);
    EXPECT_GE(tracker.nextLook({}, time), time + 2s);
    EXPECT_LT(tracker.nextLook({standingAt(0.9)}, time), tracker.nextLook({}, time))
        << "a newcomer is looked at sooner";
}

TEST_F(Tracking, SomeoneWhoStopsBetweenRareLooksIsNotLost) {
    walk("person", 0.2, 10);
    for (int check = 0; check < 5; ++check) {
        time += 2s;
        look({seenAt(0.35)}, false);
    }
    EXPECT_EQ(started, 1U);
    EXPECT_EQ(ended, 0U);
}

TEST_F(Tracking, ANearMissSaysWhy) {
    EXPECT_EQ(look({seenAt(0.5, "person", 0.385)}).nearMiss.text, "person at 0.38, below 0.43");
    EXPECT_CONTAINS(look({seenAt(0.5, "cow", 0.8)}).nearMiss.text, "not among the objects that count");
    camera.motion.masks = {QPolygonF(QRectF(0, 0, 1, 1))};
    EXPECT_EQ(look({seenAt(0.5)}).nearMiss.text, "person, outside the zones");
}

TEST_F(Tracking, SmallMotionInAWideViewIsCroppedTo) {
    const QRectF motion(0.8, 0.3, 0.01, 0.05);
    const QRectF crop = tracker.cropFor({.captured = time, .boxes = {motion}}, {1920, 1080});
    EXPECT_TRUE(crop.contains(motion));
    EXPECT_LT(crop.width(), 0.4);
}

TEST(Pairing, CostsNoMoreThanTheBestOfAllPermutations) {
    constexpr double unpaired = 12;
    for (int seed = 0; seed < 200; ++seed) {
        Dice dice(seed);
        std::vector costs(4, std::vector<double>(4));
        for (auto& row : costs)
            std::ranges::generate(row, [&] { return static_cast<double>(dice.between(0, 30)); });
        double best = 1000;
        std::array<std::size_t, 4> order{0, 1, 2, 3};
        for (int permutation = 0; permutation < 24; ++permutation) {
            double total = 0;
            for (std::size_t row = 0; row < 4; ++row)
                total += std::min(costs[row][order.at(row)], unpaired);
            best = std::min(best, total);
            std::ranges::next_permutation(order);
        }
        double total = 0;
        for (std::size_t row = 0; const std::optional<std::size_t> column : cheapestPairing(costs, unpaired)) {
            total += column ? costs[row][*column] : unpaired;
            ++row;
        }
        ASSERT_EQ(total, best) << seed;
    }
}

std::vector<Passing> passingsOf(const PlaceSettings& place, const std::vector<double>& way) {
    PlaceWatcher watcher;
    std::vector<Passing> kinds;
    for (const double x : way)
        std::ranges::transform(watcher.step(standingAt(x), {place}), std::back_inserter(kinds), &Visit::Passage::kind);
    return kinds;
}

TEST(Places, SomeoneWhoWaversOnALineCrossesItOnce) {
    const PlaceSettings upward{"Gate", QPolygonF({QPointF(0.5, 1), QPointF(0.5, 0)})};
    EXPECT_THAT(passingsOf(upward, {0.4, 0.505, 0.495, 0.505, 0.495, 0.6}), ElementsAre(Passing::CrossedRight));
    EXPECT_THAT(passingsOf(upward, {0.6, 0.495, 0.6}), IsEmpty());
    EXPECT_THAT(passingsOf(upward, {0.6, 0.4, 0.6}), ElementsAre(Passing::CrossedLeft, Passing::CrossedRight));
    EXPECT_THAT(passingsOf({"Short", QPolygonF({QPointF(0.5, 0.3), QPointF(0.5, 0)})}, {0.4, 0.6}), IsEmpty());
}

TEST(Places, SomeoneWhoWaversOnAnEdgeEntersOnce) {
    const PlaceSettings door{.name = "Door", .area = QPolygonF(QRectF(0.5, 0, 0.5, 1))};
    EXPECT_THAT(passingsOf(door, {0.4, 0.505, 0.495, 0.505, 0.6, 0.4}), ElementsAre(Passing::Entered, Passing::Left));
}

TEST(Places, AreReadWrittenAndChecked) {
    const QByteArray camera = "[[camera]]\nurl = 'rtsp://a/'\n";
    const Settings settings =
        parseConfig(camera + "places = [{ name = 'Gate', line = [[0.5, 0], [0.5, 1]] },\n"
                             "{ name = 'Door', area = [[0, 0.5], [0.3, 0.5], [0.3, 1]], loiter_s = 30 }]",
                    "c.toml");
    EXPECT_EQ(settings.cameras[0].places.at(1).loiter, 30s);
    EXPECT_EQ(parseConfig(formatConfig(settings), "c.toml"), settings);
    EXPECT_THAT([&] { return parseConfig(camera + "places = [{ name = 'Gate' }]", "c.toml"); },
                testing::ThrowsMessage<ConfigError>(testing::HasSubstr("either a line or an area")));
}

TEST(Places, LoiteringIsToldOnceAndOnlyOfSomeoneWhoIsSeenToBeStillThere) {
    Simulation simulation;
    const CameraSettings camera{.places = {{.name = "Door", .area = QPolygonF(QRectF(0.5, 0, 0.5, 1)), .loiter = 30s}}};
    EventBus bus;
    std::vector<std::pair<qint64, Duration>> loiterers;
    const TimePoint start = now();
    bus.on<event::ActivityBegan>(&bus, [&](const Activity& passed) {
        if (passed.source == Activity::Source::Loitering)
            loiterers.emplace_back(passed.track, now() - start);
    });
    VisitEvents visits(camera, bus);
    simulation.run([&]() -> Async<> {
        const Task<> timing = spawn("places", visits.run());
        const std::vector<Detection> both{{"person", 1, standingAt(0.6), 1}, {"person", 1, standingAt(0.8), 2}};
        visits.take({.time = now(), .steps = both, .startedTracks = both});
        for (int look = 0; look < 20; ++look) {
            co_await sleep(4s);
            visits.take({.time = now(), .steps = {both[0]}});
        }
        timing.cancel();
        co_await sleep(1s);
    });
    EXPECT_THAT(loiterers, ElementsAre(std::pair<qint64, Duration>(1, 32s)));
}

TEST(Visits, ALongPathIsThinnedAndKeepsItsTurn) {
    VisitBuilder builder({"person", 1, standingAt(0), 1}, TimePoint());
    for (int step = 0; step <= 1000; ++step)
        builder.addStep({"person", 1, standingAt(0.9 - (std::abs(step - 500) * 0.001)), 1}, TimePoint() + step * 100ms);
    EXPECT_EQ(builder.visit().path.size(), Visit::usualPoints);
    EXPECT_NEAR(std::ranges::max(builder.visit().path, {}, [](const auto& point) { return point.feet.x(); }).feet.x(),
                0.9, 0.001);
}

} // namespace
} // namespace watchpost::test
