#include "camera/contract/health.h"

#include "camera/base/fault.h"

#include <QCoreApplication>

#include <map>

namespace watchpost {
namespace {

QString healthText(const char* text) { return QCoreApplication::translate("Health", text); }

QString counted(OutageKind trouble, qint64 count) {
    // clang-format off
    static const std::map<OutageKind, std::pair<const char*, const char*>> words{
        {OutageKind::Stall, {QT_TRANSLATE_NOOP("Health", "1 stall"), QT_TRANSLATE_NOOP("Health", "%1 stalls")}},
        {OutageKind::NoAnswer, {QT_TRANSLATE_NOOP("Health", "no answer once"), QT_TRANSLATE_NOOP("Health", "no answer %1 times")}},
        {OutageKind::Refusal, {QT_TRANSLATE_NOOP("Health", "turned away once"), QT_TRANSLATE_NOOP("Health", "turned away %1 times")}},
        {OutageKind::Login, {QT_TRANSLATE_NOOP("Health", "1 rejected login"), QT_TRANSLATE_NOOP("Health", "%1 rejected logins")}},
        {OutageKind::Disconnect, {QT_TRANSLATE_NOOP("Health", "1 dropped connection"), QT_TRANSLATE_NOOP("Health", "%1 dropped connections")}},
        {OutageKind::BadVideo, {QT_TRANSLATE_NOOP("Health", "unusable video once"), QT_TRANSLATE_NOOP("Health", "unusable video %1 times")}},
        {OutageKind::MainStream, {QT_TRANSLATE_NOOP("Health", "1 loss of the main stream"), QT_TRANSLATE_NOOP("Health", "%1 losses of the main stream")}},
        {OutageKind::Disk, {QT_TRANSLATE_NOOP("Health", "disk trouble once"), QT_TRANSLATE_NOOP("Health", "disk trouble %1 times")}},
        {OutageKind::Starting, {QT_TRANSLATE_NOOP("Health", "connecting after a start"), QT_TRANSLATE_NOOP("Health", "connecting after each of %1 starts")}},
        {OutageKind::Shutdown, {QT_TRANSLATE_NOOP("Health", "Watchpost shut down once"), QT_TRANSLATE_NOOP("Health", "Watchpost shut down %1 times")}},
        {OutageKind::UncleanStop, {QT_TRANSLATE_NOOP("Health", "1 crash or power cut"), QT_TRANSLATE_NOOP("Health", "%1 crashes or power cuts")}},
        {OutageKind::Sleep, {QT_TRANSLATE_NOOP("Health", "the computer slept once"), QT_TRANSLATE_NOOP("Health", "the computer slept %1 times")}},
        {OutageKind::Unexplained, {QT_TRANSLATE_NOOP("Health", "1 gap while live"), QT_TRANSLATE_NOOP("Health", "%1 gaps while live")}},
        {OutageKind::Computer, {QT_TRANSLATE_NOOP("Health", "this computer fell behind once"), QT_TRANSLATE_NOOP("Health", "this computer fell behind %1 times")}},
        {OutageKind::Blind, {QT_TRANSLATE_NOOP("Health", "blind once"), QT_TRANSLATE_NOOP("Health", "blind %1 times")}},
        {OutageKind::Other, {QT_TRANSLATE_NOOP("Health", "1 outage"), QT_TRANSLATE_NOOP("Health", "%1 outages")}}};
    // clang-format on
    const auto& [one, many] = words.at(words.contains(trouble) ? trouble : OutageKind::Other);
    return count == 1 ? healthText(one) : healthText(many).arg(count);
}

} // namespace

QString OutageCause::sentence() const {
    const char* length =
        count > 1 ? QT_TRANSLATE_NOOP("Health", "the longest for %1") : QT_TRANSLATE_NOOP("Health", "for %1");
    const QString loss =
        missedMs > 0 ? healthText(QT_TRANSLATE_NOOP("Health", "%1 lost")).arg(formatDuration(Milliseconds(missedMs)))
                     : healthText(QT_TRANSLATE_NOOP("Health", "nothing lost"));
    return QStringList{counted(trouble, count), healthText(length).arg(formatDuration(Milliseconds(longestMs))), loss}
        .join(", ");
}

std::optional<double> CameraHealth::uptime() const {
    qint64 watched = 0;
    for (const Coverage state : {Coverage::Recorded, Coverage::Idle, Coverage::Deleted})
        watched += stateMs.at(static_cast<std::size_t>(state));
    if (watched + missedMs == 0)
        return std::nullopt;
    return static_cast<double>(watched) / static_cast<double>(watched + missedMs);
}

double StorageRates::OfCamera::bytesUnder(const RetentionRules& rules) const {
    const auto bytesOf = [&](qint64 perDay, Tier tier) {
        return static_cast<double>(perDay) * daysIn(rules.termOf(id, tier));
    };
    return bytesOf(everything - events, Tier::Everything) + bytesOf(events - objects, Tier::Events) +
           bytesOf(objects, Tier::Objects);
}

qint64 StorageRates::roomUnder(const RetentionRules& rules) const {
    const qint64 room = std::max<qint64>(roomBytes - rules.freeBytes(), 0);
    return rules.mostGigabytes > 0 ? std::min(room, rules.mostBytes()) : room;
}

QString inWords(Coverage state) {
    constexpr std::array<const char*, coverageStates> words{
        QT_TRANSLATE_NOOP("Health", "Recorded"),  QT_TRANSLATE_NOOP("Health", "Nothing to record"),
        QT_TRANSLATE_NOOP("Health", "Off"),       QT_TRANSLATE_NOOP("Health", "Camera lost"),
        QT_TRANSLATE_NOOP("Health", "Our fault"), QT_TRANSLATE_NOOP("Health", "Not running"),
        QT_TRANSLATE_NOOP("Health", "Deleted"),   QT_TRANSLATE_NOOP("Health", "Blind")};
    return healthText(words.at(static_cast<std::size_t>(state)));
}

} // namespace watchpost
