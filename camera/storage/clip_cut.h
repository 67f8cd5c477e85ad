// Cuts a clip down to what happened in it, with no re-encoding. Calls block and throw a `Fault`.
#pragma once

#include "camera/base/range_set.h"
#include "camera/storage/store.h"

#include <stop_token>

namespace watchpost {

/// How much is kept before and after an event.
struct Rolls {
    Milliseconds before{};
    Milliseconds after{};
};

/// Returns the times of a range that a tier keeps: the tier's events, and all time that no evidence shows
/// to be free of events.
[[nodiscard]] RangeSet<TimeRange> timesKeptIn(Tier tier, Database& index, const QString& camera, TimeRange range,
                                              Rolls rolls);

/// Copies `times` out of the clip into new clips of `tier`, which are on the disk and in the index when the call
/// returns. The clip itself is left alone. Returns the bytes of the new clips. Hold the store's `cutting` for this call
/// and for `settleCuts`.
qint64 copyOut(Store& store, const StoredFile& clip, const RangeSet<TimeRange>& times, Tier tier,
               const std::stop_token& stop = {});
/// Ends each cut: its pieces stay if the clip has gone, and go if the clip is still there.
void settleCuts(Store& store);

} // namespace watchpost
