#include "camera/check/alert_check.h"

#include "camera/alert/message.h"

namespace watchpost {
namespace {

/// One kind of activity that an alert is set to tell of. This mirrors the choices of `ActivityRules`.
struct Wish {
    enum class Kind : std::uint8_t { Motion, Trigger, Object, Track, Passage, Line, Area, Loitering };

    [[nodiscard]] bool needsPlace() const { return kind >= Kind::Passage; }

    Kind kind = Kind::Motion;
    QString place; ///< An empty place or label stands for any.
    QString label;
};

/// Why one camera cannot meet a wish. Of several cameras, the one that gets furthest gives the reason.
struct Obstacle {
    enum class Stage : std::uint8_t { Camera, Place, Label, Model, Detector, Hours, Paused, None };

    Stage stage = Stage::None;
    QString reason;
    Check::Remedy remedy = Check::Remedy::Alert;
    QString camera;
};

bool tellsOf(const AlertSettings& alert, const QString& kind) {
    return std::ranges::any_of(alert.on, [&](const QString& event) { return event.startsWith(kind); });
}

std::vector<Wish::Kind> kindsOf(const AlertSettings& alert) {
    using enum Wish::Kind;
    const bool tellsOfSightings =
        alert.on.contains("motion.start") || alert.on.contains("object.start") || alert.on.contains("track.start");
    std::vector<Wish::Kind> kinds;
    const auto add = [&kinds](bool isWanted, Wish::Kind kind) {
        if (isWanted)
            kinds.push_back(kind);
    };
    if (alert.places.isEmpty()) {
        add(tellsOf(alert, "motion.") && alert.labels.isEmpty(), Motion);
        add(alert.on.contains("motion.start") && !alert.labels.isEmpty(), Object);
        add(tellsOf(alert, "object."), Object);
        add(tellsOf(alert, "track."), Track);
    } else {
        add(tellsOfSightings, Passage);
    }
    add(tellsOf(alert, "line."), Line);
    add(alert.on.contains("area.entered") || alert.on.contains("area.left"), Area);
    add(alert.on.contains("area.loitering"), Loitering);
    add(tellsOf(alert, "trigger."), Trigger);
    return kinds;
}

bool serves(const PlaceSettings& place, Wish::Kind kind) {
    using enum Wish::Kind;
    return kind == Passage || (kind == Loitering ? place.loiter > 0s : place.isLine() == (kind == Line));
}

bool hasDetector(const CameraSettings& camera) { return camera.motion.sensitivity > 0 || camera.usesOwnEvents(); }

/// A camera's own detector knows only these labels.
bool isNamedByCamera(const Wish& wish, const CameraSettings& camera) {
    const bool isKnown = wish.label.isEmpty() || QStringList{"person", "car", "bicycle"}.contains(wish.label);
    return wish.kind == Wish::Kind::Object && camera.usesOwnEvents() && isKnown;
}

bool isOfCamera(const QString& event) {
    return isActivity(event) || event.startsWith("camera.") || event.startsWith("recording.");
}

QString lackOfPlace(const Wish& wish) {
    using enum Wish::Kind;
    const QString kind = wish.kind == Line        ? "a line"
                         : wish.kind == Area      ? "an area"
                         : wish.kind == Loitering ? "an area with a time for loitering"
                                                  : "a place";
    return "none of its cameras has " + kind + (wish.place.isEmpty() ? QString() : " called “" + wish.place + "”");
}

class AlertCheck {
public:
    AlertCheck(const AlertSettings& alert, const Settings& station)
        : alert_(alert), station_(station), kinds_(kindsOf(alert)) {}

    [[nodiscard]] Check verdict() const {
        if (const QString why = whyNeverSent(); !why.isEmpty())
            return finding(Check::State::Failed, "can never be sent, since " + why);
        const bool hasCameras =
            std::ranges::any_of(station_.cameras, [](const auto& one) { return one.origin != Origin::Demo; });
        if (!hasCameras)
            return finding(Check::State::Advice, "has no camera to tell of yet");
        if (const Obstacle obstacle = obstacleOfLists(); obstacle.stage != Obstacle::Stage::None)
            return finding(Check::State::Failed, "cannot tell of all that it should, since " + obstacle.reason,
                           obstacle);

        const bool missesCameras = alert_.cameras == QStringList() && std::ranges::any_of(alert_.on, isOfCamera);
        Check worst = missesCameras
                          ? finding(Check::State::Advice, "has no camera chosen, so it tells only of the station")
                          : finding(Check::State::Ok, "can fire");
        for (const auto& [wish, obstacle] : obstaclesOfWishes()) {
            const bool isToldAsMotion = kinds_.front() == Wish::Kind::Motion &&
                                        obstacle.stage == Obstacle::Stage::Model && wish.kind == Wish::Kind::Object;
            const Check::State state = obstacle.stage == Obstacle::Stage::Paused || isToldAsMotion
                                           ? Check::State::Advice
                                           : Check::State::Failed;
            if (obstacle.stage != Obstacle::Stage::None && state > worst.state)
                worst = finding(state, "cannot tell of " + inWords(wish) + ", since " + obstacle.reason, obstacle);
        }
        return worst;
    }

private:
    [[nodiscard]] Check finding(Check::State state, const QString& words, const Obstacle& obstacle = {}) const {
        return {Check::nameForAlert(alert_.name), state, "The alert " + alert_.name + ' ' + words, obstacle.remedy,
                obstacle.remedy == Check::Remedy::Camera ? obstacle.camera : alert_.name};
    }

