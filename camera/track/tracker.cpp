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
constexpr Duration pauseWhileMoving = 200ms;
/// While nothing is found, the pause grows up to this limit, since rain goes on for hours.
constexpr Duration longestPauseInMotion = 2s;
constexpr Duration longestPauseWhileStill = 5s;
/// With no motion at all, a look can only confirm what is known.
constexpr Duration shortestPauseWithoutMotion = 2s;
constexpr Duration longestPauseWithoutMotion = 20s;
constexpr Duration stillAfter = 2s;
constexpr Duration parkedAfter = 10s;
/// Whatever stands for longer is taken for a thing that looks like a person, and must not be recorded for ever.
constexpr Duration longestStanding = 10min;

bool movesIn(const Tracker::Look& look, const QRectF& box) { return coverOf(box, look.motion) > leastMotionShare; }

Tracker::NearMiss nearer(const Tracker::NearMiss& one, const Tracker::NearMiss& other) {
    return other.nearness > one.nearness ? other : one;
}

Tracker::NearMiss nearMissOfSightings(const Tracker::Look& look, const QStringList& labels) {
    Tracker::NearMiss best;
    for (const Sighting& one : look.sightings) {
        const auto& [label, score, box, track] = one.detection;
        const bool isSure = score >= ObjectTrack::sureScore;
        const QString found = QString("%1 at %2").arg(label).arg(std::floor(score * 100) / 100, 0, 'f', 2);
        if (!movesIn(look, box))
            continue;
        if (labels.contains(label) && !isSure)
            best = nearer(best, {score, QString("%1, below %2").arg(found).arg(ObjectTrack::sureScore)});
        else if (!labels.contains(label) && isSure)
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

QRectF Tracker::cropFor(const std::vector<QRectF>& motion, QSize picture, TimePoint time) const {
    // What moves may be a small part of something large, so now and then a fruitless search takes in everything.
    if (fruitlessLooks_ % 3 == 2 && !hasTracks())
        return cropAround({}, picture);
    std::vector<QRectF> strange = unexplained(motion, time);
    if (!strange.empty())
        std::ranges::rotate(strange, strange.begin() + static_cast<std::ptrdiff_t>(looks_ / 2 % strange.size()));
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

std::vector<bool> Tracker::match(Look& look) {
    std::vector<std::vector<double>> costs(tracks_.size());
    for (std::size_t index = 0; index < tracks_.size(); ++index) {
        costs[index].reserve(look.sightings.size());
        for (const Sighting& one : look.sightings)
            costs[index].push_back(tracks_[index].costOf(one, look.time, movesIn(look, one.detection.box)));
    }
    const auto pairing = cheapestPairing(costs, costOfMiss);
    std::vector<bool> seen(tracks_.size());
    std::vector<Sighting> rest;
    for (std::size_t index = 0; index < look.sightings.size(); ++index) {
        const Sighting& found = look.sightings[index];
        const auto track = static_cast<std::size_t>(std::ranges::find(pairing, index) - pairing.begin());
        if (track == tracks_.size()) {
            rest.push_back(found);
            continue;
        }
        const bool isCrowded = std::ranges::any_of(tracks_, [&](const ObjectTrack& other) {
            return &other != &tracks_[track] && other.hasStarted() &&
                   overlapOf(other.at(look.time).box, found.detection.box) > overlapInCrowd;
        });
        tracks_[track].noteSighting(found, look.time, movesIn(look, found.detection.box), isCrowded);
        seen[track] = true;
    }
    look.sightings = std::move(rest);
    return seen;
}

Tracker::Changes Tracker::take(Look look, const QStringList& labels, const MotionSettings& zones) {
    Changes changes{.time = look.time, .nearMiss = nearMissOfSightings(look, labels)};
    std::erase_if(look.sightings, [&](const Sighting& one) {
        return !labels.contains(one.detection.label) || one.detection.box.isEmpty() ||
               isCutBy(look.crop, one.detection.box);
    });
    const auto isSure = [](const Sighting& one) { return one.detection.score >= ObjectTrack::sureScore; };
    const auto moves = [&](const Sighting& one) { return movesIn(look, one.detection.box); };
    QStringList moving;
    for (const Sighting& one : look.sightings) {
        if (isSure(one) && moves(one) && liesInZones(one.detection.box, zones))
            moving << one.detection.label;
    }

    const std::vector<bool> seen = match(look);
    for (std::size_t index = 0; index < seen.size(); ++index) {
        const QRectF expected = tracks_[index].at(look.time).box;
        if (!seen[index] && (!isCutBy(look.crop, expected) || look.time - tracks_[index].seenAt() > parkedAfter))
            tracks_[index].noteMiss();
    }
    for (const Sighting& one : look.sightings) {
        const auto isItsDouble = [&](const ObjectTrack& track) {
            return track.misses() == 0 && track.isVehicle() == ObjectTrack(one, look.time, false).isVehicle() &&
                   overlapOf(track.at(look.time).box, one.detection.box) > overlapOfDouble;
        };
        if (isSure(one) && moves(one) && tracks_.size() < mostTracks && std::ranges::none_of(tracks_, isItsDouble))
            tracks_.emplace_back(one, look.time, true);
    }

    startAndEndTracks(look.time, zones, changes);
    changes.nearMiss = nearer(changes.nearMiss, nearMissOfCandidates(look, zones));
    startAndEndLabels(moving, changes);
    const bool isFruitful = std::ranges::any_of(
        tracks_, [](const ObjectTrack& track) { return track.hasStarted() && track.stillFor() < stillAfter; });
    fruitlessLooks_ = isFruitful ? 0 : (fruitlessLooks_ + 1) % 3'000'000;
    ++looks_;
    return changes;
}

void Tracker::startAndEndTracks(TimePoint time, const MotionSettings& zones, Changes& changes) {
    for (ObjectTrack& track : tracks_) {
        const bool isWatched = liesInZones(track.lastSeen().box, zones);
        const bool hasSettled = track.stillFor() > (track.isVehicle() ? parkedAfter : longestStanding);
        if (track.hasStarted() && (track.isLost(time) || hasSettled || !isWatched)) {
            changes.endedTracks.push_back(track.lastSeen());
            track.park();
        } else if (track.isReadyToStart() && track.misses() == 0 && isWatched && !hasSettled) {
            track.start(++lastId_);
            changes.startedTracks.push_back(track.lastSeen());
            changes.steps.push_back({track.label(), 0, track.firstBox(), track.id()});
        }
        if (track.hasStarted() && track.seenAt() == time)
            changes.steps.push_back(track.lastSeen());
    }
    std::erase_if(tracks_, [time](const ObjectTrack& track) { return track.isLost(time); });
}

Tracker::NearMiss Tracker::nearMissOfCandidates(const Look& look, const MotionSettings& zones) const {
    NearMiss best;
    for (const ObjectTrack& track : tracks_) {
        const Detection& seen = track.lastSeen();
        if (track.hasStarted() || track.seenAt() != look.time || !movesIn(look, seen.box))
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

Tracker::Changes Tracker::clear() {
    Changes changes{.endedTracks = dropTracks()};
    for (const auto& [label, looks] : looksSinceLabel_)
        changes.endedLabels << label;
    looksSinceLabel_.clear();
    fruitlessLooks_ = 0;
    return changes;
}

Duration Tracker::pause(const std::vector<QRectF>& motion, TimePoint time) const {
    if (isInDoubt())
        return {};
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
    return isMissed ? pauseWhileMoving : std::clamp(fruitlessLooks_ * pauseWhileMoving, pauseWhileMoving, longest);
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

bool Tracker::hasTracks() const { return std::ranges::any_of(tracks_, &ObjectTrack::hasStarted); }

bool Tracker::isInDoubt() const { return std::ranges::any_of(tracks_, &ObjectTrack::isInDoubt); }

} // namespace watchpost
