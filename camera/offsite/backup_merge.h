// Brings the rows of backups into an index, for a restore or to mend a damaged index. What the server sends is checked
// like any other input. Calls block and throw a `Fault`.
#pragma once

#include "camera/base/progress.h"
#include "camera/offsite/backup_search.h"
#include "camera/storage/ledger.h"

namespace watchpost {

struct MergeRequest {
    QStringList writers; ///< Where two writers disagree, the earlier in this list is believed.
    QString uplink;      ///< The id that this server's copies get.
    ledger::Fate fateOfLocalFootage = ledger::Fate::LeftBehind;
    Progress progress = makeProgress();
};

struct Merged {
    Predecessors predecessors; ///< The merged writers, and all the writers that they had taken over.
    RangeSet<TimeRange> lostHours;
};

/// Fetches every piece before touching the index. Pieces that cannot be used join the search's losses.
Merged mergeBackups(Store& store, PieceReader& reader, BackupSearch& search, const MergeRequest& request);

} // namespace watchpost
