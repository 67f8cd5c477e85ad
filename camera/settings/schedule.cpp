#include "camera/settings/schedule.h"

#include "camera/base/fault.h"

#include <QDateTime>
#include <QRegularExpression>

namespace watchpost {
namespace {

constexpr int minutesInWeek = Schedule::days * Schedule::minutesInDay;

QString dayName(int day) { return QLocale::c().dayName(day + 1, QLocale::ShortFormat); }

/// Returns -1 if the word names no day.
int dayOf(const QString& word) {
    for (int day = 0; day < Schedule::days; ++day) {
        if (word.size() >= 3 && QLocale::c().dayName(day + 1).startsWith(word, Qt::CaseInsensitive))
            return day;
    }
    return -1;
}

QString clockOf(int minute) { return QString::asprintf("%02d:%02d", minute / 60, minute % 60); }

/// Returns the scheduled stretches of time that lie within one day.
QStringList hoursOf(const Schedule::Week& week, int day) {
    QStringList hours;
    const auto isOn = [&](int minute) {
        return minute >= 0 && minute < Schedule::minutesInDay && week[(day * Schedule::minutesInDay) + minute];
    };
    for (int minute = 0; minute <= Schedule::minutesInDay; ++minute) {
        if (isOn(minute) && !isOn(minute - 1))
            hours << clockOf(minute);
        else if (!isOn(minute) && isOn(minute - 1))
            hours.last() += '-' + clockOf(minute);
    }
    return hours;
}

} // namespace

Schedule::Schedule(QStringList lines) : lines_(std::move(lines)) {
    for (const QString& line : std::as_const(lines_))
        add(line);
}

Schedule::Schedule(const Week& week) : week_(week) {
    for (int first = 0, last = 0; first < days; first = ++last) {
        const QStringList hours = hoursOf(week, first);
        while (last + 1 < days && hoursOf(week, last + 1) == hours)
            ++last;
        for (const QString& run : hours)
            lines_ << dayName(first) + (last > first ? '-' + dayName(last) : QString()) + ' ' + run;
    }
}

void Schedule::add(const QString& line) {
    static const QRegularExpression dash(R"(\s*[-\x{2013}]\s*)");
    static const QRegularExpression form(R"(^([a-zA-Z, -]*?) ?(\d\d?):([0-5]\d)-(\d\d?):([0-5]\d)$)");
    const auto refuse = [&](const QString& why) {
        return Fault(Fault::Step::Address, '"' + line.left(60) + "\" " + why);
    };
    const auto parts = form.match(line.simplified().replace(dash, "-"));
    const int from = (parts.captured(2).toInt() * 60) + parts.captured(3).toInt();
    const int to = (parts.captured(4).toInt() * 60) + parts.captured(5).toInt();
    if (!parts.hasMatch() || from >= minutesInDay || to > minutesInDay)
        throw refuse("is not like \"Mon-Fri 18:00-07:00\"");
    if (from == to)
        throw refuse("ends when it begins; a whole day is 00:00-24:00");
    for (const QString& run : (parts.capturedLength(1) == 0 ? "Mon-Sun" : parts.captured(1)).split(',')) {
        const int first = dayOf(run.section('-', 0, 0).trimmed());
        const int last = run.contains('-') ? dayOf(run.section('-', 1).trimmed()) : first;
        if (first < 0 || last < 0)
            throw refuse("has a day that is none of Mon, Tue, Wed, Thu, Fri, Sat and Sun");
        for (int day = first; day <= last + (last < first ? days : 0); ++day) {
            for (int minute = from; minute < to + (to < from ? minutesInDay : 0); ++minute)
                week_.set(((day * minutesInDay) + minute) % minutesInWeek);
        }
    }
}

bool Schedule::covers(WallTime time) const {
    const QDateTime local = QDateTime::fromMSecsSinceEpoch(time);
    return week_[((local.date().dayOfWeek() - 1) * minutesInDay) + (local.time().msecsSinceStartOfDay() / 60'000)];
}

} // namespace watchpost
