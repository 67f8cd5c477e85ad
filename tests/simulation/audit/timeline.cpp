#include "tests/simulation/audit/timeline.h"

#include <algorithm>

namespace watchpost::audit {

void Timeline::set(Time time, std::int64_t value) {
    while (stretches_.back().during.from >= time)
        stretches_.pop_back();
    if (stretches_.back().value != value) {
        stretches_.back().during.to = time - 1ms;
        stretches_.push_back({{time}, value});
    }
    stretches_.back().during.to = 2 * endOfTime;
}

void Timeline::hold(Time from, Time length) {
    const Time end = std::max(from + length, at(from) != 0 ? steadyAround(from).to + 1ms : from);
    set(from, 1);
    set(end, 0);
}

std::vector<Timeline::Stretch>::const_iterator Timeline::stretchAt(Time time) const {
    // The last stretch has no end, so it holds any later time too.
    return std::ranges::lower_bound(stretches_.begin(), stretches_.end() - 1, time, {},
                                    [](const Stretch& one) { return one.during.to; });
}

std::int64_t Timeline::least(Period period) const {
    const auto last = stretchAt(std::max(period.from, period.to));
    return std::ranges::min_element(stretchAt(period.from), last + 1, {}, &Stretch::value)->value;
}

std::int64_t Timeline::most(Period period) const {
    const auto last = stretchAt(std::max(period.from, period.to));
    return std::ranges::max_element(stretchAt(period.from), last + 1, {}, &Stretch::value)->value;
}

std::vector<Period> Timeline::periods() const {
    std::vector<Period> held;
    for (const Stretch& one : stretches_) {
        if (one.value != 0)
            held.push_back(one.during);
    }
    return held;
}

Time Timeline::total(Period period) const {
    Time sum{};
    for (const Period& held : periods())
        sum += std::max(std::min(held.to, period.to) - std::max(held.from, period.from), 0ms);
    return sum;
}

} // namespace watchpost::audit
