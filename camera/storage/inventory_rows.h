// What retention reads from the index and notes in it. Any thread may call; calls block and throw a `Fault`.
#pragma once

#include "camera/storage/copies.h"

namespace watchpost::inventoryRows {

struct CameraTotal {
    QString camera; ///< The camera's id.
    qint64 bytes = 0;
    QString recentPath; ///< The path is empty if the camera has no file.
    bool hasCutFiles = false;
};

/// A place in a list that is in order of age. Only the files after it are read.
struct Cursor {
    qint64 made = std::numeric_limits<qint64>::min();
    qint64 id = 0;
};

[[nodiscard]] std::vector<CameraTotal> cameraTotals(Database& index);
/// `waiting` picks the files that an uplink has yet to send, or the others.
[[nodiscard]] std::vector<StoredFile> filesAfter(Database& index, const QString& camera, bool waiting, Tier tier,
                                                 Cursor after, int most);
/// A year of copies may pass through here, so each copy has only the fields that the rules read, and no path.
[[nodiscard]] std::vector<StoredFile> copiesAfter(Database& index, const QString& uplink, Cursor after, int most);
/// Returns a batch of the copies that began before `start` and were made before `made`.
[[nodiscard]] std::vector<Copy> copiesBefore(Database& index, WallTime start, qint64 made);

void expireCopy(Database& index, qint64 id);
void forgetCopy(Database& index, qint64 id);
void setTier(Database& index, const QString& path, Tier tier);
/// Forgets the events, visits and alerts before `time`, but none while a file of an earlier time remains here or on an
/// uplink. Returns the time up to which they were forgotten.
WallTime forgetEventsBefore(Database& index, WallTime time);

/// Retention's own state as JSON, and how much of a notice is left, which the archive's clock counts down.
struct StoredState {
    QString json;
    Milliseconds noticeLeft{};
};
[[nodiscard]] StoredState state(Database& index);
void saveState(Database& index, const StoredState& state);

} // namespace watchpost::inventoryRows
