// How long one kind of wait has taken, in constant memory.
#pragma once

#include "camera/settings/limits.h"

#include <array>

namespace watchpost {

class WaitRecord {
public:
    void add(Duration took);
    void addFiring() { ++fired_; }
    void merge(const WaitRecord& other);

    [[nodiscard]] qint64 count() const { return count_; }
    [[nodiscard]] qint64 fired() const { return fired_; }
    [[nodiscard]] Duration worst() const { return worst_; }
    /// To within a tenth, rounded up.
    [[nodiscard]] Duration percentile(double share) const;
    /// Well clear of what healthy waits have needed. Empty until there is one.
    [[nodiscard]] std::optional<Milliseconds> suggestion(Limit limit) const;

private:
    std::array<qint64, 200> buckets_{};
    qint64 count_ = 0;
    qint64 fired_ = 0;
    Duration worst_{};
};

} // namespace watchpost
