#include "camera/storage/copies.h"

#include "camera/storage/protection.h"

#include <QRandomGenerator>

namespace watchpost::copies {

namespace {

std::vector<Copy> copiesIn(Store& store, const QByteArray& condition, const QVariantList& values) {
    std::vector<Copy> found;
    store.index.use([&](Database& index) { found = select(index, condition, values); });
    return found;
}

} // namespace

std::vector<Copy> select(Database& index, const QByteArray& condition, const QVariantList& values) {
    const QByteArray sql =
        "SELECT id, path, camera, kind, start_ms, end_ms, bytes, made_ms, found_ms, 0, uplink, folder,"
        " state FROM copies " +
        condition;
    std::vector<Copy> found;
    for (const QVariantList& row : index.run(sql.constData(), values))
        found.push_back(
            {fileOf(row), row[10].toString(), row[11].toString(), static_cast<Copy::State>(row[12].toInt())});
    return found;
}

void add(Store& store, const std::vector<Copy>& copies) {
    store.index.useWithClock([&](ArchiveClock& clock, Database& index) {
        index.transaction([&] {
            for (const auto& [file, uplink, folder, state] : copies)
                index.run("INSERT INTO copies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
                          " folder = excluded.folder, end_ms = excluded.end_ms, bytes = excluded.bytes, state = ?",
                          {uplink, folder, file.path, file.camera, static_cast<int>(file.kind), file.start, file.end,
                           file.bytes, file.made != 0 ? file.made : clock.now(), clock.now(), static_cast<int>(state),
                           static_cast<int>(Copy::State::SentAgain)});
        });
    });
}

void setState(Store& store, const Copy& copy, Copy::State state) {
    store.index.query("UPDATE copies SET state = ? WHERE path = ? AND uplink = ?",
                      {static_cast<int>(state), copy.file.path, copy.uplink});
}

void forget(Store& store, const Copy& copy) {
    store.index.query("DELETE FROM copies WHERE path = ? AND uplink = ?", {copy.file.path, copy.uplink});
}

void noteSize(Store& store, const Copy& copy, std::optional<qint64> bytes) {
    // A live part may have grown after the backup that told of it.
    const bool isWhole = copy.file.kind == FileKind::LivePart ? bytes > 0 : bytes == copy.file.bytes;
    setState(store, copy, isWhole ? Copy::State::Checked : Copy::State::Missing);
    if (bytes > 0 && !isWhole && copy.state == Copy::State::Unchecked)
        store.index.query("INSERT OR IGNORE INTO outbox (file, uplink, rank) SELECT id, ?, 0 FROM files WHERE path = ?",
                          {copy.uplink, copy.file.path});
}

std::optional<Copy> nextUnchecked(Store& store, const QString& uplink) {
    constexpr qint64 timeToSettle = toMilliseconds(2min);
    std::vector<Copy> found;
    store.index.useWithClock([&](ArchiveClock& clock, Database& index) {
        found =
            select(index, "INDEXED BY copies_by_state WHERE uplink = ? AND state IN (0, 1) AND found_ms < ? LIMIT 1",
                   {uplink, clock.now() - timeToSettle});
    });
    return found.empty() ? std::nullopt : std::optional(found.front());
}

std::vector<Copy> sample(Store& store, const QString& uplink) {
    std::vector<Copy> found =
        copiesIn(store, "INDEXED BY copies_by_age WHERE uplink = ? AND state < 3 ORDER BY made_ms LIMIT 1", {uplink});
    const qint64 lastId = store.index.query("SELECT max(id) FROM copies")[0][0].toLongLong();
    for (const Copy& one :
         copiesIn(store, "WHERE id > ? ORDER BY id LIMIT 1", {QRandomGenerator::global()->bounded(lastId + 1)})) {
        if (one.uplink == uplink && (one.state == Copy::State::Checked || one.state == Copy::State::Missing))
            found.push_back(one);
    }
    return found;
}

std::optional<Copy> nextExpired(Store& store, const QString& uplink) {
    const std::vector<Copy> found = copiesIn(store, "WHERE uplink = ? AND state = 3 LIMIT 1", {uplink});
    if (found.empty())
        return std::nullopt;
    if (!protection::covers(protection::read(store.folder()), found.front().file))
        return found.front();
    setState(store, found.front(), Copy::State::Checked);
    return std::nullopt;
}

std::vector<Copy> needlessParts(Store& store, const QString& uplink) {
    // The average is of the clips that reach into the part, with 1 for each that the uplink has.
    return copiesIn(
        store,
        "AS part INDEXED BY live_parts WHERE uplink = ?1 AND kind = 3 AND 1 = (SELECT avg(EXISTS (SELECT 1 FROM"
        " copies WHERE camera = part.camera AND kind = 2 AND start_ms = clip_ms AND +uplink = ?1 AND +state < 3))"
        " FROM footage WHERE camera = part.camera AND clip_ms BETWEEN part.start_ms - ?2 AND part.end_ms"
        " AND footage.end_ms > part.start_ms - 1000) LIMIT 2000",
        {uplink, longestClip});
}

} // namespace watchpost::copies
