#include "camera/track/unnamed_motion.h"

#include "camera/track/geometry.h"

namespace watchpost {
namespace {

constexpr Duration timeToName = 1s;
constexpr Duration blobLingers = 2s;
constexpr Duration nameLingers = 1s;

} // namespace

/// A visitor's shadow, or a vehicle's front, moves beside the model's box.
bool UnnamedMotion::liesOnNamed(const QRectF& box) const {
    return std::ranges::any_of(named_, [&](const auto& named) {
        const QRectF& known = named.second;
        const QMarginsF margins(known.width() / 2, known.height() / 4, known.width() / 2, known.height() / 4);
        return known.marginsAdded(margins).intersects(box);
    });
}

void UnnamedMotion::noteBlobs(const std::vector<Blob>& blobs, TimePoint time) {
    std::erase_if(entries_, [time](const auto& entry) { return time - entry.second.seenAt > blobLingers; });
    std::erase_if(named_, [time](const auto& named) { return time - named.first > nameLingers; });
    for (const Blob& blob : blobs) {
        Entry& entry = entries_.try_emplace(blob.id, Entry{.noticedAt = time}).first->second;
        entry.blob = blob;
        entry.seenAt = time;
        entry.isNamed |= liesOnNamed(blob.box);
    }
}

void UnnamedMotion::noteNamed(const std::vector<QRectF>& named, const std::vector<Blob>& blobs, TimePoint time) {
    std::erase_if(named_, [time](const auto& one) { return time - one.first > nameLingers; });
    for (const QRectF& box : named)
        named_.emplace_back(time, box);
    for (auto& [id, entry] : entries_) {
        const auto inLook = std::ranges::find(blobs, id, &Blob::id);
        entry.isNamed |= liesOnNamed(inLook == blobs.end() ? entry.blob.box : inLook->box);
    }
}

std::optional<TimePoint> UnnamedMotion::since(TimePoint time) const {
    std::optional<TimePoint> earliest;
    for (const auto& [id, entry] : entries_) {
        if (!entry.isNamed && time - entry.noticedAt >= timeToName)
            earliest = std::min(earliest.value_or(time), entry.blob.since);
    }
    return earliest;
}

std::vector<QRectF> UnnamedMotion::awaitingName(TimePoint time) const {
    std::vector<QRectF> boxes;
    for (const auto& [id, entry] : entries_) {
        if (!entry.isNamed && time - entry.seenAt < nameLingers)
            boxes.push_back(entry.blob.box);
    }
    return boxes;
}

bool UnnamedMotion::isUndecided(TimePoint time) const {
    return std::ranges::any_of(entries_, [time](const auto& entry) {
        return !entry.second.isNamed && time - entry.second.noticedAt < timeToName;
    });
}

} // namespace watchpost
