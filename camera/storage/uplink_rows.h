// The uplinks that the index has known, and the files that an uplink has never been sent. Any thread
// may call; calls block.
#pragma once

#include "camera/storage/store.h"

namespace watchpost::uplinkRows {

/// Notes an uplink's name and address, and takes over from any former uplink that had this address under another id.
/// Returns whether the uplink's address has changed.
bool open(Store& store, const UplinkSettings& uplink);
/// Lets the ledger count an uplink's copies before any station has run on this index.
void noteRestored(Store& store, const UplinkSettings& uplink);
/// The ids of the uplinks that are no longer configured, and of which the index still knows copies.
[[nodiscard]] QStringList formerIds(Store& store);
/// Both ids name one uplink, so the copies and the queue of `formerId` go to `id`.
void takeOver(Store& store, const QString& formerId, const QString& id);

/// The position of a search for files that an uplink lacks. The search goes from the newest file to the
/// oldest, and round again.
struct Search {
    qint64 belowId = ArchiveClock::endOfTime;
    qint64 queued = 0; ///< The number of files that the last step has queued.
};

/// Looks at a bounded number of files, and queues a few that are within the uplink's term and were never sent to it.
[[nodiscard]] Search queueUnsent(Store& store, const QString& id, Term term, Search search);
/// Queues a few protected files that were never sent to the uplink, however old they are. Returns how many it queued.
qint64 queueUnsentProtected(Store& store, const QString& id);

} // namespace watchpost::uplinkRows