    [[nodiscard]] static QString inWords(const Wish& wish) {
        static const QStringList kinds{"motion",   "commands",  "objects",           "visitors",
                                       "visitors", "crossings", "visits to an area", "loitering"};
        return (wish.label.isEmpty() ? kinds.at(static_cast<int>(wish.kind)) : "“" + wish.label + "”") +
               (wish.place.isEmpty() ? QString() : " at “" + wish.place + "”");
    }

    [[nodiscard]] QString whyNeverSent() const {
        if (alert_.url.endsWith(hiddenMark))
            return "its address was not in the backup";
        if (alert_.lacksTopic())
            return "its address has no topic";
        return alert_.on.isEmpty() ? "it is set to tell of nothing" : QString();
    }

    [[nodiscard]] bool hoursMeet(const CameraSettings& camera) const {
        const auto weekOf = [](const std::optional<Schedule>& hours) {
            return hours ? hours->week() : ~Schedule::Week();
        };
        return (weekOf(alert_.schedule) & weekOf(camera.schedule)).any();
    }

    /// Each camera that the alert names must be able to fire it, and not only one of them.
    [[nodiscard]] Obstacle obstacleOfLists() const {
        using enum Obstacle::Stage;
        for (const QString& id : alert_.cameras.value_or(QStringList())) {
            const CameraSettings* camera = station_.cameraWithId(id);
            if (!camera)
                return {Camera, "there is no camera “" + id + "”"};
            if (!kinds_.empty() && !hoursMeet(*camera))
                return {Hours, "its hours never meet those of " + camera->name};
            if (!kinds_.empty() && kinds_.front() != Wish::Kind::Trigger && !hasDetector(*camera))
                return {Detector, "the sensitivity of " + camera->name + " is off", Check::Remedy::Camera,
                        camera->name};
        }
        const bool isLimited = !alert_.labels.isEmpty() || !alert_.places.isEmpty();
        if (isLimited && kinds_.empty())
            return {Camera, "it is limited to some objects or places, but none of its events is of those"};
        if (alert_.cameras == QStringList() && std::ranges::all_of(alert_.on, isOfCamera))
            return {Camera, "none of the cameras is chosen for it"};
        return {};
    }

    [[nodiscard]] Obstacle obstacleAt(const CameraSettings& camera, const Wish& wish) const {
        using enum Obstacle::Stage;
        const auto fits = [&](const PlaceSettings& place) {
            const bool isChosen = wish.place.isEmpty() ? alert_.places.isEmpty() || alert_.places.contains(place.name)
                                                       : place.name == wish.place;
            return isChosen && serves(place, wish.kind);
        };
        if (wish.needsPlace() && std::ranges::none_of(camera.places, fits))
            return {Place, lackOfPlace(wish)};
        if (wish.kind == Wish::Kind::Trigger && camera.recordsOn() == Recording::Off && !camera.usesOwnEvents())
            return {Detector, camera.name + " is set not to record", Check::Remedy::Camera, camera.name};
        if (wish.kind >= Wish::Kind::Object) {
            if (wish.label.isEmpty() ? camera.objects.isEmpty() : !camera.objects.contains(wish.label))
                return {Label, "that is not among the objects that count at " + camera.name, Check::Remedy::Camera,
                        camera.name};
            if (station_.model.isEmpty() && !isNamedByCamera(wish, camera))
                return {Model, "there is no model to find objects", Check::Remedy::Objects};
        }
        if (wish.kind != Wish::Kind::Trigger && !hasDetector(camera))
            return {Detector, "the sensitivity of " + camera.name + " is off", Check::Remedy::Camera, camera.name};
        if (!hoursMeet(camera))
            return {Hours, "its hours never meet those of " + camera.name};
        if (camera.paused)
            return {Paused, camera.name + " is paused", Check::Remedy::None};
        return {};
    }

    [[nodiscard]] Obstacle leastObstacleTo(const Wish& wish) const {
        Obstacle least{Obstacle::Stage::Camera, "none of the cameras is chosen for it"};
        for (const CameraSettings& camera : station_.cameras) {
            if (!alert_.watches(camera))
                continue;
            if (Obstacle obstacle = obstacleAt(camera, wish); obstacle.stage > least.stage)
                least = std::move(obstacle);
        }
        return least;
    }

    /// Each kind, each place and each label that the alert names must be of use.
    [[nodiscard]] std::vector<std::pair<Wish, Obstacle>> obstaclesOfWishes() const {
        std::vector<std::pair<Wish, Obstacle>> found;
        const auto addBestKindFor = [&](const QString& place, const QString& label) {
            std::optional<std::pair<Wish, Obstacle>> best;
            for (const Wish::Kind kind : kinds_) {
                const Wish wish{kind, place, label};
                if (kind == Wish::Kind::Trigger) // A command's event is told whatever the lists say.
                    continue;
                if (const Obstacle obstacle = leastObstacleTo(wish); !best || obstacle.stage > best->second.stage)
                    best = {wish, obstacle};
            }
            if (best)
                found.push_back(*best);
        };
        for (const QString& place : alert_.places)
            addBestKindFor(place, {});
        for (const QString& label : alert_.labels)
            addBestKindFor({}, label);
        for (const Wish::Kind kind : kinds_)
            found.emplace_back(Wish{kind}, leastObstacleTo({kind}));
        return found;
    }

    const AlertSettings& alert_;
    const Settings& station_;
    std::vector<Wish::Kind> kinds_;
};

} // namespace

Check checkAlert(const AlertSettings& alert, const Settings& station) { return AlertCheck(alert, station).verdict(); }

} // namespace watchpost
