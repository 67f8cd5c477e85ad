#include "camera/offsite/namesakes.h"

namespace watchpost {
namespace {

/// A station writes its settings each day.
constexpr int daysUntilStopped = 3;
constexpr qint64 searchEvery = toMilliseconds(6h);

/// Returns the time up to which two writers have the same files. Each writer counts as its own predecessor, for good.
WallTime sharedUntil(Predecessors one, const QString& oneId, Predecessors other, const QString& otherId) {
    constexpr qint64 lateUpload = toMilliseconds(1min);
    one[oneId] = other[otherId] = {Predecessor::forGood};
    WallTime until = 0;
    for (const auto& [writer, predecessor] : one) {
        if (other.contains(writer))
            until = std::max(until, std::min(predecessor.until, other[writer].until) + lateUpload);
    }
    return until;
}

} // namespace

void Namesakes::look(PieceReader& reader, Store& store, const QString& uplinkId) {
    const WallTime present = wallTimeNow();
    try {
        if (std::abs(present - searchedAt_) < searchEvery) {
            search_.findNewSettings(reader);
        } else {
            search_ = {};
            search_.findSettings(reader, BackupSearch::Depth::Sample);
        }
    } catch (const Refusal& refusal) {
        if (!refusal.permanent) // No station can have been restored from a server that gives nothing out.
            throw;
    }
    searchedAt_ = std::abs(present - searchedAt_) < searchEvery ? searchedAt_ : present;

    const WriterIdentity self = backupState::writer(store).value_or(WriterIdentity());
    Predecessors predecessors = backupState::predecessors(store);
    const WallTime stoppedBefore = present - toMilliseconds(daysUntilStopped * 24h);
    running_.clear();
    for (const auto& [writer, backup] : search_.backups) {
        const bool isOwn = writer == self.id || backup.settings["home"] == self.home ||
                           (predecessors.contains(writer) && predecessors[writer].until == Predecessor::forGood);
        if (!isOwn && backup.written > stoppedBefore)
            running_.push_back({protection::Cover(backup.protectedRanges()),
                                termOfDays(std::clamp(backup.settings["keep_days"].toDouble(), 0.0, 1e6)),
                                sharedUntil(predecessors, self.id, backup.predecessors(), writer)});
    }
    hasStranger_ = false;
    for (const auto& [name, loss] : search_.losses) {
        const auto settings = backupNames::SettingsName::parse(name.section('/', -1));
        if (!settings || settings->day < backupNames::dayOf(stoppedBefore) ||
            backupState::hasWritten(store, uplinkId, reader.folder() + '/' + name))
            continue;
        if (loss.state == ReadPiece::State::Unavailable) {
            searchedAt_ = 0;
            throw Fault(Fault::Step::Stream, name + " cannot be read: " + loss.why);
        }
        hasStranger_ |= loss.state == ReadPiece::State::Locked;
    }
    if (hasStranger_ && present - searchedAt_ > toMilliseconds(10min))
        searchedAt_ = 0; // The stranger's pieces may have been removed.
}

bool Namesakes::keep(const StoredFile& file) const {
    return hasStranger_ || std::ranges::any_of(running_, [&](const Namesake& other) {
               return other.cover.holds(file) ||
                      (file.start < other.sharedUntil && wallTimeNow() - file.end < other.term);
           });
}

} // namespace watchpost
