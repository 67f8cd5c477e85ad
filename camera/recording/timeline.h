// Gives each packet of one track its time in a clip. The camera's own stamps are the smoothest, so they are followed
// for as long as they are believable; when they repeat, jump or drift, the time of arrival takes over.
#pragma once

#include <algorithm>
#include <optional>

namespace watchpost {

class Timeline {
public:
    /// Returns the packet's time in the clip. All times are in seconds, and `arrival` counts from the clip's start.
    double place(std::optional<double> stamp, double arrival) {
        constexpr double deepestReordering = 0.5;
        constexpr double longestLeap = 1.5;
        constexpr double furthestAhead = 15; // A camera may open with the whole of its last group of pictures.
        constexpr double furthestBehind = 3;
        constexpr double smallestStep = 0.001;

        double time = highest_ ? std::max(arrival, *highest_ + smallestStep) : arrival;
        if (stamp && stamp_) {
            const double step = *stamp - *stamp_;
            const double claimed = time_ + step;
            if (step != 0 && step < arrival - arrival_ + longestLeap && claimed > *highest_ - deepestReordering &&
                claimed < arrival + furthestAhead && claimed > arrival - furthestBehind)
                time = claimed;
        }
        stamp_ = stamp;
        arrival_ = arrival;
        highest_ = std::max(highest_.value_or(time), time);
        return time_ = time;
    }
    /// The next packet's stamp counts from another beginning, so its arrival places it.
    void forgetStamp() { stamp_.reset(); }

private:
    std::optional<double> stamp_;
    std::optional<double> highest_;
    double arrival_ = 0;
    double time_ = 0;
};

} // namespace watchpost
