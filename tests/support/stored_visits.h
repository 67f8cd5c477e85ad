// Puts visits into an index, as the journal would.
#pragma once

#include "camera/contract/wire_forms.h"
#include "camera/storage/records.h"
#include "camera/storage/store.h"

namespace watchpost::test {

/// A person who stands in this box throughout.
inline Visit personAt(qint64 track, TimeRange range, QRectF box = {0.1, 0.1, 0.2, 0.6}) {
    const QPointF feet(box.center().x(), box.bottom() - (box.height() * Visit::feetAboveGround));
    const QPointF size(box.width(), box.height());
    return {.camera = "Porch",
            .track = track,
            .label = "person",
            .start = range.from,
            .end = range.to,
            .bestBox = box,
            .path = {{0, feet, size}, {range.length(), feet, size}}};
}

inline void save(Store& store, const std::vector<Visit>& visits) {
    std::vector<StoredVisit> rows;
    rows.reserve(visits.size());
    for (const Visit& visit : visits)
        rows.push_back({visit.camera, visit.track, {visit.start, visit.end}, wire::toText(wire::encode(visit))});
    records::saveVisits(store.index, rows);
}

} // namespace watchpost::test
