// Arrivals, posters, parked cars and unnamed motion, in painted frames with a model that is told what to see.
#include "camera/motion/luma.h"
#include "camera/trigger/visit_events.h"
#include "core/simulation.h"
#include "core/sleep.h"
#include "tests/support/waiting.h"

#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

extern "C" {
#include <libavutil/frame.h>
}

namespace watchpost::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

cv::Mat patternOf(cv::Size size, int seed) {
    cv::Mat coarse(size / 8, CV_8U);
    cv::RNG(seed).fill(coarse, cv::RNG::UNIFORM, 50, 220);
    cv::Mat pattern;
    cv::resize(coarse, pattern, size, 0, 0, cv::INTER_NEAREST);
    return pattern;
}

/// A thing in the picture. The model sees it only if it has a label.
struct Thing {
    QString label;
    cv::Rect place;
    double score = 0.6;
    int pattern = 7;
};

Thing carAt(int x, const QString& label = "car") { return {label, {x, 120, 64, 40}}; }

class Street : public testing::Test {
protected:
    static constexpr int width = 320;
    static constexpr int height = 240;

    Street() {
        bus.on<event::ActivityBegan>(&bus, [this](const Activity& one) { told << eventWord(one, true); });
        bus.on<event::ActivityEnded>(&bus, [this](const Activity& one) { told << eventWord(one, false); });
    }

    static QString eventWord(const Activity& one, bool began) {
        const char* what = one.source == Activity::Source::Track  ? "track"
                           : one.source == Activity::Source::Area ? "area"
                                                                  : "loitering";
        return QString(began ? "+" : "-") + what;
    }

    /// Shows the things for one frame, and looks at it if a live camera would.
    void show(const std::vector<Thing>& things, const std::function<void(cv::Mat&)>& weather = {}) {
        time += frameGap;
        const std::shared_ptr<AVFrame> frame(av_frame_alloc(), [](AVFrame* owned) { av_frame_free(&owned); });
        frame->width = width;
        frame->height = height;
        frame->format = AV_PIX_FMT_GRAY8;
        ASSERT_EQ(av_frame_get_buffer(frame.get(), 0), 0);
        cv::Mat luma = lumaPlaneOf(*frame);
        ground.copyTo(luma);
        std::vector<Sighting>& seen = sightings[time];
        for (const Thing& thing : things) {
            const cv::Rect part = thing.place & cv::Rect(0, 0, width, height);
            if (part.empty())
                continue;
            patternOf(thing.place.size(), thing.pattern)(part - thing.place.tl()).copyTo(luma(part));
            if (!thing.label.isEmpty() && part == thing.place)
                seen.push_back({{thing.label,
                                 thing.score,
                                 {1.0 * part.x / width, 1.0 * part.y / height, 1.0 * part.width / width,
                                  1.0 * part.height / height}}});
        }
        if (weather)
            weather(luma);
        const Motion motion = detector.analyse(reducer.reduce(*frame));
        frames.note(frame, time, motion);
        tracker.noteBlobs(frames.takeBlobs(), time);
        wasInDoubt |= tracker.unnamed().since(time).has_value();
        const TimePoint due = std::max(visits.wantsLook() ? time : tracker.nextLook(motion.boxes, time), time - 1s);
        const bool wantsStill = tracker.wantsStillFrames(time) || visits.wantsLook();
        if (const auto next = frames.find(std::max(due, notBefore), tracker.choiceOfFrame(), wantsStill);
            next && isLooking) {
            notBefore = next->captured + 1ms;
            visits.take(tracker.take({.frame = *next, .sightings = sightings[next->captured]}, camera));
        }
    }
    void hold(Duration span, const std::vector<Thing>& things, const std::function<void(cv::Mat&)>& weather = {}) {
        for (const TimePoint end = time + span; time < end;)
            show(things, weather);
    }
    void drive(int from, int to, int step, const QString& label = "car") {
        for (int x = from; x <= to; x += step)
            show({carAt(x, label)});
    }
    void rain(cv::Mat& luma) {
        for (int drop = 0; drop < 150; ++drop)
            luma(cv::Rect(dice.uniform(0, width - 2), dice.uniform(0, height - 14), 2, 14)) += 70;
    }
    [[nodiscard]] qsizetype tracks() const { return told.count("+track"); }

    Simulation simulation;
    cv::Mat ground = patternOf({width, height}, 1);
    cv::RNG dice{3};
    Duration frameGap = 100ms;
    TimePoint time = now();
    TimePoint notBefore;
    bool isLooking = true;
    bool wasInDoubt = false;
    std::map<TimePoint, std::vector<Sighting>> sightings;
    CameraSettings camera;
    LumaReducer reducer;
    MotionDetector detector;
    MovingFrames frames;
    Tracker tracker;
    QStringList told;
    EventBus bus;
    VisitEvents visits{camera, bus};
};

TEST_F(Street, AParkedCarLeavesAnAreaThatIsDeleted) {
    camera.places = {{.name = "Bay", .area = QPolygonF(QRectF(0.3, 0.5, 0.5, 0.4))}};
    hold(3s, {});
    drive(0, 120, 8);
    hold(30s, {carAt(120)});
    ASSERT_THAT(told, ElementsAre("+track", "+area", "-track"));
    camera.places.clear();
    hold(70s, {carAt(120)});
    EXPECT_THAT(told, ElementsAre("+track", "+area", "-track", "-area"));
}

