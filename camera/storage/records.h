// The index's tables of what has happened: motion and outages, the cancellation log, and what brokers have been told.
// Any thread; calls block.
#pragma once

#include "camera/storage/index.h"

#include <map>

namespace watchpost {

struct StoredEvent {
    /// The values are stored.
    enum class Kind : std::uint8_t { Motion, Outage };

    QString camera; ///< Its id.
    Kind kind = Kind::Motion;
    WallTime start = 0;
    WallTime end = 0;
    QString detail; ///< Why a camera was lost.
};

namespace records {

/// One that is there already gets its new end.
void saveEvents(Index& index, const std::vector<StoredEvent>& events);
/// Oldest first.
[[nodiscard]] std::vector<StoredEvent> events(Index& index);

/// Entries are text by their id, and only the newest `most` stay.
void saveLog(Index& index, const std::map<qint64, QString>& entries, int most);
[[nodiscard]] std::map<qint64, QString> log(Index& index);

/// Notes that these cameras have topics on a broker, and returns the latest others that have had.
QStringList noteAnnounced(Index& index, const QStringList& cameraIds);

} // namespace records
} // namespace watchpost
