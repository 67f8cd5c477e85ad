#include "camera/track/tracker.h"

#include "camera/track/assignment.h"
#include "camera/track/geometry.h"

#include <algorithm>

namespace watchpost {
namespace {

constexpr double leastMotionShare = 0.2;
constexpr double costOfMiss = 12;
constexpr double overlapInCrowd = 0.15;
/// A model may give one object two boxes.
constexpr double overlapOfDouble = 0.3;
constexpr std::size_t mostTracks = 100;
constexpr int looksToEndALabel = 3;
constexpr Duration pauseInDoubt = 60ms;
constexpr Duration pauseWhileMoving = 200ms;
/// While nothing is found, the pause grows up to this limit, since rain goes on for hours.
constexpr Duration longestPauseInMotion = 2s;
constexpr int looksAtEachPause = 6;
constexpr Duration longestPauseWhileStill = 5s;
/// With no motion at all, a look can only confirm what is known.
constexpr Duration shortestPauseWithoutMotion = 2s;
constexpr Duration longestPauseWithoutMotion = 20s;
constexpr Duration stillAfter = 2s;
constexpr Duration parkedAfter = 10s;
/// Whatever stands for longer is taken for a thing that looks like a person, and must not be recorded for ever.
constexpr Duration longestStanding = 10min;

bool movesIn(const MovingFrame& frame, const QRectF& box) { return coverOf(box, frame.boxes) > leastMotionShare; }

bool isSure(const Sighting& one) { return one.detection.score >= ObjectTrack::sureScore; }

/// Models that have learnt from COCO take a car that is seen from above for one of these things. Neither moves by
/// itself.
bool isCarFromAbove(const Detection& found, const Tracker::Look& look) {
    constexpr double leastArea = 0.005;
    const auto mayCarryIt = [&](const Sighting& one) {
        const QRectF& box = one.detection.box;
        const QMarginsF reach(box.width(), 0, box.width(), 0);
        return one.detection.label == "person" && box.marginsAdded(reach).intersects(found.box);
    };
    return (found.label == "cell phone" || found.label == "suitcase") && areaOf(found.box) >= leastArea &&
           movesIn(look.frame, found.box) && std::ranges::none_of(look.sightings, mayCarryIt);
}

bool standsInArea(const QRectF& box, const CameraSettings& camera) {
    return std::ranges::any_of(camera.places,
                               [&](const PlaceSettings& place) { return place.area.intersects(reachOf(box)); });
}

Tracker::NearMiss nearer(const Tracker::NearMiss& one, const Tracker::NearMiss& other) {
    return other.nearness > one.nearness ? other : one;
}

Tracker::NearMiss nearMissOfSightings(const std::vector<Observation>& sightings, const MovingFrame& frame,
                                      const QStringList& labels) {
    Tracker::NearMiss best;
    for (const Observation& one : sightings) {
        const auto& [label, score, box, track] = one.detection;
        const QString found = QString("%1 at %2").arg(label).arg(std::floor(score * 100) / 100, 0, 'f', 2);
        if (labels.contains(label) && isSure(one) && one.novelty == Novelty::HasStood && movesIn(frame, box))
            best = nearer(best, {0.1, label + ", which has stood there all along"});
        else if (one.inMotion && labels.contains(label) && !isSure(one))
            best = nearer(best, {score, QString("%1, below %2").arg(found).arg(ObjectTrack::sureScore)});
        else if (one.inMotion && !labels.contains(label) && isSure(one))
            best = nearer(best, {score / 2, found + ", which is not among the objects that count"});
    }
    return best;
}

} // namespace

std::vector<QRectF> Tracker::unexplained(const std::vector<QRectF>& motion, TimePoint time) const {
    std::vector<QRectF> known;
    for (const Detection& object : objects(time))
        known.push_back(object.box);
    std::vector<QRectF> rest = motion;
    std::erase_if(rest, [&](const QRectF& box) { return coverOf(box, known) > 0.3; });
    return rest;
}

QRectF Tracker::cropFor(const MovingFrame& frame, QSize picture) const {
    const TimePoint time = frame.captured;
    // What moves may be a small part of something large, so now and then a fruitless search takes in everything.
    if (fruitlessLooks_ % 3 == 2 && !hasTracks())
        return cropAround({}, picture);
    std::vector<QRectF> strange = unexplained(frame.boxes, time);
    // The largest motion comes first in every second search, and the others take turns in between.
    std::ranges::sort(strange, std::greater(), areaOf);
    if (!strange.empty() && looks_ / 2 % 2 == 1)
        std::ranges::rotate(strange, strange.begin() + static_cast<std::ptrdiff_t>(looks_ / 4 % strange.size()));
    for (const std::vector<QRectF>& urgent : {parked_.due(time), unnamed_.awaitingName(time)})
        strange.insert(strange.begin(), urgent.begin(), urgent.end());
    std::multimap<std::pair<bool, TimePoint>, QRectF> byNeed;
    for (const ObjectTrack& track : tracks_) {
        if (track.hasStarted() || track.isInDoubt())
            byNeed.emplace(std::pair(!track.isInDoubt(), track.seenAt()), track.at(time).box);
    }
    std::vector<QRectF> targets;
    targets.reserve(byNeed.size() + strange.size());
    for (const auto& [need, box] : byNeed)
        targets.push_back(box);
    // Unexplained motion and tracks take turns to come first, so that a tree in the wind cannot take every look.
    const bool strangeFirst = looks_ % 2 == 0 && !isInDoubt();
    targets.insert(strangeFirst ? targets.begin() : targets.end(), strange.begin(), strange.end());
    return cropAround(targets, picture);
}

std::vector<Observation> Tracker::observe(const Look& look, const QStringList& labels) {
    const MovingFrame& frame = look.frame;
    std::vector<QRectF> objects;
    for (const Sighting& one : look.sightings) {
        if (isSure(one))
            objects.push_back(one.detection.box);
    }
    // When the camera turns, what stands still seems to move.
    if (background_.update(frame, objects))
        std::erase_if(tracks_, [](const ObjectTrack& track) { return !track.hasStarted(); });

    const bool isAlone = !hasTracks();
    std::vector<Observation> sightings;
    sightings.reserve(look.sightings.size());
    for (const Sighting& one : look.sightings) {
        const Novelty novelty = background_.noveltyOf(one.detection.box);
        const bool inMotion = novelty != Novelty::HasStood && movesIn(frame, one.detection.box);
        // A slow or faint visitor makes hardly any motion, and is known by standing where nothing stood.
        const bool hasCome = novelty == Novelty::IsNew && one.detection.score >= ObjectTrack::scoreOfNewcomer &&
                             (isAlone || isVehicle(one.detection.label));
        sightings.push_back({one, frame.captured, inMotion || hasCome, novelty, background_.captured()});
        if (novelty != Novelty::HasStood && !labels.contains(one.detection.label) &&
            isCarFromAbove(one.detection, look))
            sightings.back().detection.label = "car";
    }
    return sightings;
}

std::vector<bool> Tracker::match(std::vector<Observation>& sightings) {
    std::vector<std::vector<double>> costs(tracks_.size());
    for (std::size_t index = 0; index < tracks_.size(); ++index) {
        costs[index].reserve(sightings.size());
        for (const Observation& one : sightings)
            costs[index].push_back(tracks_[index].costOf(one));
    }
    const auto pairing = cheapestPairing(costs, costOfMiss);
    std::vector<bool> seen(tracks_.size());
    std::vector<Observation> rest;
    for (std::size_t index = 0; index < sightings.size(); ++index) {
        const Observation& found = sightings[index];
        const auto track = static_cast<std::size_t>(std::ranges::find(pairing, index) - pairing.begin());
        if (track == tracks_.size()) {
            rest.push_back(found);
            continue;
        }
        const bool isCrowded = std::ranges::any_of(tracks_, [&](const ObjectTrack& other) {
            return &other != &tracks_[track] && other.hasStarted() &&
                   overlapOf(other.at(found.time).box, found.detection.box) > overlapInCrowd;
        });
        tracks_[track].noteSighting(found, isCrowded);
        seen[track] = true;
    }
    sightings = std::move(rest);
    return seen;
}

/// A vehicle that stands is a candidate too, so that it does not seem to arrive when another has hidden it for a while.
void Tracker::addCandidates(const std::vector<Observation>& sightings) {
    for (const Observation& one : sightings) {
        const bool ofVehicle = isVehicle(one.detection.label);
        const auto isItsDouble = [&](const ObjectTrack& track) {
            return track.misses() == 0 && track.isVehicle() == ofVehicle &&
                   overlapOf(track.at(one.time).box, one.detection.box) > overlapOfDouble;
        };
        const bool isWanted = one.inMotion || (ofVehicle && one.novelty == Novelty::HasStood);
        if (!isSure(one) || !isWanted || tracks_.size() >= mostTracks || std::ranges::any_of(tracks_, isItsDouble))
            continue;
        const auto hasHiddenIt = [&](const ObjectTrack& track) {
            return track.isVehicle() && track.hasStarted() && track.wasStanding() &&
                   coverOf(one.detection.box, {track.firstBox()}) > 0.5;
        };
        const bool hasStood =
            ofVehicle && (parked_.holds(one.detection.box) || std::ranges::any_of(tracks_, hasHiddenIt));
        tracks_.emplace_back(one);
        if (hasStood)
            tracks_.back().park();
    }
}

Tracker::Changes Tracker::take(const Look& look, const CameraSettings& camera) {
    const MovingFrame& frame = look.frame;
    std::vector<Observation> sightings = observe(look, camera.objects);
    Changes changes{.time = frame.captured, .nearMiss = nearMissOfSightings(sightings, frame, camera.objects)};
    const std::vector<Detection> unwanted = parked_.takeIf([&](const Detection& vehicle) {
        return !camera.objects.contains(vehicle.label) || !standsInArea(vehicle.box, camera);
    });
    changes.parked = parked_.check(frame, look.crop, sightings, background_);
    std::ranges::copy(unwanted, std::back_inserter(changes.parked.gone));
    std::vector<QRectF> named;
    QStringList moving;
    for (const Observation& one : sightings) {
        const auto& [label, score, box, track] = one.detection;
        if (isSure(one) && one.inMotion && !camera.objects.contains(label) && movesByItself(label))
            named.push_back(box);
        if (isSure(one) && one.inMotion && liesInZones(box, camera.motion) && !isCutBy(look.crop, box))
            moving << label;
    }
    std::erase_if(sightings, [&](const Observation& one) {
        return !camera.objects.contains(one.detection.label) || one.detection.box.isEmpty() ||
               isCutBy(look.crop, one.detection.box);
    });

    const std::vector<bool> seen = match(sightings);
    for (std::size_t index = 0; index < seen.size(); ++index) {
        const QRectF expected = tracks_[index].at(frame.captured).box;
        if (!seen[index] && (!isCutBy(look.crop, expected) || frame.captured - tracks_[index].seenAt() > parkedAfter))
            tracks_[index].noteMiss();
    }
    addCandidates(sightings);
    startAndEndTracks(camera, changes);
    changes.nearMiss = nearer(changes.nearMiss, nearMissOfCandidates(frame, camera.motion));
    startAndEndLabels(moving, changes);

    std::ranges::transform(objects(frame.captured), std::back_inserter(named), &Detection::box);
    unnamed_.noteNamed(named, frame.blobs, frame.captured);
    const bool isFruitful = std::ranges::any_of(
        tracks_, [](const ObjectTrack& track) { return track.hasStarted() && track.stillFor() < stillAfter; });
    fruitlessLooks_ = isFruitful ? 0 : (fruitlessLooks_ + 1) % 3'000'000;
    ++looks_;
    lookedAt_ = frame.captured;
    return changes;
}

void Tracker::startAndEndTracks(const CameraSettings& camera, Changes& changes) {
    const TimePoint time = changes.time;
    for (ObjectTrack& track : tracks_) {
        const bool isWatched = liesInZones(track.lastSeen().box, camera.motion);
        const bool hasSettled = track.stillFor() > (track.isVehicle() ? parkedAfter : longestStanding);
        if (track.hasStarted() && (track.isLost(time) || hasSettled || !isWatched)) {
            changes.endedTracks.push_back(track.lastSeen());
            if (track.isVehicle() && track.stillFor() >= stillAfter && isWatched &&
                standsInArea(track.lastSeen().box, camera)) {
                changes.parkedTracks.push_back(track.lastSeen());
                parked_.add(track.lastSeen(), background_, time);
            }
            track.park();
        } else if (track.isReadyToStart() && track.misses() == 0 && isWatched && !hasSettled) {
            track.start(++lastId_);
            changes.startedTracks.push_back(track.lastSeen());
            changes.steps.push_back({track.label(), 0, track.firstBox(), track.id()});
            if (const qint64 before = track.isVehicle() && track.hasParked() ? parked_.takeAt(track.firstBox()) : 0)
                changes.parkedAs[track.id()] = before;
        }
        if (track.hasStarted() && track.seenAt() == time) {
            changes.steps.push_back(track.lastSeen());
            changes.appearances[track.id()] = track.appearance();
        }
    }
    std::erase_if(tracks_, [time](const ObjectTrack& track) { return track.isLost(time); });
}

Tracker::NearMiss Tracker::nearMissOfCandidates(const MovingFrame& frame, const MotionSettings& zones) const {
    NearMiss best;
    for (const ObjectTrack& track : tracks_) {
        const Detection& seen = track.lastSeen();
        if (track.hasStarted() || track.seenAt() != frame.captured || !movesIn(frame, seen.box))
            continue;
        if (!liesInZones(seen.box, zones))
            best = nearer(best, {3, seen.label + ", outside the zones"});
        else if (track.sightings() > 2)
            best = nearer(best, {2, seen.label + ", which did not move"});
        else
            best = nearer(best, {1, seen.label + ", seen too briefly"});
    }
    return best;
}

/// When looks are rare, tracks break. A label then goes on for as long as anything with that label is seen to move.
void Tracker::startAndEndLabels(const QStringList& moving, Changes& changes) {
    for (const Detection& started : changes.startedTracks) {
        if (!looksSinceLabel_.contains(started.label))
            changes.startedLabels.push_back(started);
        looksSinceLabel_[started.label] = 0;
    }
    for (auto& [label, looks] : looksSinceLabel_) {
        const auto hasIt = [&wanted = label](const ObjectTrack& track) {
            return track.hasStarted() && track.label() == wanted;
        };
        const auto mayHaveIt = [&wanted = label](const ObjectTrack& track) {
            return track.isInDoubt() && track.label() == wanted;
        };
        const bool goesOn = moving.contains(label) && std::ranges::any_of(tracks_, mayHaveIt);
        looks = goesOn || std::ranges::any_of(tracks_, hasIt) ? 0 : looks + 1;
        if (looks >= looksToEndALabel)
            changes.endedLabels << label;
    }
    for (const QString& label : std::as_const(changes.endedLabels))
        looksSinceLabel_.erase(label);
}

std::vector<Detection> Tracker::dropTracks() {
    std::vector<Detection> ended;
    for (const ObjectTrack& track : tracks_) {
        if (track.hasStarted())
            ended.push_back(track.lastSeen());
    }
    tracks_.clear();
    return ended;
}

Tracker::Changes Tracker::endEvent() {
    Changes changes{.endedTracks = dropTracks()};
    for (const auto& [label, looks] : looksSinceLabel_)
        changes.endedLabels << label;
    looksSinceLabel_.clear();
    fruitlessLooks_ = 0;
    lookedAt_.reset();
    background_ = {};
    unnamed_ = {};
    return changes;
}

Tracker::Changes Tracker::clear() {
    Changes changes = endEvent();
    changes.parked.gone = parked_.takeIf([](const Detection&) { return true; });
    return changes;
}

TimePoint Tracker::nextLook(const std::vector<QRectF>& motion, TimePoint time) const {
    constexpr Duration jitterOfFrames = 20ms;
    if (!lookedAt_)
        return TimePoint::min();
    return *lookedAt_ + pause(motion, time) - jitterOfFrames;
}

MovingFrames::Choice Tracker::choiceOfFrame() const {
    const bool isUnsettled = !hasTracks() && (isInDoubt() || fruitlessLooks_ < 2);
    return isUnsettled ? MovingFrames::Choice::Oldest : MovingFrames::Choice::Newest;
}

Duration Tracker::pause(const std::vector<QRectF>& motion, TimePoint time) const {
    if (isInDoubt())
        return pauseInDoubt;
    if (!unnamed_.awaitingName(time).empty())
        return pauseWhileMoving;
    const bool isMissed =
        std::ranges::any_of(tracks_, [](const ObjectTrack& track) { return track.hasStarted() && track.misses() > 0; });
    if (motion.empty() && hasTracks() && !isMissed) {
        Duration stillFor = Duration::max();
        for (const ObjectTrack& track : tracks_)
            stillFor = track.hasStarted() ? std::min(stillFor, track.stillFor()) : stillFor;
        return std::clamp(4 * stillFor, shortestPauseWithoutMotion, longestPauseWithoutMotion);
    }
    const bool isQuiet = hasTracks() && unexplained(motion, time).empty();
    const Duration longest = isQuiet ? longestPauseWhileStill : longestPauseInMotion;
    return isMissed ? pauseWhileMoving
                    : std::min((1 + fruitlessLooks_ / (isQuiet ? 1 : looksAtEachPause)) * pauseWhileMoving, longest);
}

std::vector<Detection> Tracker::objects(TimePoint time) const {
    std::vector<Detection> inView;
    for (const ObjectTrack& track : tracks_) {
        const Detection object = track.at(track.stillFor() < stillAfter ? time : track.seenAt());
        if (track.hasStarted() && track.misses() <= 1 && QRectF(0, 0, 1, 1).contains(object.box.center()))
            inView.push_back(object);
    }
    return inView;
}

Colours Tracker::coloursOf(qint64 track) const {
    const auto found = std::ranges::find(tracks_, track, &ObjectTrack::id);
    return found == tracks_.end() ? Colours() : found->appearance().colours(found->label());
}

bool Tracker::hasTracks() const { return std::ranges::any_of(tracks_, &ObjectTrack::hasStarted); }

bool Tracker::isInDoubt() const { return std::ranges::any_of(tracks_, &ObjectTrack::isInDoubt); }

} // namespace watchpost
