#include "camera/alert/alert_rules.h"

#include "camera/base/event_json.h"

namespace watchpost {
namespace {

constexpr std::size_t mostHeld = 1000;

bool isActivity(const QString& event) {
    static const QStringList kinds{"motion", "object", "track", "line", "area"};
    return kinds.contains(event.section('.', 0, 0));
}

bool isSighting(const QString& event) { return event == "motion.start" || event == "object.start"; }

} // namespace

bool AlertRules::wants(const QString& event, const Subject& subject) const {
    const auto isTrouble = [](const QString& name) { return !TroubleBoard::endOf(name).isEmpty(); };
    if (event == "station.interrupted" && std::ranges::any_of(alert_.on, isTrouble))
        return true;
    if (subject.kind != Subject::Kind::Camera)
        return alert_.on.contains(event);
    const CameraSettings* camera = station_.cameraWithId(subject.id);
    return alert_.on.contains(event) && camera && camera->origin != Origin::Demo &&
           (camera->scheduledNow() || !isActivity(event)) && (!alert_.cameras || alert_.cameras->contains(subject.id));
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
        tracked.endedAt.reset(); // One that is back before its end was sent has never ended.
        tracked.seenInThisRun = true;
    }
    for (auto& [key, tracked] : tracked_) {
        if (tracked.endedAt || board_.ongoing().contains(key))
            continue;
        tracked.report.withdrawn = !board_.applies(key);
        if (tracked.seenInThisRun || tracked.report.withdrawn || board_.provenOver(key))
            tracked.endedAt = now();
        tracked.toldAt = std::max(tracked.toldAt, tracked.warnedAt); // The warning's end is owed.
    }
    std::erase_if(tracked_, [this](const auto& entry) {
        const Tracked& one = entry.second;
        return one.endedAt && one.toldAt == 0 &&
               (one.length() < alert_.after || !one.seenInThisRun || one.report.withdrawn);
    });
}

bool AlertRules::tooSoon(const QString& event, const Subject& subject) {
    static const QStringList frequent{"motion.end", "camera.stats", cancellationEvent, diagnosisEvent};
    if (!isSighting(event) && !frequent.contains(event))
        return false;
    const auto [quiet, isNew] = quietUntil_.try_emplace({isSighting(event) ? QString() : event, subject.id});
    if (!isNew && now() < quiet->second)
        return true;
    quiet->second = now() + quietFor;
    return false;
}

bool AlertRules::hear(const Event& event) {
    bool gotPicture = false;
    if (const auto* saved = std::get_if<event::FileSaved>(&event); saved && saved->ofMotion) {
        for (Held& held : held_) {
            if (held.cameraId == saved->camera.id && held.until > now() &&
                (!held.awaitsQuiet || held.message.picture.isEmpty())) {
                held.message.picture = saved->path;
                held.until = held.awaitsLabel || held.awaitsQuiet ? held.until : now();
                gotPicture = true;
            }
        }
    }
    if (const auto* failure = std::get_if<event::DetectionFailed>(&event);
        failure && wants("object.start", Subject::of(event))) {
        QJsonObject motion = toJson(event::MotionStarted{failure->camera});
        motion["reason"] = "objects could not be looked for, since " + failure->reason;
        gotPicture |= !tooSoon("motion.start", Subject::of(event)) && hold(motion, Subject::of(event));
    }
    // News of an alert about alerts would never end.
    const auto* sent = std::get_if<event::AlertSent>(&event);
    const auto* failed = std::get_if<event::AlertFailed>(&event);
    if ((sent && sent->about.startsWith("alert.")) || (failed && failed->alert == alert_.name))
        return false;
    return hear(toJson(event), Subject::of(event)) || gotPicture;
}

bool AlertRules::hear(const QJsonObject& event, const Subject& subject) {
    const QString name = event["event"].toString();
    const bool ofTrouble = !TroubleBoard::endOf(name).isEmpty() || alert_.on.contains(TroubleBoard::beginningOf(name));
    if (ofTrouble || !wants(name, subject))
        return false;
    const auto isItsMotion = [&](const Held& held) { return held.awaitsLabel && held.cameraId == subject.id; };
    const bool replacesMotion = name == "object.start" && std::erase_if(held_, isItsMotion) > 0;
    const QString label = event["label"].toString();
    if (replacesMotion || !tooSoon(name, subject)) {
        if (isSighting(name))
            labelsTold_[subject.id] = {label};
        return hold(event, subject);
    }
    // A person who comes within a minute of a shadow or a car is told of when that minute is over.
    TimePoint& quietUntil = quietUntil_[{QString(), subject.id}];
    if (name != "object.start" || labelsTold_[subject.id].contains(label) || !hold(event, subject))
        return false;
    labelsTold_[subject.id] << label;
    held_.back().awaitsQuiet = true;
    held_.back().until = std::exchange(quietUntil, quietUntil + quietFor);
    return true;
}

bool AlertRules::hold(const QJsonObject& event, const Subject& subject) {
    if (held_.size() >= mostHeld)
        return false;
    const QString name = event["event"].toString();
    const CameraSettings* camera = station_.cameraWithId(subject.id);
    const bool pictureComes = isSighting(name) && alert_.takesPictures() && camera && camera->record != Recording::Off;
    const bool awaitsLabel = name == "motion.start" && !event.contains("reason") &&
                             alert_.on.contains("object.start") && !station_.model.isEmpty();
    held_.push_back({Message::ofEvent(event), subject.id, now() + (pictureComes || awaitsLabel ? waitForSnapshot : 0s),
                     awaitsLabel});
    return true;
}

void AlertRules::takeTroubles(const QString& event, std::vector<Message>& due) {
    std::vector<Tracked*> ripe;
    bool gathered = false;
    for (auto& [key, one] : tracked_) {
        if (key.first != event || one.toldAt != 0 || !one.seenInThisRun || one.length() < alert_.after)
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
        return entry.first.first == event && one.toldAt != 0 && one.endedAt && one.report.withdrawn == withdrawn;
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
}

std::vector<Message> AlertRules::takeDue() {
    followBoard();
    std::vector<Message> due;
    const auto isDue = [present = now()](const Held& held) { return held.until <= present; };
    for (const Held& held : held_) {
        if (isDue(held))
            due.push_back(held.message);
    }
    std::erase_if(held_, isDue);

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

bool AlertRules::waiting() const {
    return !held_.empty() || std::ranges::any_of(tracked_, [](const auto& entry) {
        return entry.second.toldAt == 0 || entry.second.endedAt || !entry.second.seenInThisRun;
    });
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
                           {"lasted_ms", one.endedAt ? qint64{toMilliseconds(one.length())} : -1}};
    return all;
}

void AlertRules::restore(const QJsonArray& saved) {
    for (const auto& value : saved) {
        const QJsonObject json = value.toObject();
        Tracked one{.report = {json["id"].toString(), json["name"].toString(), json["event"].toObject(),
                               json["since"].toInteger()},
                    .toldAt = json["told_at"].toInteger(),
                    .severity = json["warning"].toBool() ? Severity::Warning : Severity::Failure};
        // A clock that was set back must not make it a trouble of the future.
        one.since = now() - Milliseconds(std::max<qint64>(wallTimeNow() - one.report.since, 0));
        if (const qint64 lasted = json["lasted_ms"].toInteger(); lasted >= 0)
            one.endedAt = one.since + Milliseconds(lasted);
        one.seenInThisRun = one.endedAt.has_value();
        tracked_.insert_or_assign({one.report.event["event"].toString(), one.report.id}, one);
    }
    followBoard();
}

} // namespace watchpost
