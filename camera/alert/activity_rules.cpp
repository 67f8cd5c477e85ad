#include "camera/alert/activity_rules.h"

#include "camera/model/event_json.h"
#include "camera/model/visit.h"
#include "core/runtime.h"

namespace watchpost {

namespace {

constexpr std::size_t mostHeldActivity = 1000;
constexpr Duration pictureServesFor = 30s;

bool isSighting(const QString& event) { return event == "motion.start" || event == "object.start"; }

/// Whether a snapshot is taken for this event. Any other event gets the camera's newest snapshot.
bool bringsPicture(const QString& event) { return isSighting(event) || event == "trigger.start"; }

/// Motion and objects share one gap. Each other event has its own gap, for each place or text.
QString kindOfGap(const Message& message) {
    const QJsonObject& event = message.event;
    return isSighting(message.about()) ? QString()
                                       : QStringList{message.about(), event["label"].toString(),
                                                     event["place"].toString(), event["text"].toString()}
                                             .join('\n');
}

/// The owner's own car stays in its area all night, and is no news each time that the alerts are switched on.
bool isOfParkedVehicle(const Activity& activity, const std::vector<Activity>& goingOn) {
    return isVehicle(activity.label) && !activity.place.isEmpty() &&
           std::ranges::none_of(goingOn, [&](const Activity& other) {
               return other.source == Activity::Source::Track && other.track == activity.track &&
                      other.camera.id == activity.camera.id;
           });
}

} // namespace

bool ActivityRules::hear(const Event& event) {
    if (const auto* saved = std::get_if<event::FileSaved>(&event))
        return saved->ofMotion && takePicture(*saved);
    // The mode is reported at each change and each second, which also notices the start of a schedule.
    if (std::holds_alternative<event::ModeReported>(event))
        return reconsider();
    if (const auto* absence = std::get_if<event::StationInterrupted>(&event); absence && absence->slept) {
        for (auto& [kind, end] : gapEnds_) // The runtime's clock does not count the computer's sleep.
            end -= absence->away;
    }
    if (const auto* began = std::get_if<event::ActivityBegan>(&event))
        return considerBeginning(*began, false);

    const auto* ended = std::get_if<event::ActivityEnded>(&event);
    if (!ended)
        return false;
    considered_.erase(ended->id);
    const QJsonObject json = toJson(event);
    return watches(ended->camera.id) && isChosen(json) && consider(json, ended->camera.id);
}

bool ActivityRules::watches(const QString& cameraId) const {
    const CameraSettings* camera = station_.cameraWithId(cameraId);
    return camera && alert_.watches(*camera);
}

std::optional<QJsonObject> ActivityRules::eventOf(const Activity& activity) const {
    if (!watches(activity.camera.id))
        return std::nullopt;
    const event::ActivityBegan asMotion{{.camera = activity.camera, .from = activity.from}};
    if (activity.source == Activity::Source::Unidentified) {
        QJsonObject motion = toJson(asMotion);
        motion["reason"] = "objects could not be looked for, since " + activity.text;
        const bool needsModel = isChosen({{"event", "object.start"}}) || isChosen({{"event", "line.crossed"}}) ||
                                isChosen({{"event", "area.entered"}}) || isChosen({{"event", "area.loitering"}});
        return needsModel ? std::optional(motion) : std::nullopt;
    }
    // To an alert that does not ask for triggers, the camera's own event is motion.
    const bool standsForMotion = activity.source == Activity::Source::Camera && !alert_.on.contains("trigger.start");
    const QJsonObject json = toJson(standsForMotion ? asMotion : event::ActivityBegan{activity});
    return isChosen(json) ? std::optional(json) : std::nullopt;
}

bool ActivityRules::considerBeginning(const Activity& activity, bool isLate) {
    const QString& cameraId = activity.camera.id;
    const std::optional<QJsonObject> event = eventOf(activity);
    const bool isTaken = event && consider(*event, cameraId);
    if (!whyNotNow(cameraId).isEmpty())
        return isTaken;
    considered_[activity.id] = TimePoint::max();
    if (isTaken && isLate && alert_.takesPictures()) // The activity's own snapshot may be hours old.
        onWantsPicture(cameraId);
    // An object, or anything that has had to wait already, is told of if it is still there when the gap ends.
    if (event && !isTaken && mismatchOf(*event).isEmpty() && (isLate || activity.source == Activity::Source::Object)) {
        if (const auto gap = gapEnds_.find({cameraId, kindOfGap(Message::ofEvent(*event))}); gap != gapEnds_.end())
            considered_[activity.id] = gap->second;
    }
    return isTaken;
}

bool ActivityRules::reconsider() {
    bool isAnyTaken = false;
    const std::vector<Activity> goingOn = activities_.goingOn();
    for (Activity activity : goingOn) {
        if (isOfParkedVehicle(activity, goingOn))
            continue;
        const auto earlier = considered_.find(activity.id);
        if (!whyNotNow(activity.camera.id).isEmpty()) {
            considered_.erase(activity.id);
        } else if (earlier == considered_.end() || earlier->second <= now()) {
            activity.from = now(); // The message, its video and its line in Review are of the present.
            isAnyTaken |= considerBeginning(activity, true);
        }
    }
    return isAnyTaken;
}

TimePoint ActivityRules::nextDue() const {
    return held_.empty() ? TimePoint::max() : std::ranges::min_element(held_, {}, &Held::until)->until;
}

bool ActivityRules::takePicture(const event::FileSaved& saved) {
    newestPictures_[saved.camera.id] = {saved.path, now(), saved.objects};
    bool taken = false;
    for (Held& held : held_) {
        const bool hasItsOwn = held.awaits == Held::Awaits::EndOfGap && !held.message.picture.isEmpty();
        if (held.message.cameraId != saved.camera.id || held.until <= now() || hasItsOwn || !alert_.takesPictures())
            continue;
        held.message.setPicture(saved.path, saved.objects);
        held.until = held.awaits == Held::Awaits::Picture ? now() : held.until;
        taken = true;
    }
    return taken;
}

/// Motion has no label, and an object no place. An alert that asks for labels or places gets the events that do have
/// them.
bool ActivityRules::isChosen(const QJsonObject& event) const {
    const QString name = event["event"].toString();
    const QStringList& on = alert_.on;
    if (on.contains(name))
        return true;
    if (name == "object.start")
        return on.contains("motion.start") && !alert_.labels.isEmpty();
    return (name == "line.crossed" || name == "area.entered") && !alert_.places.isEmpty() &&
           (std::ranges::any_of(on, isSighting) || on.contains("track.start"));
}

QString ActivityRules::mismatchOf(const QJsonObject& event) const {
    // A command was asked for, and motion that the model could not look at may be anyone, anywhere.
    if (event["source"] == "command" || event.contains("reason"))
        return {};
    if (!alert_.labels.isEmpty() && !alert_.labels.contains(event["label"].toString()))
        return "no " + alert_.labels.join(" or ");
    if (!alert_.places.isEmpty() && !alert_.places.contains(event["place"].toString()))
        return "not at " + alert_.places.join(" or ");
    return {};
}

QString ActivityRules::whyNotNow(const QString& cameraId) const {
    if (const std::optional<WallTime> until = mode_.quietUntil(cameraId))
        return "quiet until " + clockTime(*until);
    if (!alert_.modes.isEmpty() && !alert_.modes.contains(mode_.word()))
        return mode_.word();
    if (alert_.schedule && !alert_.schedule->covers(wallTimeNow()))
        return "outside its schedule";
    const CameraSettings* camera = station_.cameraWithId(cameraId);
    return camera && !camera->scheduledNow() ? "outside the camera's schedule" : QString();
}

bool ActivityRules::consider(const QJsonObject& event, const QString& cameraId) {
    Message message = Message::ofEvent(event);
    message.cameraId = cameraId;
    QString why = whyNotNow(cameraId);
    if (why.isEmpty())
        why = mismatchOf(event);
    if (why.isEmpty() && pace(message))
        return true;
    onPassedOver(message, why.isEmpty() ? "within a minute of the last" : why);
    return false;
}

/// Returns whether the message has been taken.
bool ActivityRules::pace(const Message& message) {
    const QString& cameraId = message.cameraId;
    const bool isObject = message.about() == "object.start";
    const QString label = message.event["label"].toString();
    const auto isItsMotion = [&](const Held& held) {
        return held.awaits == Held::Awaits::Label && held.message.cameraId == cameraId;
    };
    const bool replacesMotion = isObject && std::ranges::any_of(held_, isItsMotion);
    if (replacesMotion)
        std::erase_if(held_, isItsMotion);

    std::erase_if(gapEnds_, [](const auto& gap) { return gap.second <= now(); });
    const auto [gap, isFirst] = gapEnds_.try_emplace({cameraId, kindOfGap(message)}, now() + shortestGap);
    if (isFirst || replacesMotion) {
        if (isSighting(message.about()))
            labelsTold_[cameraId] = {label};
        return hold(message);
    }

    // A person who comes within a minute of a shadow or a car is told of when that minute is over.
    if (!isObject || labelsTold_[cameraId].contains(label) || !hold(message))
        return false;
    labelsTold_[cameraId] << label;
    held_.back().awaits = Held::Awaits::EndOfGap;
    held_.back().until = gap->second;
    gap->second += shortestGap;
    return true;
}

bool ActivityRules::hold(const Message& message) {
    if (held_.size() >= mostHeldActivity)
        return false;
    Held& held = held_.emplace_back(message, now());
    const QString name = message.about();
    const CameraSettings* camera = station_.cameraWithId(message.cameraId);
    if (alert_.takesPictures() && camera && camera->record != Recording::Off) {
        const Picture& newest = newestPictures_[message.cameraId];
        if (!bringsPicture(name) && !newest.path.isEmpty() && now() - newest.taken < pictureServesFor)
            held.message.setPicture(newest.path, newest.objects);
        const bool hasNewerComing = message.event.contains("place") && name != "area.left" &&
                                    now() - newest.taken >= Visit::passagesSharePictureFor;
        if ((held.message.picture.isEmpty() || hasNewerComing) && !name.endsWith(".end"))
            held.until += waitForSnapshot;
    }
    if (name == "motion.start" && !message.event.contains("reason") && alert_.on.contains("object.start") &&
        (!station_.model.isEmpty() || (camera && camera->usesOwnEvents())))
        held = {message, now() + waitForSnapshot, Held::Awaits::Label};
    return true;
}

std::vector<Message> ActivityRules::takeDue() {
    std::vector<Message> due;
    const auto isDue = [present = now()](const Held& held) { return held.until <= present; };
    for (const Held& held : held_) {
        if (!isDue(held))
            continue;
        // At start, an event can come before the stored quiet time is known.
        if (const std::optional<WallTime> until = mode_.quietUntil(held.message.cameraId))
            onPassedOver(held.message, "quiet until " + clockTime(*until));
        else
            due.push_back(held.message);
    }
    std::erase_if(held_, isDue);
    return due;
}

} // namespace watchpost
