// The index's tables of what has happened: motion, the cancellation log, the lengths of waits, and what brokers and
// the owner have been told. Any thread; calls block.
#pragma once

#include "camera/model/motion_grid.h"
#include "camera/storage/index.h"

#include <map>

namespace watchpost {

struct StoredMotion {
    QString camera; ///< Its id.
    WallTime start = 0;
    WallTime end = 0;
    QStringList labels;
    MotionGrid grid;
    QString nearMiss;
    QString raisedBy;
    bool isUnidentified = false; ///< The model could not look at the event, so it may hold an object.
};

/// What an alert did about a camera's activity at some time.
struct StoredOutcome {
    QString camera; ///< Its id.
    WallTime time = 0;
    QString alert;
    QString outcome;
};

struct StoredVisit {
    QString camera; ///< Its id.
    qint64 track = 0;
    TimeRange range;
    QString json;
};

struct StoredWaits {
    qint64 day = 0; ///< Since 1970, in UTC.
    QString owner;
    QString deadline; ///< Its key.
    QString record;
};

namespace records {

/// One that is there already gets its new end.
void saveMotions(Index& index, const std::vector<StoredMotion>& motions);
void saveVisits(Index& index, const std::vector<StoredVisit>& visits);
void saveOutcomes(Index& index, const std::vector<StoredOutcome>& outcomes);

/// Only the newest `mostDays` days that have any stay.
void saveWaits(Index& index, const std::vector<StoredWaits>& waits, int mostDays);
[[nodiscard]] std::vector<StoredWaits> waits(Index& index);

/// What an alert has yet to send, as text. One that is new takes over from one of the same URL that is not among
/// `names` any more, as after a rename.
[[nodiscard]] QString alertState(Index& index, const QString& name, const QString& url, const QStringList& names);
void saveAlertState(Index& index, const QString& name, const QString& url, const QString& state);

/// Entries are text by their id, and only the newest `most` stay.
void saveLog(Index& index, const std::map<qint64, QString>& entries, int most);
[[nodiscard]] std::map<qint64, QString> log(Index& index, qint64 belowId, int most);

/// The same for the entries' pictures. One that is not there is empty.
void savePictures(Index& index, const std::map<qint64, QString>& pictures, int most);
[[nodiscard]] QString picture(Index& index, qint64 entry);

/// Notes that these cameras have topics on a broker, and returns the latest others that have had.
QStringList noteAnnounced(Index& index, const QStringList& cameraIds);

} // namespace records
} // namespace watchpost
