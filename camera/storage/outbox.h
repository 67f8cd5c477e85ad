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
/// Queues a file that a server has lost, if it is still here.
void sendAgain(Store& store, const QString& uplink, const QString& path);
/// Puts an uplink's parked files back in line.
void unpark(Store& store, const QString& uplink);
[[nodiscard]] Summary summary(Store& store, const QString& uplink, int mostNext = 1);
/// Brings the index's list of uplinks, and with it each file's `waiting`, into line with the routes. An uplink that
/// comes as another goes takes its queue.
void followRoutes(Database& index, const std::vector<Route>& routes, qint64 archiveTime);
/// The parked file that has been tried least.
[[nodiscard]] std::optional<StoredFile> nextParked(Store& store, const QString& uplink);

void markSent(Store& store, const QString& uplink, const StoredFile& file);
/// Lets others go first, so that one file that always fails blocks no queue.
void defer(Store& store, const QString& uplink, const StoredFile& file);
void park(Store& store, const QString& uplink, const StoredFile& file, const QString& reason);

} // namespace watchpost::outbox
