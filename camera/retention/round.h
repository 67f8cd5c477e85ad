// One round of retention: what it is given, and what the age rule and the space rules share.
#pragma once

#include "camera/model/deletion.h"
#include "camera/retention/inventory.h"
#include "camera/retention/state.h"
#include "camera/storage/archive_clock.h"
#include "camera/storage/protection.h"

#include <set>

namespace watchpost {

/// The files that the rules want gone, and that may not go yet.
struct HeldFiles {
    void add(const StoredFile& file);

    Deletion amount;
    Notice notice;
    /// For each camera id, the time from the camera's first held file to its last.
    std::map<QString, TimeRange> ranges;
    std::set<qint64> ids; ///< The ids of the held files that are local.
};

class Round {
public:
    /// A round erases at most this many files, so that no call holds the disk for long. The rest wait for the next
    /// round, which follows at once.
    static constexpr std::size_t mostErased = 200;

    Round(Inventory& files, const ArchiveClock& archiveClock, const RetentionRules& wanted, AgreedRules& agreedRules,
          RetentionState& remembered)
        : inventory(files), clock(archiveClock), rules(wanted), agreed(agreedRules), state(remembered),
          cover_(files.protectedRanges) {}

    [[nodiscard]] bool isProtected(const StoredFile& file);
    /// Returns whether the file is gone. If so, its room counts as free.
    bool erase(const StoredFile& file, ledger::Fate why);
    /// Returns the bytes that cutting the file down has freed.
    qint64 cutDown(const StoredFile& file, Tier tier, ledger::Fate why);
    void protect(const std::vector<ProtectedRange>& ranges);
    void expire(const StoredFile& copy);
    [[nodiscard]] bool wasErased(const StoredFile& file) const { return erased_.contains(file.id); }
    [[nodiscard]] bool isFull() const {
        return inventory.isInterrupted || erased_.size() + (rewritten_ * mostErased / mostRewritten) >= mostErased;
    }
    [[nodiscard]] const CameraFiles& cameraOf(const StoredFile& file) const;
    [[nodiscard]] qint64 archiveBytes() const;

    Inventory& inventory;
    const ArchiveClock& clock;
    const RetentionRules& rules;
    AgreedRules& agreed;
    RetentionState& state;
    qint64 filesLookedAt = 0;
    /// For each uplink, the copy up to which every copy is protected, so that the rules need not look at a
    /// year of copies again.
    std::map<QString, StoredFile> protectedUpTo;

private:
    static constexpr std::size_t mostRewritten = 2;

    void countAsFree(const StoredFile& file, qint64 bytes);

    protection::Cover cover_;
    std::set<qint64> erased_;
    std::size_t rewritten_ = 0;
};

} // namespace watchpost
