#include "camera/storage/visit_search.h"

#include <QJsonArray>
#include <QJsonDocument>

#include <algorithm>

namespace watchpost::visitSearch {
namespace {

/// This bound keeps a query about one time from reading the visits of all others.
constexpr qint64 longestVisit = toMilliseconds(24h);
/// This many visits on each side of the example are compared with it.
constexpr qint64 mostCompared = 25'000;

QString listOf(const QStringList& ids) {
    return QJsonDocument(QJsonArray::fromStringList(ids)).toJson(QJsonDocument::Compact);
}

/// The row must begin with the camera, the track, the start and the end.
StoredVisit keyOf(const Database::Row& row) { return {row.text(0), row.number(1), {row.number(2), row.number(3)}}; }

std::vector<StoredVisit> withJson(Database& index, std::vector<StoredVisit> visits) {
    for (StoredVisit& visit : visits)
        index.forEach("SELECT visit FROM visits WHERE camera = ? AND start_ms = ? AND track = ?",
                      {visit.camera, visit.range.from, visit.track},
                      [&](const Database::Row& row) { visit.json = row.text(0); });
    return visits;
}

} // namespace

std::vector<StoredVisit> inRange(Database& index, TimeRange range, qint64 most, const QStringList& cameraIds) {
    std::vector<StoredVisit> found;
    index.forEach("SELECT camera, track, start_ms, end_ms, visit FROM visits WHERE end_ms BETWEEN ?1 AND ?2"
                  " AND start_ms < ?3 AND (?5 = '[]' OR +camera IN (SELECT value FROM json_each(?5)))"
                  " ORDER BY end_ms DESC LIMIT ?4",
                  {range.from, range.to + longestVisit, range.to, most, listOf(cameraIds)},
                  [&](const Database::Row& row) { found.emplace_back(keyOf(row)).json = row.text(4); });
    return found;
}

std::vector<StoredVisit> newest(Database& index, const Filter& filter, std::size_t most) {
    // Only the conditions that are asked for go into the query, since it may have to try a million rows.
    QByteArray sql = "SELECT camera, track, start_ms, end_ms FROM visit_traits INDEXED BY traits_without_signature"
                     " WHERE start_ms >= ?1 AND start_ms < ?2";
    if (!filter.upper.isEmpty())
        sql += " AND (upper = ?3 OR upper IS NULL)";
    if (!filter.lower.isEmpty())
        sql += " AND (lower = ?4 OR (lower IS NULL AND (label = 'person' OR upper IS NULL)))";
    if (!filter.label.isEmpty())
        sql += " AND label = ?5";
    if (!filter.cameraIds.isEmpty())
        sql += " AND +camera IN (SELECT value FROM json_each(?6))";
    sql += " AND end_ms >= ?7 ORDER BY start_ms DESC LIMIT ?8";
    std::vector<StoredVisit> found;
    const auto read = [&](TimeRange starts, qint64 limit) {
        index.forEach(sql.constData(),
                      {starts.from, starts.to, filter.upper, filter.lower, filter.label, listOf(filter.cameraIds),
                       filter.range.from, limit},
                      [&](const Database::Row& row) { found.push_back(keyOf(row)); });
    };
    read({filter.range.from - longestVisit, filter.range.to}, static_cast<qint64>(most));
    if (found.size() == most) {
        const WallTime last = found.back().range.from;
        std::erase_if(found, [last](const StoredVisit& visit) { return visit.range.from == last; });
        read({last, last + 1}, 10 * static_cast<qint64>(most));
    }
    return withJson(index, std::move(found));
}

std::vector<StoredVisit> best(Database& index, const Filter& filter, WallTime around, const Score& score,
                              std::size_t most) {
    std::multimap<double, StoredVisit, std::greater<>> ranked;
    const auto rank = [&](const Database::Row& row) {
        StoredVisit visit = keyOf(row);
        const double its = score(visit.camera, visit.range, QByteArray::fromBase64(row.text(4).toLatin1()));
        if (its > 0)
            ranked.emplace(its, std::move(visit));
        if (ranked.size() > most)
            ranked.erase(std::prev(ranked.end()));
    };
    const WallTime middle = std::max(filter.range.from, std::min(around, filter.range.to));
    for (const auto& [starts, order] : {std::pair{TimeRange{filter.range.from - longestVisit, middle}, "DESC"},
                                        {TimeRange{middle, filter.range.to}, "ASC"}}) {
        const QByteArray sql =
            "SELECT camera, track, start_ms, end_ms, signature FROM visit_traits"
            " WHERE start_ms >= ?1 AND start_ms < ?2 AND +label = ?3 AND signature != '' AND end_ms >= ?6"
            " AND (?4 = '[]' OR +camera IN (SELECT value FROM json_each(?4))) ORDER BY start_ms " +
            QByteArray(order) + " LIMIT ?5";
        index.forEach(sql.constData(),
                      {starts.from, starts.to, filter.label, listOf(filter.cameraIds), mostCompared, filter.range.from},
                      rank);
    }
    std::vector<StoredVisit> found;
    found.reserve(ranked.size());
    for (auto& [its, visit] : ranked)
        found.push_back(std::move(visit));
    return withJson(index, std::move(found));
}

} // namespace watchpost::visitSearch
