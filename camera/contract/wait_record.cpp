#include "camera/contract/wait_record.h"

#include <algorithm>
#include <cmath>

namespace watchpost {
namespace {

constexpr double bucketRatio = 1.1;

} // namespace

void WaitRecord::add(Duration took) {
    const double bucket = std::ceil(std::log(std::max(toSeconds(took) * 1000, 1.0)) / std::log(bucketRatio));
    ++buckets_.at(std::min(static_cast<std::size_t>(bucket), buckets_.size() - 1));
    ++count_;
    worst_ = std::max(worst_, took);
}

void WaitRecord::merge(const WaitRecord& other) {
    std::ranges::transform(buckets_, other.buckets_, buckets_.begin(), std::plus());
    count_ += other.count_;
    fired_ += other.fired_;
    worst_ = std::max(worst_, other.worst_);
}

Duration WaitRecord::percentile(double share) const {
    double wanted = share * static_cast<double>(count_);
    double milliseconds = 1;
    for (const qint64 inBucket : buckets_) {
        wanted -= static_cast<double>(inBucket);
        if (wanted <= 0)
            break;
        milliseconds *= bucketRatio;
    }
    return std::min<Duration>(Milliseconds(std::llround(milliseconds)), worst_);
}

std::optional<Milliseconds> WaitRecord::suggestion(Limit limit) const {
    if (count_ == 0)
        return std::nullopt;
    // The floor keeps a few lucky waits from advising a deadline that the first hiccup would trip.
    const Duration wanted = std::max<Duration>({percentile(0.99) * 3, worst_ * 3 / 2, infoOf(limit).standard / 2});
    return std::chrono::ceil<std::chrono::duration<qint64, std::ratio<1, 2>>>(wanted);
}

} // namespace watchpost
