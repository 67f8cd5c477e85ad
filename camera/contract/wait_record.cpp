#include "camera/contract/wait_record.h"

#include <algorithm>
#include <cmath>

namespace watchpost {
namespace {

using Histogram = WaitRecord::Histogram;

constexpr double bucketRatio = 1.1;
constexpr int lastBucket = 200;

int bucketOf(Duration took) {
    const double bucket = std::ceil(std::log(std::max(toSeconds(took) * 1000, 1.0)) / std::log(bucketRatio));
    return std::min(static_cast<int>(bucket), lastBucket);
}

qint64 countFrom(const Histogram& histogram, int firstBucket) {
    qint64 count = 0;
    for (auto bucket = histogram.lower_bound(firstBucket); bucket != histogram.end(); ++bucket)
        count += bucket->second;
    return count;
}

Histogram sum(Histogram total, const Histogram& more) {
    for (const auto& [bucket, count] : more)
        total[bucket] += count;
    return total;
}

Duration percentileOf(const Histogram& histogram, double share, Duration worst) {
    double wanted = share * static_cast<double>(countFrom(histogram, 0));
    for (const auto& [bucket, count] : histogram) {
        wanted -= static_cast<double>(count);
        if (wanted <= 0)
            return std::min(WaitRecord::topOf(bucket), worst);
    }
    return worst;
}

Milliseconds inHalfSeconds(Duration span) {
    return std::chrono::ceil<std::chrono::duration<qint64, std::ratio<1, 2>>>(span);
}

QJsonObject histogramToJson(const Histogram& histogram) {
    QJsonObject json;
    for (const auto& [bucket, count] : histogram)
        json[QString::number(bucket)] = count;
    return json;
}

Histogram histogramOf(const QJsonObject& json) {
    Histogram histogram;
    for (auto bucket = json.begin(); bucket != json.end(); ++bucket)
        histogram[std::clamp(bucket.key().toInt(), 0, lastBucket)] = bucket.value().toInteger();
    return histogram;
}

} // namespace

Duration WaitRecord::topOf(int bucket) { return Milliseconds(std::llround(std::pow(bucketRatio, bucket))); }

QJsonObject WaitRecord::toJson() const {
    return {{"in_time", histogramToJson(inTime_)},
            {"overran", histogramToJson(overran_)},
            {"cut_off", histogramToJson(cutOff_)},
            {"worst_in_time_ms", qint64{toMilliseconds(worstInTime_)}},
            {"worst_overrun_ms", qint64{toMilliseconds(worstOverrun_)}},
            {"longest_fired_budget_ms", qint64{toMilliseconds(longestFiredBudget_)}}};
}

WaitRecord WaitRecord::fromJson(const QJsonObject& json) {
    WaitRecord record;
    record.inTime_ = histogramOf(json["in_time"].toObject());
    record.overran_ = histogramOf(json["overran"].toObject());
    record.cutOff_ = histogramOf(json["cut_off"].toObject());
    record.worstInTime_ = Milliseconds(json["worst_in_time_ms"].toInteger());
    record.worstOverrun_ = Milliseconds(json["worst_overrun_ms"].toInteger());
    record.longestFiredBudget_ = Milliseconds(json["longest_fired_budget_ms"].toInteger());
    return record;
}

void WaitRecord::add(Duration took) {
    ++inTime_[bucketOf(took)];
    worstInTime_ = std::max(worstInTime_, took);
}

void WaitRecord::addFiring(Duration budget) {
    ++cutOff_[bucketOf(budget)];
    longestFiredBudget_ = std::max(longestFiredBudget_, budget);
}

void WaitRecord::learnLength(Duration took) {
    const auto after = cutOff_.upper_bound(bucketOf(took));
    if (after == cutOff_.begin())
        return;
    if (const auto fired = std::prev(after); --fired->second == 0)
        cutOff_.erase(fired);
    ++overran_[bucketOf(took)];
    worstOverrun_ = std::max(worstOverrun_, took);
}

void WaitRecord::merge(const WaitRecord& other) {
    inTime_ = sum(std::move(inTime_), other.inTime_);
    overran_ = sum(std::move(overran_), other.overran_);
    cutOff_ = sum(std::move(cutOff_), other.cutOff_);
    worstInTime_ = std::max(worstInTime_, other.worstInTime_);
    worstOverrun_ = std::max(worstOverrun_, other.worstOverrun_);
    longestFiredBudget_ = std::max(longestFiredBudget_, other.longestFiredBudget_);
}

qint64 WaitRecord::count() const { return countFrom(inTime_, 0); }

qint64 WaitRecord::fired() const { return countFrom(overran_, 0) + countFrom(cutOff_, 0); }

Duration WaitRecord::percentile(double share) const { return percentileOf(sum(inTime_, overran_), share, worst()); }

qint64 WaitRecord::wouldFire(Duration deadline) const {
    // In the deadline's own bucket, each wait is taken to do what it did.
    const int bucket = bucketOf(deadline);
    return countFrom(inTime_, bucket + 1) + (deadline < worstOverrun_ ? countFrom(overran_, bucket) : 0) +
           countFrom(cutOff_, 0);
}

/// Weighs the stalls that a value would ride out against how much later it would notice each real outage.
std::optional<Milliseconds> WaitRecord::longerForStalls(Milliseconds inUse, Milliseconds longest) const {
    constexpr qint64 fewestStalls = 5;
    constexpr Duration costOfFalseAlarm = 5s;
    constexpr qint64 outagesToCome = 3; // A week with no real outage promises nothing of the next.
    std::optional<Milliseconds> best;
    Duration bestGain{};
    for (const auto& [bucket, stalls] : overran_) {
        const Milliseconds value = inHalfSeconds(topOf(bucket) * 5 / 4);
        const qint64 spared = wouldFire(inUse) - wouldFire(value);
        const Duration gain = (spared * costOfFalseAlarm) - ((wouldFire(value) + outagesToCome) * (value - inUse));
        if (value <= longest && spared >= fewestStalls && gain > bestGain) {
            best = value;
            bestGain = gain;
        }
    }
    return best;
}

std::optional<Milliseconds> WaitRecord::suggestion(Limit limit, Milliseconds inUse) const {
    constexpr qint64 fewestWaits = 200;
    const Milliseconds standard = infoOf(limit).standard;
    const Milliseconds longest = 5 * standard;
    if (const auto longer = longerForStalls(inUse, longest))
        return longer;
    if (count() < fewestWaits)
        return std::nullopt;
    // Ordinary waits, not stalls, are near the deadline.
    const Duration usualWorst = percentileOf(inTime_, 0.99, worstInTime_);
    if (usualWorst > inUse * 3 / 4 && usualWorst < inUse && inHalfSeconds(usualWorst * 3 / 2) <= longest)
        return inHalfSeconds(usualWorst * 3 / 2);
    // A deadline that was raised, and is far from needed, only makes a failure be noticed late.
    const Milliseconds enough = std::max(standard, inHalfSeconds(worst() * 3));
    return fired() == 0 && enough <= inUse / 2 ? std::optional(enough) : std::nullopt;
}

} // namespace watchpost
