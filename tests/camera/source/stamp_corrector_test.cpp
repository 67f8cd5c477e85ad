// A camera whose clock runs at the wrong rate, on a pretend network.
#include "camera/recording/timeline.h"
#include "camera/source/delay_meter.h"
#include "camera/source/stamp_corrector.h"

#include <gtest/gtest.h>

#include <random>

namespace watchpost::test {
namespace {

struct Filming {
    /// The camera's stamp, and the arrival, for each true time.
    std::function<double(double)> stampAt = [](double time) { return time; };
    std::function<double(double)> arrivalAt = [](double time) { return time; };
    double seconds = 120;

    struct Outcome {
        double worstError = 0;   ///< Of a frame's time in the clip, once fifteen seconds have passed.
        double longestFrame = 0; ///< After the first second, in which a fast clock can pass for a burst.
        bool touched = false;
    };

    [[nodiscard]] Outcome run() const {
        StampCorrector corrector;
        DelayMeter meter;
        Timeline timeline;
        Outcome outcome;
        double arrival = 0;
        double last = 0;
        for (int frame = 0; frame < seconds * 15; ++frame) {
            const double time = frame / 15.0;
            arrival = std::max(arrival, arrivalAt(time));
            const TimePoint at = TimePoint(1h) + std::chrono::microseconds(std::llround(arrival * 1e6));
            const double stamp = corrector.correct(stampAt(time), at);
            const Duration delay = meter.measure(stamp, at);
            if (delay > 0s)
                corrector.noteDelay();
            const double placed = timeline.place(stamp, arrival - toSeconds(delay));
            outcome.touched |= stamp != stampAt(time);
            outcome.worstError = std::max(outcome.worstError, time > 15 ? std::abs(placed - time) : 0);
            outcome.longestFrame = std::max(outcome.longestFrame, time > 1 ? placed - last : 0);
            last = placed;
        }
        return outcome;
    }
};

TEST(WrongClockRate, OfSoundIsMendedByItsVideoWhateverTheNetworkDoes) {
    for (const double rate : {0.99, 0.997, 1.0, 1.01}) {
        std::mt19937 random(1);
        const auto arrivalOf = [&](double time) {
            const double slowNetwork = std::clamp((time - 60) / 40, 0.0, 0.5);
            return TimePoint(1h) + Milliseconds(std::llround(
                                       1000 * (time + slowNetwork + std::exponential_distribution(200.0)(random))));
        };
        SoundCorrector corrector;
        double worstError = 0;
        for (int packet = 0; packet < 50 * 300; ++packet) {
            const double time = packet / 50.0;
            if (packet % 5 == 0)
                corrector.noteVideo(time, arrivalOf(time));
            worstError = std::max(worstError, std::abs(corrector.correct(time * rate, arrivalOf(time)) - time));
        }
        EXPECT_LT(worstError, rate == 1 ? 1e-6 : 0.17) << rate;
    }
}

TEST(WrongClockRate, IsLearntSoThatClipsAreSmoothAndOfTheTrueLength) {
    for (const double rate : {0.1, 0.5, 0.7, 0.9, 1.2, 2.0, 10.5}) {
        std::mt19937 random(1);
        const auto outcome = Filming{
            [=](double time) { return 500 + (time * rate); },
            [&](double time) {
                return time + (time > 0 ? std::exponential_distribution(50.0)(random) : 0);
            }}.run();
        EXPECT_LT(outcome.worstError, 0.25) << rate;
        EXPECT_LT(outcome.longestFrame, 0.3) << rate;
    }
}

TEST(WrongClockRate, ASmallErrorOrOneThatBeginsAtDuskFreezesNothing) {
    for (const auto& filming : {Filming{.stampAt = [](double time) { return time * 0.98; }, .seconds = 900},
                                Filming{[](double time) { return time < 60 ? time : 30 + (time / 2); }}}) {
        EXPECT_LT(filming.run().worstError, 2.5);
        EXPECT_LT(filming.run().longestFrame, 0.2);
    }
}

TEST(WrongClockRate, TheBurstAfterAStallIsStillDatedTruly) {
    const auto outcome = Filming{
        [](double time) { return time * 0.7; },
        [](double time) {
            return time > 40 && time < 46 ? 46 : time;
        }}.run();
    EXPECT_LT(outcome.worstError, 0.25);
    EXPECT_LT(outcome.longestFrame, 0.2);
}

TEST(WrongClockRate, ASoundClockIsNeverTouchedWhateverTheNetworkDoes) {
    std::mt19937 random(2);
    const std::vector<std::function<double(double)>> networks{
        [&](double time) { return time + std::exponential_distribution(12.0)(random); },
        [](double time) { return std::ceil(time / 0.3) * 0.3; },
        [](double time) { return std::max(time, 2.0); }, // It opens with its last two seconds.
        [](double time) {
            return time > 30 && time < 38 ? 34 + ((time - 30) / 2) : time;
        }, // A stall, and a slow recovery.
        [](double time) { return time + (time > 8 ? 0.4 : 0); }};
    for (std::size_t index = 0; index < networks.size(); ++index)
        EXPECT_FALSE(Filming{.arrivalAt = networks[index]}.run().touched) << index;
    const auto threeBFrames = [](double time) {
        return time == 0 ? 0 : time + (std::lround(time * 15) % 4 == 1 ? 3 : -1) / 15.0;
    };
    EXPECT_FALSE((Filming{threeBFrames, [](double time) { return std::max(time, 0.037); }}.run().touched))
        << "after a slow keyframe";
    EXPECT_FALSE(Filming{[](double time) { return time + (std::lround(time * 15) % 2 == 0 ? 0.1 : 0); }}.run().touched)
        << "B-frames";
}

} // namespace
} // namespace watchpost::test
