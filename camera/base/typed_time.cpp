#include "camera/base/typed_time.h"

#include "camera/base/fault.h"

#include <QDateTime>
#include <QRegularExpression>

#include <set>

namespace watchpost {

WallTime parseTime(const QString& text) {
    static const QRegularExpression form(
        R"(^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|[+-]\d\d(?::?\d\d)?)?)?$)");
    const auto parts = form.match(text.trimmed().toUpper());
    const QString clock = parts.captured(1) + 'T' + (parts.hasCaptured(2) ? parts.captured(2) : "00:00");
    const QDateTime asTyped =
        QDateTime::fromString(clock + (parts.hasCaptured(3) ? parts.captured(3) : "Z"), Qt::ISODateWithMs);
    if (!parts.hasMatch() || !asTyped.isValid())
        throw Fault(Fault::Step::Address,
                    '"' + text.left(40) +
                        "\" is no time; write it as 2026-03-01T17:05, with an offset if it is not local");
    if (parts.hasCaptured(3))
        return asTyped.toMSecsSinceEpoch();
    if (!parts.hasCaptured(2))
        return asTyped.date().startOfDay().toMSecsSinceEpoch();

    // Qt's versions differ in how they read a skipped or repeated hour, so try the offsets of the days around it.
    const auto offsetAt = [](WallTime time) { return QDateTime::fromMSecsSinceEpoch(time).offsetFromUtc() * 1000LL; };
    std::set<WallTime> readings;
    for (const int days : {-1, 1}) {
        const qint64 offset = offsetAt(asTyped.addDays(days).toMSecsSinceEpoch());
        if (const WallTime time = asTyped.toMSecsSinceEpoch() - offset; offsetAt(time) == offset)
            readings.insert(time);
    }
    if (readings.size() != 1)
        throw Fault(Fault::Step::Address, QString("the clocks were changed, and %1 %2; add its offset, such as +01:00")
                                              .arg(clock, readings.empty() ? "was skipped" : "came twice"));
    return *readings.begin();
}

} // namespace watchpost
