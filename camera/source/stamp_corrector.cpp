#include "camera/source/stamp_corrector.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace watchpost {

namespace {

constexpr double deepestReorder = 0.5;

} // namespace

double StampCorrector::correct(double stamp, TimePoint arrivalTime) {

    constexpr double furthestLeap = 5;
    constexpr double openingSeconds = 3;
    const double arrival = toSeconds(arrivalTime.time_since_epoch());
    if (!highest_) {
        begun_ = arrival;
        highest_ = {arrival, stamp, stamp};
    }
    const double gap = arrival - highest_->arrival;
    const double step = stamp - highest_->stamp;
    double realStep = step * rate_;
    if (realStep < -deepestReorder || realStep > gap + furthestLeap) {
        realStep = step;
        noteDelay();
    } else if (step < 0) {
        return stamp + (highest_->corrected - highest_->stamp) + (realStep - step);
    } else if (arrival - begun_ < openingSeconds && isRacing(realStep, gap)) {
        realStep = gap; // Otherwise a fast camera would be seconds ahead before its rate is learnt.
    } else {
        realStep *= 1 + makingGood_;
    }
    highest_ = {arrival, stamp, stamp + (highest_->corrected - highest_->stamp) + (realStep - step)};
    note(*highest_);
    return highest_->corrected;
}

/// A burst has no gaps between its long steps, and B-frames make only one such step, and a short one.
bool StampCorrector::isRacing(double step, double gap) {
    const bool overlong = step > (3 * gap) + 0.15;
    if (overlong && gap > 0.02)
        racingSteps_ += step > deepestReorder ? 2 : 1;
    return overlong && racingSteps_ >= 2;
}

void StampCorrector::noteDelay() {
    samples_.clear();
    best_.reset();
    trueLateness_.reset();
    makingGood_ = 0;
}

void StampCorrector::note(const Sample& sample) {
    constexpr double secondsPerSample = 0.5;
    constexpr std::size_t mostSamples = 1024;
    if (samples_.empty()) { // No error has built up yet, so this sample's lateness is the one to return to.
        samples_.push_back(sample);
        return;
    }
    if (best_ && sample.arrival - bestSince_ >= secondsPerSample) {
        samples_.push_back(*std::exchange(best_, std::nullopt));
        if (samples_.size() > mostSamples)
            samples_.pop_front();
        learnRate();
    }
    if (!best_)
        bestSince_ = sample.arrival;
    if (!best_ || sample.lateness() < best_->lateness())
        best_ = sample;
}

/// A wrong rate shows as an error that grows along a straight line. A pause or a change of route is a step instead.
void StampCorrector::learnRate() {
    constexpr double provenAfter = 20;
    constexpr double fastestRepair = 0.4;
    constexpr double usualJitter = 0.03;
    const Sample last = samples_.back();
    const double tolerance =
        rate_ == 1 && last.arrival - begun_ > provenAfter ? tolerance_.onceProven : tolerance_.atFirst;
    for (std::size_t count = 4; count <= samples_.size(); count += count / 4) {
        const auto first = samples_.end() - static_cast<std::ptrdiff_t>(count);
        const double passed = last.arrival - first->arrival;
        const double stamped = last.stamp - first->stamp;
        const double error = std::abs(passed - (stamped * rate_));
        if (error < tolerance || stamped < passed / 100)
            continue;
        const double rate = passed / stamped;
        const auto isOffTheLine = [&](const Sample& one) {
            return std::abs(one.arrival - first->arrival - ((one.stamp - first->stamp) * rate)) >
                   std::max(std::min(error, passed) / 6, usualJitter);
        };
        if (std::any_of(first, samples_.end(), isOffTheLine))
            continue;
        rate_ = std::abs(passed - stamped) < 0.1 ? 1 : rate;
        trueLateness_ = trueLateness_.value_or(first->lateness());
        samples_.erase(samples_.begin(), first);
        break;
    }
    const double behind = last.lateness() - trueLateness_.value_or(last.lateness());
    makingGood_ = std::clamp(behind / 1.5, -fastestRepair, fastestRepair);
    if (rate_ == 1 && std::abs(behind) < 0.05) {
        trueLateness_.reset();
        makingGood_ = 0;
    }
}

void SoundCorrector::noteVideo(double stamp, TimePoint arrival) {
    const double late = toSeconds(arrival.time_since_epoch()) - stamp;
    firstLateness_ = firstLateness_.value_or(late);
    if (arrival - secondBegan_ >= 1s) {
        secondBegan_ = arrival;
        latenessBefore_ = std::exchange(lateness_, late - *firstLateness_);
    }
    lateness_ = std::min(lateness_, late - *firstLateness_);
}

double SoundCorrector::correct(double stamp, TimePoint arrival) {
    const std::chrono::duration<double> late(std::min(lateness_, latenessBefore_));
    return corrector_.correct(stamp, arrival - std::chrono::duration_cast<Duration>(late));
}

} // namespace watchpost
