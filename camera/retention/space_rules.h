// The rules for `max_gb` and `min_free_gb`. They delete at once as much as new footage has taken, and whatever
// recording needs in order to go on. If they ask for much more than that, the rest is held.
#pragma once

#include "camera/retention/round.h"

#include <functional>

namespace watchpost {

class SpaceRules {
public:
    /// `recordedBytes` have been written since the last round.
    SpaceRules(Round& round, qint64 recordedBytes);

    /// Frees the little room that recording cannot do without. Such a deletion is never held.
    void keepRecordingPossible();
    void eraseForLimits();
    /// Adds the files that the limits would take besides the files that are already held.
    void findHeld(HeldFiles& held);

    /// Says why recording is about to stop, or that files were deleted before their upload.
    /// Otherwise the text is empty.
    [[nodiscard]] QString alarm() const;
    /// Says why the archive is, or is about to be, shorter than the owner expects. Otherwise the text is empty.
    [[nodiscard]] QString warning() const;

    std::vector<StoredFile> unsent; ///< These files were deleted though an uplink still wanted them.

private:
    /// The callback returns whether to go on to the next file.
    using Visit = std::function<bool(const StoredFile& file, bool waiting)>;
    /// What one limit asks to have deleted.
    struct Excess {
        qint64 bytes = 0;
        std::optional<std::size_t> disk; ///< The excess over `max_gb` has no disk.
    };

    /// Visits the files that may be deleted, in the order in which they go. Returns the bytes of the protected files
    /// that were passed over.
    qint64 forEachInTurn(std::optional<std::size_t> disk, const Visit& visit);
    [[nodiscard]] std::vector<FileList> listsOn(std::optional<std::size_t> disk, bool waiting) const;
    /// Where some footage is kept for longer, the quiet parts go before any event does.
    [[nodiscard]] bool goesFirst(const QString& camera, Tier tier) const;
    bool take(const StoredFile& file, bool waiting, ledger::Fate why);
    void noteAgeOf(const StoredFile& file, Tier tier);
    [[nodiscard]] qint64 shortOfMargin(std::size_t disk) const;
    [[nodiscard]] qint64 overSize() const;
    [[nodiscard]] bool lacksRoomToRecord(const Room& disk) const;
    [[nodiscard]] bool canReachMargin(std::size_t disk);
    [[nodiscard]] std::vector<Excess> excesses();
    [[nodiscard]] qint64 unexplained(const std::vector<Excess>& all) const;
    [[nodiscard]] qint64 tolerance(const std::vector<Excess>& all) const;
    [[nodiscard]] bool limitsAreStricter() const;

    Round& round_;
    qint64 recordedBytes_;
    QString blockedByProtection_;
    QString unreachableMargin_;
    QString marginTaken_;
};

} // namespace watchpost
