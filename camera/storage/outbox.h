// What each uplink still has to send. A row goes only once the server has the file. Any thread may call; calls block.
#pragma once

#include "camera/storage/store.h"

namespace watchpost::outbox {

struct Summary {
    std::vector<StoredFile> next; ///< The next files, in the order of sending.
    qint64 waiting = 0;
    qint64 parked = 0;
    QString parkedReason;
};

void enqueue(Database& index, const StoredFile& file, const std::vector<Route>& routes);
/// Queues a file that a server has lost, if the data folder still has the file.
void sendAgain(Store& store, const QString& uplink, const QString& path);
/// Puts an uplink's parked files back in line.
void unpark(Store& store, const QString& uplink);
[[nodiscard]] Summary summary(Store& store, const QString& uplink, int mostNext = 1);
/// Brings the index's list of uplinks, and with it each file's `waiting`, into line with the routes. An uplink that is
/// added as another is removed takes over the removed uplink's queue.
void followRoutes(Database& index, const std::vector<Route>& routes, qint64 archiveTime);
/// Returns the parked file that has been tried least.
[[nodiscard]] std::optional<StoredFile> nextParked(Store& store, const QString& uplink);

void markSent(Store& store, const QString& uplink, const StoredFile& file);
/// Lets other files go first, so that one file that always fails blocks no queue.
void defer(Store& store, const QString& uplink, const StoredFile& file);
void park(Store& store, const QString& uplink, const StoredFile& file, const QString& reason);

} // namespace watchpost::outbox
