// Writes the ledger: when the station ran, what each camera was doing, and what footage there is or was. Calls block.
#pragma once

#include "camera/model/coverage.h"
#include "camera/storage/store.h"

#include <optional>

namespace watchpost::ledger {

/// What has become of a piece of footage. The values are stored.
enum class Fate : std::uint8_t {
    Kept,
    Growing,
    TooOld,
    OverSize,
    NoRoom,
    Vanished,
    Damaged,
    Quiet,
    LeftBehind,
    Unrecorded
};

struct CameraState {
    QString camera; ///< Its id.
    CoverageSpan span;
};

struct CameraFinding {
    QString camera; ///< Its id.
    StoredFinding finding;
};

/// Saves these and the clips that are being written. A row that is there already gets its new end.
void save(Store& store, const CoverageSpans& runs, const std::vector<CameraState>& states,
          const std::vector<CameraFinding>& findings);
/// Makes what has been saved survive a power cut, without holding the index meanwhile.
void sync(const Store& store);
/// The run that was saved last, other than the one that began at this time.
[[nodiscard]] std::optional<CoverageSpan> runBefore(Index& index, WallTime start);

/// These belong inside the transaction that changes `files`.
void noteClip(Database& index, const StoredFile& clip, Fate fate);
/// For a clip that has been measured from its file, whatever was said of it before.
void noteFoundClip(Database& index, const StoredFile& clip);
/// For an indexed file that has been measured again. Returns whether it has lost footage.
bool noteChangedFile(Database& index, const StoredFile& file);
/// Call it before a file is deleted, so that the reason outlives a crash.
void noteDeletion(Database& index, const QString& path, Fate fate);
/// Deletes the file's row, and says in the ledger why: as it was noted, or else as given. Returns whether it counts as
/// lost, which one that Watchpost has deleted does not.
bool forgetFile(Database& index, const QString& path, Fate fate);

/// After reconciling: what was being written at a crash, and has not been found, is gone.
void settleUnfinished(Store& store);
/// Never forgets footage that is still here.
void forgetBefore(Database& index, WallTime time);
/// Forgets the runs in which this station was not yet the one that it has been restored as.
void forgetRunsBeforeRestore(Store& store);

} // namespace watchpost::ledger
