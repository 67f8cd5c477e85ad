// The index's tables of what has happened: motion, the cancellation log, the lengths of waits, and what brokers and the
// owner have been told. Any thread may call; calls block.
#pragma once

#include "camera/model/motion_grid.h"
#include "camera/storage/index.h"

#include <map>
#include <set>

namespace watchpost {

struct StoredEvent {
    QString camera; ///< The camera's id.
    WallTime start = 0;
    WallTime end = 0;
    QStringList labels;
    MotionGrid grid;
    QString nearMiss;
    QString raisedBy;
    bool isUnidentified =
        false; ///< The model could not look at the event or name what moved, so it may hold an object.
};

/// What an alert did about a camera's activity at some time.
struct StoredOutcome {
    QString camera; ///< The camera's id.
    WallTime time = 0;
    QString alert;
    QString outcome;
};

struct StoredVisit {
    QString camera; ///< The camera's id.
    qint64 track = 0;
    TimeRange range;
    QString json;
};

struct StoredWaits {
    qint64 day = 0; ///< Days are counted since 1970, in UTC.
    QString owner;
    QString deadline; ///< The deadline's key.
    QString record;
};

namespace records {

/// An event that is stored already gets its new end and details.
void saveEvents(Index& index, const std::vector<StoredEvent>& motions);
void saveVisits(Index& index, const std::vector<StoredVisit>& visits);
void saveOutcomes(Index& index, const std::vector<StoredOutcome>& outcomes);

/// Only the newest `mostDays` days that have any waits are kept.
void saveWaits(Index& index, const std::vector<StoredWaits>& waits, int mostDays);
[[nodiscard]] std::vector<StoredWaits> waits(Index& index);

/// Returns what an alert has yet to send, as text. A new alert takes over from an alert with the same URL that is no
/// longer among `names`, as after a rename.
[[nodiscard]] QString alertState(Index& index, const QString& name, const QString& url, const QStringList& names);
void saveAlertState(Index& index, const QString& name, const QString& url, const QString& state);

/// `entries` maps each entry's id to its text. Only the newest `most` entries are kept.
void saveLog(Index& index, const std::map<qint64, QString>& entries, int most);
[[nodiscard]] std::map<qint64, QString> log(Index& index, qint64 belowId, int most);

/// `pictures` maps an entry's id to its picture. Only the newest `most` are kept, and a missing picture reads as empty.
void savePictures(Index& index, const std::map<qint64, QString>& pictures, int most);
[[nodiscard]] QString picture(Index& index, qint64 entry);

/// Only the user's newest `most` marks are kept.
void setSeen(Index& index, const QString& user, const QString& cameraId, const QStringList& marks, bool seen, int most);
/// Returns the cards that the user has seen, each as its mark and its camera's id.
[[nodiscard]] std::set<std::pair<QString, QString>> seenBy(Index& index, const QString& user);

/// Notes that these cameras have topics on a broker, and returns the most recent other cameras that have had topics.
QStringList noteAnnounced(Index& index, const QStringList& cameraIds);

} // namespace records
} // namespace watchpost
