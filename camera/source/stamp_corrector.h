// Mends the timestamps of one track whose clock runs at the wrong rate, which it learns from the arrivals. The stamps
// of a camera with a good clock come through untouched, and so do jumps, which are for `Timeline` to judge.
#pragma once

#include "core/clock.h"

#include <deque>
#include <optional>

namespace watchpost {

class StampCorrector {
public:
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

} // namespace watchpost