TEST_F(Street, ACarThatStandsWhereNothingStoodHasArrivedThoughNoLookSawItMove) {
    hold(3s, {});
    drive(-60, 100, 10, {});
    hold(1s, {carAt(100)}, [this](cv::Mat& luma) { luma(cv::Rect(0, 0, 20, 20)) = dice.uniform(0, 255); });
    EXPECT_EQ(tracks(), 1);
}

TEST_F(Street, ACarThatClearsItsOwnLengthBetweenFramesIsOneTrack) {
    frameGap = 200ms;
    hold(3s, {});
    drive(-60, width, 62);
    EXPECT_EQ(tracks(), 1);
}

TEST_F(Street, ACarFromAboveIsACarUnlessSomebodyCouldCarryIt) {
    hold(3s, {});
    for (int x = 0; x < 200; x += 10)
        show({carAt(x, "suitcase"), {"person", {x + 66, 80, 24, 80}}});
    EXPECT_THAT(tracker.objects(time), ElementsAre(testing::Field(&Detection::label, "person")));
    hold(5s, {});
    drive(0, 200, 10, "cell phone");
    EXPECT_THAT(tracker.objects(time), ElementsAre(testing::Field(&Detection::label, "car")));
}

TEST_F(Street, APosterInTheRainIsNoVisitorAndNothingIsInDoubt) {
    const Thing poster{"person", {40, 60, 40, 104}, 0.9};
    hold(3s, {poster});
    hold(50s, {poster}, [this](cv::Mat& luma) { rain(luma); });
    EXPECT_EQ(tracks(), 0);
    EXPECT_FALSE(wasInDoubt);
}

TEST_F(Street, AVisitorsTrackDoesNotPassToAPosterAtTheEdge) {
    const Thing poster{"person", {270, 60, 40, 104}, 0.9};
    hold(3s, {poster});
    for (int x = 100; x < 340; x += 8)
        show({poster, {"person", {x, 64, 40, 104}, 0.8, 9}});
    hold(10s, {poster});
    EXPECT_THAT(told, ElementsAre("+track", "-track"));
}

TEST_F(Street, AParkedCarIsNoVisitorWhenTheCameraTurnsOrALightComesOn) {
    const cv::Mat wide = patternOf({4 * width, height}, 2);
    ground = wide.colRange(0, width) / 12;
    hold(3s, {});
    ground = wide.colRange(0, width);
    const auto flicker = [this](cv::Mat& luma) { luma(cv::Rect(0, 0, 20, 20)) = dice.uniform(0, 255); };
    hold(3s, {carAt(200)}, flicker);
    for (int x = 0; x <= 160; x += 20) {
        ground = wide.colRange(x, x + width);
        show({carAt(200 - x)});
    }
    hold(3s, {carAt(40)}, flicker);
    EXPECT_EQ(tracks(), 0);
}

TEST_F(Street, WhatTravelsAndHasNoNameIsInDoubtButANamedAnimalIsNot) {
    hold(3s, {});
    drive(0, 250, 8, "dog");
    hold(30s, {});
    EXPECT_FALSE(wasInDoubt);
    drive(0, 250, 8, {});
    EXPECT_TRUE(wasInDoubt);
    EXPECT_EQ(tracks(), 0);
}

TEST_F(Street, ASwayingBranchAndAPassingLightAreNotInDoubt) {
    hold(3s, {});
    for (int x = 0; x < 260; x += 8)
        show({}, [x](cv::Mat& luma) { luma(cv::Rect(x, 100, 60, 60)) += 35; });
    for (int frame = 0; frame < 200; ++frame)
        show({carAt(100 + qRound(10 * std::sin(frame / 3.0)), {})});
    EXPECT_FALSE(wasInDoubt);
}

class Kerb : public Street {
protected:
    Kerb() { camera.places = {{.name = "Kerb", .area = QPolygonF(QRectF(0.3, 0.5, 0.4, 0.5)), .loiter = 40s}}; }

    /// Holds the things while the virtual clock runs, so that a stay's deadline can fire.
    void wait(Duration span, const std::vector<Thing>& things) {
        simulation.run([&]() -> Async<> {
            const Task<> timing = spawn("places", visits.run());
            for (const TimePoint end = time + span; time < end;) {
                co_await sleep(frameGap);
                show(things);
            }
            timing.cancel();
            co_await sleep(1ms);
        });
    }
    void park() {
        hold(3s, {});
        drive(0, 130, 10);
        wait(90s, {carAt(130)});
        ASSERT_THAT(told, ElementsAre("+track", "+area", "-track", "+loitering"));
        told.clear();
        tracker.endEvent();
    }
};

TEST_F(Kerb, AParkedCarLoitersAndLeavesOnlyWhenItDrivesOff) {
    park();
    hold(15min, {carAt(130, {})});
    EXPECT_THAT(told, IsEmpty()) << "the model no longer sees it, but the picture does";
    drive(130, 340, 5);
    hold(5s, {});
    EXPECT_THAT(told, ElementsAre("+track", "-loitering", "-area", "-track"));
}

TEST_F(Kerb, AParkedCarThatWentUnseenIsFoundToHaveLeft) {
    park();
    isLooking = false;
    drive(130, 340, 10);
    hold(5s, {});
    isLooking = true;
    hold(12min, {});
    EXPECT_THAT(told, ElementsAre("-loitering", "-area"));
}

} // namespace
} // namespace watchpost::test
