// The tracks of one person who was hidden for a moment make one visit.
#include "camera/trigger/visit_events.h"
#include "core/simulation.h"

#include <gmock/gmock.h>

namespace watchpost::test {
namespace {

class Joining : public testing::Test {
protected:
    Joining() {
        bus.on<event::VisitChanged>(&bus,
                                    [this](const auto& changed) { stored[changed.visit.mark()] = changed.visit; });
    }

    /// The track is seen for two seconds. `bin` is the one part of the histogram that the person fills.
    void walk(qint64 track, double x, std::size_t bin, bool starts = true) {
        Appearance appearance;
        for (std::size_t band = 0; band < Appearance::bands; ++band)
            appearance.histogram.at((band * Appearance::binsInBand) + bin) = 1;
        for (int step = 0; step < 10; ++step) {
            simulation.advance(200ms);
            const Detection seen{"person", 0.9, {x + (step * 0.005), 0.4, 0.05, 0.2}, track};
            visits.take({.time = now(),
                         .steps = {seen},
                         .appearances = {{track, appearance}},
                         .startedTracks = starts && step == 0 ? std::vector{seen} : std::vector<Detection>()});
        }
    }
    void end(qint64 track) { visits.take({.time = now(), .endedTracks = {{.track = track}}}); }

    Simulation simulation;
    CameraSettings camera;
    EventBus bus;
    VisitEvents visits{camera, bus};
    std::map<QString, Visit> stored;
};

TEST_F(Joining, TheSameLooksAtTheSamePlaceGoOnAndTheGapShowsNobody) {
    walk(1, 0.3, 0);
    simulation.advance(3s);
    end(1);
    walk(2, 0.4, 0);
    ASSERT_EQ(stored.size(), 1U);
    const Visit& visit = stored.begin()->second;
    EXPECT_EQ(visit.end - visit.start, 6800);
    EXPECT_TRUE(visit.boxAt(3000).isEmpty());
    EXPECT_NEAR(visit.boxAt(5000).left(), 0.4, 0.002);
}

TEST_F(Joining, OtherLooksAnotherPlaceOrALongPauseMakeANewVisit) {
    for (const auto& [track, x, bin, gap] :
         {std::tuple{1, 0.1, 0, 1s}, {2, 0.15, 5, 1s}, {3, 0.8, 5, 8s}, {4, 0.85, 5, 1s}}) {
        walk(track, x, bin);
        simulation.advance(gap);
        end(track);
    }
    EXPECT_EQ(stored.size(), 4U);
}

TEST_F(Joining, ALostTrackThatComesBackAfterAllGetsAVisitOfItsOwn) {
    walk(1, 0.3, 0);
    simulation.advance(1s);
    walk(2, 0.35, 0);
    EXPECT_EQ(stored.size(), 1U);
    walk(1, 0.3, 0, false);
    end(1);
    end(2);
    EXPECT_EQ(stored.size(), 2U);
}

} // namespace
} // namespace watchpost::test
