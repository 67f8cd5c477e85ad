// What each uplink still has to send. A row goes only once the server has the file. Any thread; calls block.
#pragma once

#include "camera/storage/store.h"

namespace watchpost::outbox {

struct Summary {
    std::vector<StoredFile> next; ///< In the order of sending.
    qint64 waiting = 0;
    qint64 parked = 0;
    QString parkedReason;
};

void enqueue(Database& index, const StoredFile& file, const std::vector<Route>& routes);
/// Takes over the queue of an uplink that had this URL under another name, and unparks its files.
void open(Store& store, const QString& uplink, const QString& url);
[[nodiscard]] Summary summary(Store& store, const QString& uplink, int mostNext = 1);
/// Brings the index's list of uplinks, and with it each file's `waiting`, into line with the routes.
/// Returns whether one has gone and one has come, as in a rename, whose files have yet to follow in `open`.
bool followRoutes(Database& index, const std::vector<Route>& routes, qint64 archiveTime);
/// The parked file that has been tried least.
[[nodiscard]] std::optional<StoredFile> nextParked(Store& store, const QString& uplink);

void markSent(Store& store, const QString& uplink, const StoredFile& file);
/// Lets others go first, so that one file that always fails blocks no queue.
void defer(Store& store, const QString& uplink, const StoredFile& file);
void park(Store& store, const QString& uplink, const StoredFile& file, const QString& reason);

} // namespace watchpost::outbox
