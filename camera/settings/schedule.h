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
    /// One bit for each minute, starting on Monday at midnight.
    using Week = std::bitset<std::size_t{days} * minutesInDay>;

    /// Each line is like "Mon-Fri 18:00-07:00", and names the days on which it begins. A bad line throws a `Fault`.
    explicit Schedule(QStringList lines);
    explicit Schedule(const Week& week);

    [[nodiscard]] const QStringList& lines() const { return lines_; }
    [[nodiscard]] const Week& week() const { return week_; }
    /// An hour that daylight saving repeats is covered twice. An hour that daylight saving skips is never covered.
    [[nodiscard]] bool covers(WallTime time) const;
    bool operator==(const Schedule&) const = default;

private:
    void add(const QString& line);

    QStringList lines_;
    Week week_;
};

} // namespace watchpost
