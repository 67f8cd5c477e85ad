#include "camera/storage/copies.h"

#include "camera/base/randomness.h"
#include "camera/storage/protection.h"
#include "camera/storage/stored_values.h"

namespace watchpost::copies {
namespace {

using State = Copy::State;

QVariant storedState(State state) { return static_cast<int>(state); }

std::vector<Copy> copiesIn(Store& store, const QByteArray& condition, const QVariantList& values) {
    std::vector<Copy> found;
    store.index.use([&](Database& index) { found = select(index, condition, values); });
    return found;
}

std::optional<Copy> firstOf(const std::vector<Copy>& found) {
    return found.empty() ? std::nullopt : std::optional(found.front());
}

/// Runs the work in a transaction, and gives it the archive's time.
void changeAt(Store& store, const std::function<void(Database&, qint64)>& work) {
    store.index.useWithClock(
        [&](ArchiveClock& clock, Database& index) { index.transaction([&] { work(index, clock.now()); }); });
}

/// `ids` selects the copies, with the uplink as ?1.
void doubt(Store& store, const QByteArray& ids, const QVariantList& values) {
    const QByteArray sql =
        QString("UPDATE copies SET state = %1 WHERE id IN (%2) AND +uplink = ?1 AND +state = %3")
            .arg(storedState(State::Unchecked).toString(), ids, storedState(State::Checked).toString())
            .toUtf8();
    store.index.query(sql.constData(), values);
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
    changeAt(store, [&](Database& index, qint64 present) {
        for (const auto& [file, uplink, folder, state, version] : copies) {
            const qint64 id = index.number(
                "INSERT INTO copies VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET"
                " id = (SELECT max(id) + 1 FROM copies), folder = excluded.folder, end_ms = excluded.end_ms,"
                " bytes = excluded.bytes, found_ms = excluded.found_ms, state = iif(state = ?, ?, excluded.state)"
                " RETURNING id",
                {uplink, folder, file.path, file.camera, static_cast<int>(file.kind), file.start, file.end, file.bytes,
                 file.made != 0 ? file.made : present, present, storedState(state), storedState(State::Missing),
                 storedState(State::Unchecked)});
            index.run("UPDATE absent_copies SET due_ms = ? WHERE copy = ?", {ArchiveClock::endOfTime, id});
            if (!version.isEmpty())
                index.run("INSERT OR IGNORE INTO copy_versions VALUES (?, ?)", {id, version});
        }
    });
}

void setState(Store& store, const Copy& copy, State state) {
    store.index.query("UPDATE copies SET state = ? WHERE path = ? AND uplink = ?",
                      {storedState(state), copy.file.path, copy.uplink});
}

void forget(Store& store, const Copy& copy) {
    store.index.query("DELETE FROM copies WHERE path = ? AND uplink = ?", {copy.file.path, copy.uplink});
}

bool isSent(Store& store, const QString& uplink, const QString& path) {
    return !store.index
                .query("SELECT 1 FROM copies WHERE path = ?1 AND uplink = ?2 UNION ALL SELECT 1 FROM files"
                       " JOIN outbox ON file = files.id WHERE path = ?1 AND uplink = ?2",
                       {path, uplink})
                .empty();
}

void forgetVersions(Store& store, const QString& uplink) {
    constexpr int rowsAtOnce = 5000;
    while (!store.index
                .query("DELETE FROM copy_versions WHERE copy IN (SELECT copy FROM copy_versions"
                       " CROSS JOIN copies ON id = copy WHERE uplink = ? LIMIT ?) RETURNING 1",
                       {uplink, rowsAtOnce})
                .empty())
        ++store.steps;
    store.index.query("UPDATE backup_pieces SET version = '' WHERE uplink = ?", {uplink});
}

Details detailsOf(Store& store, const Copy& copy) {
    Details details;
    store.index.useWithClock([&](ArchiveClock& clock, Database& index) {
        details.isHere = index.number("SELECT 1 FROM files WHERE path = ?", {copy.file.path}) != 0;
        details.sentAgo = Milliseconds(clock.ageOf(copy.file.found));
        for (const QVariantList& row : index.run("SELECT version FROM copy_versions WHERE copy = ?", {copy.file.id}))
            details.versions << row[0].toString();
        for (const QVariantList& row :
             index.run("SELECT times, since_ms FROM absent_copies WHERE copy = ?", {copy.file.id})) {
            details.timesAbsent = row[0].toInt();
            details.absentFor = Milliseconds(clock.now() - row[1].toLongLong());
        }
        for (const QVariantList& row :
             index.run("SELECT found_ms FROM copies WHERE uplink = ? AND state = ? AND id != ? ORDER BY id LIMIT 1",
                       {copy.uplink, storedState(State::Checked), copy.file.id}))
            details.sentAfterOldest = Milliseconds(copy.file.found - row[0].toLongLong());
    });
    return details;
}

Shortfall shortfallOf(Store& store, const QString& uplink) {
    constexpr int mostCounted = 1000;
    Shortfall shortfall;
    store.index.useWithClock([&](ArchiveClock& clock, Database& index) {
        shortfall.newlyMissing = index.number("SELECT count(*) FROM (SELECT 1 FROM absent_copies WHERE uplink = ?"
                                              " AND NOT is_expected AND since_ms > ? LIMIT ?)",
                                              {uplink, clock.now() - toMilliseconds(24h), mostCounted});
        shortfall.undeletable =
            index.number("SELECT count(*) FROM (SELECT 1 FROM copies WHERE uplink = ? AND state = ? LIMIT ?)",
                         {uplink, storedState(State::Undeletable), mostCounted});
    });
    return shortfall;
}

void notePresent(Store& store, const Copy& copy) {
    constexpr int mostAskedAgain = 20;
    changeAt(store, [&](Database& index, qint64 present) {
        index.run(
            "UPDATE copies SET state = ? WHERE id = ? AND state NOT IN (?, ?)",
            {storedState(State::Checked), copy.file.id, storedState(State::Expired), storedState(State::Undeletable)});
        index.run("DELETE FROM absent_copies WHERE copy = ?", {copy.file.id});
        if (copy.state == State::Missing)
            index.run("UPDATE absent_copies SET due_ms = ?2 WHERE copy IN (SELECT copy FROM absent_copies"
                      " WHERE uplink = ?1 AND due_ms > ?2 AND due_ms < ?3 ORDER BY due_ms LIMIT ?4)",
                      {copy.uplink, present, ArchiveClock::endOfTime, mostAskedAgain});
    });
}

void noteAbsent(Store& store, const Copy& copy, Milliseconds askAgainIn, bool isExpected) {
    changeAt(store, [&](Database& index, qint64 present) {
        // A file that has been sent again meanwhile has another id.
        if (index.number("UPDATE copies SET state = ? WHERE id = ? RETURNING 1",
                         {storedState(State::Missing), copy.file.id}) != 0)
            index.run("INSERT INTO absent_copies VALUES (?, ?, ?, ?, 1, ?)"
                      " ON CONFLICT DO UPDATE SET due_ms = excluded.due_ms, times = times + 1",
                      {copy.file.id, copy.uplink, present, present + askAgainIn.count(), isExpected});
    });
}

void doubtNeighbours(Store& store, const Copy& copy) {
    const QVariantList place{copy.uplink, copy.file.camera, static_cast<int>(copy.file.kind), copy.file.start};
    const QByteArray ofCamera = "SELECT id FROM copies INDEXED BY copies_by_camera WHERE camera = ?2 AND kind = ?3"
                                " AND uplink = ?1 AND start_ms ";
    doubt(store, ofCamera + "< ?4 ORDER BY start_ms DESC LIMIT 2", place);
    doubt(store, ofCamera + "> ?4 ORDER BY start_ms LIMIT 2", place);
    doubt(store, "SELECT id FROM copies WHERE id BETWEEN ?2 - 4 AND ?2 + 4", {copy.uplink, copy.file.id});
    if (copy.state == State::Checked)
        doubtNewest(store, copy.uplink);
}

void doubtNewest(Store& store, const QString& uplink) {
    doubt(store, "SELECT id FROM copies WHERE uplink = ?1 AND state = ?2 ORDER BY id DESC LIMIT 3",
          {uplink, storedState(State::Checked)});
}

void doubtUnconfirmed(Store& store, const QString& uplink) {
    store.index.query("UPDATE copies SET state = ?3 WHERE id IN"
                      " (SELECT id FROM copies WHERE uplink = ?1 AND state = ?2 ORDER BY id DESC LIMIT 1000)",
                      {uplink, storedState(State::Unconfirmed), storedState(State::Unchecked)});
}

void doubtProtected(Store& store, const QString& uplink) {
    constexpr std::size_t mostRanges = 10;
    std::vector<ProtectedRange> ranges = protection::remembered(store);
    std::ranges::shuffle(ranges, randomness());
    ranges.resize(std::min(ranges.size(), mostRanges));
    for (const auto& [camera, range, note] : ranges)
        doubt(store,
              "SELECT id FROM copies INDEXED BY copies_by_camera WHERE camera = ?2 AND kind = ?3 AND uplink = ?1"
              " AND start_ms <= ?4 ORDER BY start_ms DESC LIMIT 2",
              {uplink, camera, static_cast<int>(FileKind::Clip), range.from + randomness().bounded(range.length())});
}

void reconsiderExpired(Store& store, const QString& uplink) {
    constexpr int rowsAtOnce = 2000;
    while (!store.index
                .query("UPDATE copies SET state = ? WHERE id IN (SELECT id FROM copies WHERE uplink = ?"
                       " AND state IN (?, ?) LIMIT ?) RETURNING 1",
                       {storedState(State::Checked), uplink, storedState(State::Expired),
                        storedState(State::Undeletable), rowsAtOnce})
                .empty())
        ++store.steps;
}

std::optional<Copy> nextToAskAbout(Store& store, const QString& uplink, Milliseconds settling) {
    std::vector<Copy> found;
    store.index.useWithClock([&](ArchiveClock& clock, Database& index) {
        found = select(index,
                       "INDEXED BY copies_by_state WHERE uplink = ? AND state = ? AND found_ms <= ?"
                       " ORDER BY id DESC LIMIT 1",
                       {uplink, storedState(State::Unchecked), clock.now() - settling.count()});
        // Unchecked and absent copies take turns, so that a server that has come back is noticed while a
        // long comparison runs.
        if (found.empty() || randomness().bounded(2) == 0) {
            for (Copy& due : select(index,
                                    "WHERE id = (SELECT copy FROM absent_copies WHERE uplink = ? AND due_ms <= ?"
                                    " ORDER BY due_ms LIMIT 1)",
                                    {uplink, clock.now()}))
                found = {std::move(due)};
        }
    });
    return firstOf(found);
}

std::optional<Copy> oldest(Store& store, const QString& uplink) {
    return firstOf(copiesIn(
        store, "INDEXED BY copies_by_age WHERE uplink = ? AND state < " SQL_EXPIRED " ORDER BY made_ms LIMIT 1",
        {uplink}));
}

std::vector<Copy> newest(Store& store, const QString& uplink, int most) {
    return copiesIn(
        store, "INDEXED BY copies_by_age WHERE uplink = ? AND state < " SQL_EXPIRED " ORDER BY made_ms DESC LIMIT ?",
        {uplink, most});
}

std::vector<Copy> inState(Store& store, const QString& uplink, State state, qint64 afterId, int most) {
    return copiesIn(store, "INDEXED BY copies_by_state WHERE uplink = ? AND state = ? AND id > ? ORDER BY id LIMIT ?",
                    {uplink, storedState(state), afterId, most});
}

std::vector<Copy> sample(Store& store, const QString& uplink, int most) {
    const auto ends = store.index.query("SELECT (SELECT min(id) FROM copies), (SELECT max(id) FROM copies)");
    const qint64 from = randomness().bounded(ends[0][0].toLongLong() - 1, ends[0][1].toLongLong());
    for (const qint64 afterId : {from, qint64{0}}) {
        for (const State state : {State::Checked, State::Unconfirmed}) {
            std::vector<Copy> found = inState(store, uplink, state, afterId, most);
            // Near the end there are too few, and the sample then begins at the start.
            if (std::ssize(found) == most || (afterId == 0 && !found.empty()))
                return found;
        }
    }
    return {};
}

std::vector<Copy> needlessParts(Store& store, const QString& uplink, qint64 sentBy) {
    // The average runs over the clips that reach into the part, with 1 for each clip that the uplink has.
    return copiesIn(store,
                    "AS part INDEXED BY live_parts WHERE uplink = ?1 AND kind = " SQL_LIVE_PART
                    " AND +state != " SQL_MISSING " AND 1 = (SELECT avg(EXISTS (SELECT 1"
                    " FROM copies WHERE camera = part.camera AND kind = ?3 AND start_ms = clip_ms AND +uplink = ?1"
                    " AND +state IN (?4, ?5) AND found_ms <= ?6)) FROM footage WHERE camera = part.camera"
                    " AND clip_ms BETWEEN part.start_ms - ?2 AND part.end_ms AND footage.end_ms > part.start_ms - 1000)"
                    " LIMIT 500",
                    {uplink, longestClip, static_cast<int>(FileKind::Clip), storedState(State::Checked),
                     storedState(State::Unconfirmed), sentBy});
}

} // namespace watchpost::copies
