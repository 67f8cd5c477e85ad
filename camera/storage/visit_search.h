// Searches the visits in the index. Calls block and throw a `Fault`.
#pragma once

#include "camera/storage/database.h"
#include "camera/storage/records.h"

namespace watchpost::visitSearch {

/// An empty field admits every visit, and a visit whose colour is not known passes every colour.
struct Filter {
    TimeRange range;
    QStringList cameraIds;
    QString label;
    QString upper;
    QString lower;
};

/// Returns the visits that reach into the range, of these cameras or else of all. The one that ended last comes first.
[[nodiscard]] std::vector<StoredVisit> inRange(Database& index, TimeRange range, qint64 most,
                                               const QStringList& cameraIds);

/// Returns the visits that reach into the range, newest first. It stops after `most`, but never within one millisecond.
[[nodiscard]] std::vector<StoredVisit> newest(Database& index, const Filter& filter, std::size_t most);

using Score = std::function<double(const QString& cameraId, TimeRange range, QByteArrayView signature)>;
/// Returns the best visits with a score above 0, among those that are nearest to the time. Colours are not filtered.
[[nodiscard]] std::vector<StoredVisit> best(Database& index, const Filter& filter, WallTime around, const Score& score,
                                            std::size_t most);

} // namespace watchpost::visitSearch
