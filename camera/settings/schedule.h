// The minutes of the week in which a camera records, by the local clock.
#pragma once

#include "camera/base/wall_clock.h"

#include <QStringList>

#include <bitset>

namespace watchpost {

class Schedule {
public:
    static constexpr int minutesInDay = 24 * 60;
    static constexpr int days = 7;
    /// From Monday at midnight.
    using Week = std::bitset<std::size_t{days} * minutesInDay>;

    /// Each is like "Mon-Fri 18:00-07:00", and the days are those on which it begins. Throws a `Fault`.
    explicit Schedule(QStringList lines);
    explicit Schedule(const Week& week);

    [[nodiscard]] const QStringList& lines() const { return lines_; }
    [[nodiscard]] const Week& week() const { return week_; }
    /// An hour that daylight saving repeats is covered twice, and one that it skips is not there to be covered.
    [[nodiscard]] bool covers(WallTime time) const;
    bool operator==(const Schedule&) const = default;

private:
    void add(const QString& line);

    QStringList lines_;
    Week week_;
};

} // namespace watchpost
