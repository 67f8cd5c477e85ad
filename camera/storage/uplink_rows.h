// The uplinks that the index has known, and the files that one of them has never been sent. Any thread; calls block.
#pragma once

#include "camera/storage/store.h"

namespace watchpost::uplinkRows {

/// Notes an uplink's name and address, and takes over from any that had this address under another id. Returns whether
/// its address has changed.
bool open(Store& store, const UplinkSettings& uplink);
/// Lets the ledger count an uplink's copies before any station has run on this index.
void noteRestored(Store& store, const UplinkSettings& uplink);
/// The ids of the uplinks that are no longer configured, and of which the index still knows copies.
[[nodiscard]] QStringList formerIds(Store& store);
/// The two are one uplink, so the copies and the queue of the former go to the other.
void takeOver(Store& store, const QString& formerId, const QString& id);

/// Where a search for files that an uplink lacks has come to. It goes from the newest to the oldest, and round again.
struct Search {
    qint64 belowId = ArchiveClock::endOfTime;
    qint64 queued = 0; ///< By its last step.
};

/// Looks at a bounded number of files, and queues a few that are within the uplink's term and were never sent to it.
[[nodiscard]] Search queueUnsent(Store& store, const QString& id, Term term, Search search);
/// Queues a few protected files that were never sent to it, however old they are. Returns how many.
qint64 queueUnsentProtected(Store& store, const QString& id);

} // namespace watchpost::uplinkRows
