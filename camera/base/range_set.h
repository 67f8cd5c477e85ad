// A set of stretches of time.
#pragma once

#include "core/clock.h"

#include <algorithm>
#include <vector>

namespace watchpost {

/// A stretch of time on the monotonic clock. `TimeRange` is its counterpart on the wall clock.
struct Interval {
    TimePoint from;
    TimePoint to;

    [[nodiscard]] Duration length() const { return to - from; }
    bool operator==(const Interval&) const = default;
};

/// The ranges are in order, and neither overlap nor touch.
template <class Range>
class RangeSet {
public:
    RangeSet() = default;
    RangeSet(std::initializer_list<Range> ranges) {
        for (const Range& range : ranges)
            add(range);
    }

    /// A range with no length adds nothing.
    void add(Range range) {
        if (range.to <= range.from)
            return;
        const auto first = std::ranges::lower_bound(ranges_, range.from, {}, &Range::to);
        const auto last = std::ranges::upper_bound(ranges_, range.to, {}, &Range::from);
        if (first < last)
            range = {std::min(range.from, first->from), std::max(range.to, std::prev(last)->to)};
        ranges_.insert(ranges_.erase(first, last), range);
    }
    void add(const RangeSet& other) {
        for (const Range& range : other)
            add(range);
    }

    [[nodiscard]] RangeSet without(const RangeSet& other) const {
        RangeSet rest;
        for (Range range : ranges_) {
            for (auto cut = std::ranges::upper_bound(other.ranges_, range.from, {}, &Range::to);
                 cut != other.end() && cut->from < range.to; ++cut) {
                rest.add({range.from, cut->from});
                range.from = cut->to;
            }
            rest.add(range);
        }
        return rest;
    }
    [[nodiscard]] RangeSet within(const RangeSet& other) const { return without(without(other)); }

    /// Forgets the ranges that have ended before `time`.
    void dropBefore(decltype(Range::to) time) {
        ranges_.erase(ranges_.begin(), std::ranges::lower_bound(ranges_, time, {}, &Range::to));
    }

    [[nodiscard]] bool empty() const { return ranges_.empty(); }
    [[nodiscard]] const Range& front() const { return ranges_.front(); }
    [[nodiscard]] const Range& back() const { return ranges_.back(); }
    [[nodiscard]] auto begin() const { return ranges_.begin(); }
    [[nodiscard]] auto end() const { return ranges_.end(); }
    bool operator==(const RangeSet&) const = default;

private:
    std::vector<Range> ranges_;
};

using Intervals = RangeSet<Interval>;

} // namespace watchpost
