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
    QString camera; ///< The camera's id.
    CoverageSpan span;
};

struct CameraFinding {
    QString camera; ///< The camera's id.
    StoredFinding finding;
};

/// Saves the runs, states and findings, and the clips that are being written. A row that is stored
/// already gets its new end.
void save(Store& store, const CoverageSpans& runs, const std::vector<CameraState>& states,
          const std::vector<CameraFinding>& findings);
/// Makes what has been saved survive a power cut, without holding the index meanwhile.
void sync(const Store& store);
/// Returns the run that was saved last, other than the run that began at `start`.
[[nodiscard]] std::optional<CoverageSpan> runBefore(Index& index, WallTime start);

/// The functions that take a `Database` and note a file belong inside the transaction that changes `files`.
void noteClip(Database& index, const StoredFile& clip, Fate fate);
/// Notes a clip that has been measured from its file, and replaces whatever the ledger said of the clip before.
void noteFoundClip(Database& index, const StoredFile& clip);
/// For a clip that has never held its frames, so that nobody is blamed for deleting them.
void forgetFootageOf(Database& index, const StoredFile& clip);
/// Notes an indexed file that has been measured again. Returns whether the file has lost footage.
bool noteChangedFile(Database& index, const StoredFile& file);
/// Call this before a file is deleted, so that the reason outlives a crash.
void noteDeletion(Database& index, const QString& path, Fate fate);
/// Deletes the file's row, and says in the ledger why: the reason from `noteDeletion`, or else `fate`. Returns whether
/// the file counts as lost. A file that Watchpost has deleted is not lost.
bool forgetFile(Database& index, const QString& path, Fate fate);
/// Returns why a file is gone, as far as no `noteDeletion` says. Hold the store's `deleting`, here and below.
[[nodiscard]] Fate fateOfMissingFile(const Store& store, const QString& path);
/// Works like `forgetFile`, for a file that was found to be gone.
bool forgetMissingFile(Store& store, Database& index, const QString& path);

/// Call this after reconciling. A clip that was being written at a crash, and has not been found, is marked as gone.
void settleUnfinished(Store& store);
/// Forgets the ledger's rows before `time`, but never footage that is still here.
void forgetBefore(Database& index, WallTime time);
/// Forgets the runs in which this station was not yet the one that it has been restored as.
void forgetRunsBeforeRestore(Store& store);

} // namespace watchpost::ledger
