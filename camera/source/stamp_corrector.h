// Mends the timestamps of one track whose clock runs at the wrong rate, which it learns from the arrivals. The stamps
// of a camera with a good clock come through untouched, and so do jumps, which are for `Timeline` to judge.
#pragma once

#include "core/clock.h"

#include <deque>
#include <optional>

namespace watchpost {

class StampCorrector {
public:
    /// The errors, in seconds, from which a clock counts as wrong.
    struct Tolerance {
        double atFirst = 0.35;
        /// A clock that has been right for long gets the benefit of the doubt, as a network may be slow for a while.
        double onceProven = 1.5;
    };

    StampCorrector() = default;
    explicit StampCorrector(Tolerance tolerance) : tolerance_(tolerance) {}

    /// Returns the corrected stamp. Call this for every packet that has a stamp, in order. Stamps are in seconds.
    double correct(double stamp, TimePoint arrival);
    /// The network has held the last packet up, so what has arrived so far says nothing of what follows.
    void noteDelay();

private:
    /// All times in a sample are in seconds.
    struct Sample {
        double arrival;
        double stamp;
        double corrected;

        [[nodiscard]] double lateness() const { return arrival - corrected; }
    };

    bool isRacing(double step, double gap);
    void note(const Sample& sample);
    void learnRate();

    Tolerance tolerance_;
    std::optional<Sample> highest_;
    double begun_ = 0;
    int racingSteps_ = 0;
    /// A packet can only arrive late, so each half second is represented by its least delayed packet.
    std::deque<Sample> samples_;
    std::optional<Sample> best_;
    double bestSince_ = 0;
    double rate_ = 1; ///< How many real seconds pass in one second of the camera's clock.
    /// The lateness to return to. It is set while the error that built up before the rate was known is being repaired.
    std::optional<double> trueLateness_;
    double makingGood_ = 0;
};

/// Keeps sound in step with its video. The network delays both alike, so a much smaller error can be trusted here.
class SoundCorrector {
public:
    /// Call this for every frame of video, with its corrected stamp.
    void noteVideo(double stamp, TimePoint arrival);
    double correct(double stamp, TimePoint arrival);
    void noteDelay() { corrector_.noteDelay(); }

private:
    StampCorrector corrector_{{.atFirst = 0.11, .onceProven = 0.11}};
    std::optional<double> firstLateness_;
    /// The video's least lateness in this second and in the last, counted from that of its first frame.
    double lateness_ = 0;
    double latenessBefore_ = 0;
    TimePoint secondBegan_;
};

} // namespace watchpost
