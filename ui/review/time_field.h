// A local time that can be typed.
#pragma once

#include "camera/base/typed_time.h"
#include "camera/settings/settings.h"

#include <QDateTime>
#include <QLineEdit>
#include <QRegularExpression>

namespace watchpost {

class TimeField final : public QLineEdit {
public:
    TimeField() { setFixedWidth(fontMetrics().horizontalAdvance("0000-00-00 00:00:00") + 24); }

    void setTime(WallTime time) {
        time_ = time;
        setText(shown());
    }

    /// Until the field is edited, returns exactly the time that was set. A time of day alone takes that time's date.
    /// Throws a `Fault` if the text is not a time.
    [[nodiscard]] WallTime time() const {
        static const QRegularExpression timeOfDay(R"(^\d\d?:\d\d)");
        const QString typed = text().trimmed();
        if (typed == shown())
            return time_;
        return parseTime(typed.contains(timeOfDay) ? shown().left(11) + (typed[1] == ':' ? "0" : "") + typed : typed);
    }

private:
    [[nodiscard]] QString shown() const {
        return QDateTime::fromMSecsSinceEpoch(time_).toString("yyyy-MM-dd HH:mm:ss");
    }

    WallTime time_ = 0;
};

/// Returns a name such as "Porch_2026-03-01T15-00-00+0100", in local time.
[[nodiscard]] inline QString fileNameOf(const QString& camera, WallTime time) {
    const QString local = localIsoTime(time);
    return safeName(QString(camera).replace(" / ", " ")) + '_' + local.left(19).replace(':', '-') +
           local.right(6).remove(':');
}

} // namespace watchpost
