// How long one kind of wait has taken, as a histogram whose buckets are a tenth apart.
#pragma once

#include "camera/base/fields.h"
#include "camera/settings/limits.h"

#include <QJsonObject>

namespace watchpost {

class WaitRecord {
public:
    /// Maps a bucket's number to its count.
    using Histogram = std::map<int, qint64>;

    /// The longest wait that goes into this bucket.
    [[nodiscard]] static Duration topOf(int bucket);
    static WaitRecord fromJson(const QJsonObject& json);
    [[nodiscard]] QJsonObject toJson() const;

    /// Adds a wait that ended in time.
    void add(Duration took);
    /// Adds a wait that its deadline cut off after this long.
    void addFiring(Duration budget);
    /// Notes that a wait which was cut off has turned out to take this long.
    void learnLength(Duration took);
    void merge(const WaitRecord& other);

    [[nodiscard]] const Histogram& inTime() const { return inTime_; }
    /// The waits whose deadline fired and whose real length is known, at that length.
    [[nodiscard]] const Histogram& overran() const { return overran_; }
    /// The waits whose deadline fired and whose real length is unknown, at their budget.
    [[nodiscard]] const Histogram& cutOff() const { return cutOff_; }
    /// How many waits ended in time.
    [[nodiscard]] qint64 count() const;
    [[nodiscard]] qint64 fired() const;
    /// `worst` and `percentile` cover every wait whose length is known. A percentile is to within a tenth, rounded up.
    [[nodiscard]] Duration worst() const { return std::max(worstInTime_, worstOverrun_); }
    [[nodiscard]] Duration percentile(double share) const;

    /// Counts the waits that this deadline would have cut off. A wait whose end was never seen counts for any deadline.
    [[nodiscard]] qint64 wouldFire(Duration deadline) const;
    /// Another value for the deadline, if the record has enough evidence that it would serve better than the one in
    /// use.
    [[nodiscard]] std::optional<Milliseconds> suggestion(Limit limit, Milliseconds inUse) const;

private:
    friend struct FieldsOf<WaitRecord>;

    [[nodiscard]] std::optional<Milliseconds> longerForStalls(Milliseconds inUse, Milliseconds longest) const;

    Histogram inTime_;
    Histogram overran_;
    Histogram cutOff_;
    Duration worstInTime_{};
    Duration worstOverrun_{};
    Duration longestFiredBudget_{};
};

using WaitRecords = std::map<QString, WaitRecord>; ///< The key is the deadline's key.

} // namespace watchpost
