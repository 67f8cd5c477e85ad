#include "camera/alert/alert_rules.h"

#include "camera/model/check.h"
#include "camera/model/event_json.h"

namespace watchpost {
namespace {

constexpr std::size_t mostNews = 1000;

} // namespace

bool AlertRules::wants(const QString& event, const Subject& subject) const {
    const auto isTrouble = [](const QString& name) { return !TroubleBoard::endOf(name).isEmpty(); };
    if (event == "station.interrupted" && std::ranges::any_of(alert_.on, isTrouble))
        return true;
    if (subject.kind == Subject::Kind::Check && subject.id == Check::nameForAlert(alert_.name))
        return true;
    // Whoever wants to hear of a lost camera wants to hear of these ways to lose one.
    const bool isLoss = event == "camera.unstable" || event == "station.lost";
    const bool isChosen = alert_.on.contains(event) || (isLoss && alert_.on.contains("camera.lost"));
    if (subject.kind != Subject::Kind::Camera)
        return isChosen;
    const CameraSettings* camera = station_.cameraWithId(subject.id);
    return isChosen && camera && alert_.watches(*camera);
}

bool AlertRules::isUnstable(const TroubleBoard::Key& key) const {
    return key.first == "camera.lost" && board_.ongoing().contains({"camera.unstable", key.second});
}

Duration AlertRules::timeToLast(const TroubleBoard::Key& key) const {
    return isUnstable(key) ? std::max<Duration>(alert_.after, longOutage) : Duration(alert_.after);
}

bool AlertRules::mayTellEnd(const TroubleBoard::Key& key, const Tracked& trouble) const {
    if (trouble.toldAt == 0 || !trouble.endedAt)
        return false;
    if (key.first != "camera.lost" || trouble.report.withdrawn)
        return true;
    const auto calledLive = calledLiveAt_.find(key.second);
    const bool isRelapse = calledLive != calledLiveAt_.end() && trouble.since - calledLive->second < relapseWithin;
    return !isUnstable(key) && (!isRelapse || now() - *trouble.endedAt >= gatherEnds);
}

void AlertRules::followBoard() {
    for (const auto& [key, trouble] : board_.ongoing()) {
        if (!tracked_.contains(key) && !wants(key.first, trouble.subject))
            continue;
        const TroubleReport report{key.second, trouble.subject.name, trouble.event, wallTimeOf(trouble.since)};
        const Tracked fresh{.report = report, .since = trouble.since, .severity = trouble.severity};
        Tracked& tracked = tracked_.try_emplace(key, fresh).first->second;
        if (tracked.severity == Severity::Warning && trouble.severity == Severity::Failure) {
            const WallTime warnedAt = tracked.toldAt;
            tracked = fresh;
            tracked.warnedAt = warnedAt;
        } else if (tracked.severity != trouble.severity) {
            tracked.severity = trouble.severity;
            tracked.toldAt = std::max(tracked.toldAt, tracked.warnedAt);
        }
        if (tracked.toldAt == 0)
            tracked.report.event = trouble.event;
        tracked.endedAt.reset(); // A trouble that is back before its end was sent has never ended.
        tracked.seenInThisRun = true;
    }
    for (auto& [key, tracked] : tracked_) {
        if (tracked.endedAt || board_.ongoing().contains(key))
            continue;
        tracked.report.withdrawn = !board_.applies(key);
        if (tracked.seenInThisRun || tracked.report.withdrawn || board_.provenOver(key))
            tracked.endedAt = now();
        // The warning's end is owed, and the failure is still untold.
        if (tracked.toldAt == 0 && tracked.warnedAt != 0) {
            tracked.toldAt = tracked.warnedAt;
            tracked.severity = Severity::Warning;
        }
    }
    std::erase_if(tracked_, [this](const auto& entry) {
        const Tracked& one = entry.second;
        return one.endedAt && one.toldAt == 0 &&
               (one.length() < timeToLast(entry.first) || !one.seenInThisRun || one.report.withdrawn);
    });
}

bool AlertRules::hear(const Event& event) {
    // News of an alert about alerts would never end.
    const auto* sent = std::get_if<event::AlertSent>(&event);
    const auto* failed = std::get_if<event::AlertFailed>(&event);
    if ((sent && sent->about.startsWith("alert.")) || (failed && failed->alert == alert_.name))
        return false;
    const bool isSeen = activity.hear(event);
    return hear(toJson(event), Subject::of(event)) || isSeen;
}

bool AlertRules::hear(const QJsonObject& event, const Subject& subject) {
    static const QStringList frequent{"camera.stats", cancellationEvent, diagnosisEvent};
    const QString name = event["event"].toString();
    const bool ofTrouble = !TroubleBoard::endOf(name).isEmpty() || wants(TroubleBoard::beginningOf(name), subject);
    if (ofTrouble || isActivity(name) || !wants(name, subject) || news_.size() >= mostNews)
        return false;
    if (frequent.contains(name)) {
        TimePoint& gapEnd = gapEnds_.try_emplace({name, subject.id}, now()).first->second;
        if (now() < gapEnd)
            return false;
        gapEnd = now() + ActivityRules::shortestGap;
    }
    news_.push_back(Message::ofEvent(event));
    return true;
}

void AlertRules::takeTroubles(const QString& event, std::vector<Message>& due) {
    std::vector<Tracked*> ripe;
    bool gathered = false;
    for (auto& [key, one] : tracked_) {
        if (key.first != event || one.toldAt != 0 || !one.seenInThisRun || one.length() < timeToLast(key))
            continue;
        ripe.push_back(&one);
        const bool alone = key.second.isEmpty() || station_.cameras.size() + station_.uplinks.size() == 1;
        gathered |= alone || now() >= std::max<TimePoint>(one.since + alert_.after, one.noticedAt) + gatherTrouble;
    }
    if (!gathered)
        return;
    std::vector<TroubleReport> reports;
    const WallTime present = wallTimeNow();
    for (Tracked* one : ripe) {
        one->toldAt = present;
        reports.push_back(one->report);
    }
    due.push_back(Message::ofTrouble(reports));
}

void AlertRules::takeEnds(const QString& event, bool withdrawn, std::vector<Message>& due) {
    const auto isOver = [&](const auto& entry) {
        const Tracked& one = entry.second;
        return entry.first.first == event && mayTellEnd(entry.first, one) && one.report.withdrawn == withdrawn;
    };
    std::vector<TroubleReport> reports;
    bool gathered = false;
    for (const auto& entry : tracked_) {
        if (!isOver(entry))
            continue;
        const Tracked& one = entry.second;
        reports.emplace_back(one.report).lasted = Milliseconds(toMilliseconds(one.length()));
        gathered |=
            now() >= one.since + one.length() + gatherEnds || std::ranges::none_of(tracked_, [&](const auto& other) {
                return other.first.first == event && other.second.toldAt == one.toldAt && !other.second.endedAt;
            });
    }
    if (!gathered)
        return;
    due.push_back(Message::ofEnd(reports));
    std::erase_if(tracked_, isOver);
    for (const TroubleReport& report : reports) {
        if (event == "camera.lost")
            calledLiveAt_[report.id] = now();
    }
}

std::vector<Message> AlertRules::takeDue() {
    followBoard();
    std::vector<Message> due = std::exchange(news_, {});
    std::ranges::move(activity.takeDue(), std::back_inserter(due));

    std::set<QString> events;
    for (const auto& [key, one] : tracked_)
        events.insert(key.first);
    for (const QString& event : events) {
        takeTroubles(event, due);
        takeEnds(event, false, due);
        takeEnds(event, true, due);
    }
    return due;
}

TimePoint AlertRules::nextDue() const {
    TimePoint next = news_.empty() ? activity.nextDue() : now();
    const auto consider = [&next](TimePoint time) { next = time > now() ? std::min(next, time) : next; };
    for (const auto& [key, one] : tracked_) {
        if (one.toldAt == 0) {
            consider(one.since + timeToLast(key));
            consider(std::max<TimePoint>(one.since + alert_.after, one.noticedAt) + gatherTrouble);
        }
        if (one.endedAt)
            consider(*one.endedAt + gatherEnds);
        if (!one.seenInThisRun) // The board finds out by and by whether a trouble of an earlier run is over.
            consider(now() + 1s);
    }
    return next;
}

QJsonArray AlertRules::saved() const {
    QJsonArray all;
    for (const auto& [key, one] : tracked_)
        all << QJsonObject{{"id", one.report.id},
                           {"name", one.report.name},
                           {"event", one.report.event},
                           {"since", one.report.since},
                           {"warning", one.severity == Severity::Warning},
                           {"told_at", one.toldAt},
                           {"warned_at", one.warnedAt},
                           {"lasted_ms", one.endedAt ? qint64{toMilliseconds(one.length())} : -1}};
    return all;
}

void AlertRules::restore(const QJsonArray& saved) {
    for (const auto& value : saved) {
        const QJsonObject json = value.toObject();
        Tracked one{.report = {json["id"].toString(), json["name"].toString(), json["event"].toObject(),
                               json["since"].toInteger()},
                    .toldAt = json["told_at"].toInteger(),
                    .severity = json["warning"].toBool() ? Severity::Warning : Severity::Failure,
                    .warnedAt = json["warned_at"].toInteger()};
        // A clock that was set back must not put the trouble's start in the future.
        one.since = now() - Milliseconds(std::max<qint64>(wallTimeNow() - one.report.since, 0));
        if (const qint64 lasted = json["lasted_ms"].toInteger(); lasted >= 0)
            one.endedAt = one.since + Milliseconds(lasted);
        one.seenInThisRun = one.endedAt.has_value();
        // After trouble with the disk, the saved state comes late, and this run may have told of the same trouble.
        Tracked& tracked = tracked_[{one.report.event["event"].toString(), one.report.id}];
        if (tracked.toldAt == 0)
            tracked = one;
    }
    followBoard();
}

} // namespace watchpost
