#include "camera/storage/protection.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/settings/settings.h"
#include "camera/storage/ledger.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace watchpost::protection {
namespace {

constexpr const char* fileName = "/protected.json";
constexpr int version = 1;

/// A range may reach into the future, to protect what is about to be recorded.
bool protectsSomething(Store& store, const ProtectedRange& one) {
    constexpr qint64 furthestAhead = toMilliseconds(366 * 24h);
    if (one.range.to > wallTimeNow() && one.range.from < wallTimeNow() + furthestAhead)
        return true;
    const auto isCovered = [cover = Cover({one})](const StoredFile& file) { return cover.holds(file); };
    const QVariantList values{one.range.from - longestClip, one.range.to, one.range.from, one.camera,
                              safeName(one.camera)};
    const auto isIn = [&](const QByteArray& table) {
        const QByteArray sql = "SELECT 1 FROM " + table + " INDEXED BY " + table +
                               "_by_time WHERE start_ms BETWEEN ? AND ? AND end_ms >= ? AND camera IN (?, ?) LIMIT 1";
        return !store.index.query(sql.constData(), values).empty();
    };
    return std::ranges::any_of(store.claimed(), isCovered) || isIn("files") || isIn("copies");
}

bool isSameRange(const ProtectedRange& one, const ProtectedRange& other) {
    return one.camera == other.camera && one.range == other.range;
}

std::vector<ProtectedRange> joined(std::vector<ProtectedRange> ranges, const std::vector<ProtectedRange>& more) {
    for (const ProtectedRange& one : more) {
        if (std::ranges::none_of(ranges, std::bind_front(&isSameRange, one)))
            ranges.push_back(one);
    }
    return ranges;
}

void writeFile(const QString& dataFolder, const std::vector<ProtectedRange>& ranges) {
    QJsonArray list;
    for (const ProtectedRange& one : ranges)
        list << QJsonObject{
            {"camera", one.camera}, {"from_ms", one.range.from}, {"to_ms", one.range.to}, {"note", one.note}};
    writeAtomically(dataFolder + fileName, QJsonDocument({{"version", version}, {"ranges", list}}).toJson());
}

void remember(Store& store, const std::vector<ProtectedRange>& ranges) {
    store.index.transaction([&](Database& index) {
        index.run("DELETE FROM protected_ranges");
        for (const auto& [camera, range, note] : ranges)
            index.run("INSERT INTO protected_ranges VALUES (?, ?, ?, ?)", {camera, range.from, range.to, note});
    });
}

/// The index is written first, or a crash would bring a released range back.
void save(Store& store, const std::vector<ProtectedRange>& ranges) {
    remember(store, ranges);
    ledger::sync(store);
    writeFile(store.folder(), ranges);
}

} // namespace

std::vector<ProtectedRange> read(const QString& dataFolder) {
    const std::optional<QJsonObject> file = readJsonIfThere(dataFolder + fileName);
    if (!file)
        return {};
    const QJsonObject& json = *file;
    const auto isWhole = [](const QJsonValue& one) {
        return !one["camera"].toString().isEmpty() && one["from_ms"].isDouble() &&
               one["to_ms"].toInteger() > one["from_ms"].toInteger();
    };
    const QJsonArray entries = json["ranges"].toArray();
    if (json["version"] != version || !json["ranges"].isArray() ||
        !std::all_of(entries.begin(), entries.end(), isWhole))
        throw Fault(Fault::Step::Disk, dataFolder + fileName +
                                           " cannot be read, so nothing is deleted until it is mended; if you remove "
                                           "it, Watchpost writes it again from the index");
    std::vector<ProtectedRange> ranges;
    for (const QJsonValue one : entries)
        ranges.push_back(
            {one["camera"].toString(), {one["from_ms"].toInteger(), one["to_ms"].toInteger()}, one["note"].toString()});
    return ranges;
}

std::vector<ProtectedRange> remembered(Store& store) {
    std::vector<ProtectedRange> ranges;
    for (const auto& row : store.index.query("SELECT camera, start_ms, end_ms, note FROM protected_ranges"))
        ranges.push_back({row[0].toString(), {row[1].toLongLong(), row[2].toLongLong()}, row[3].toString()});
    return ranges;
}

std::vector<ProtectedRange> current(Store& store) {
    std::vector<ProtectedRange> inFile = read(store.folder());
    const std::vector<ProtectedRange> inIndex = remembered(store);
    if (inFile == inIndex)
        return inFile;
    const std::vector<ProtectedRange> all = joined(inFile, inIndex);
    try {
        save(store, all);
    } catch (const Fault&) { // NOLINT(bugprone-empty-catch): a full disk needs its retention, and the next call saves.
    }
    return all;
}

void add(Store& store, const std::vector<ProtectedRange>& ranges) { save(store, joined(current(store), ranges)); }

void set(Store& store, const ProtectedRange& range, bool isProtected) {
    if (range.range.length() <= 0 || range.camera.isEmpty() || range.note.size() > ProtectedRange::longestNote)
        throw BadRequest(
            QString("a range needs a camera, must end after it begins, and has a note of at most %1 characters")
                .arg(ProtectedRange::longestNote));
    store.index.check();
    const std::scoped_lock lock(store.deleting);
    std::vector<ProtectedRange> ranges = current(store);
    const auto removed = std::erase_if(ranges, std::bind_front(&isSameRange, range));
    if (!isProtected && removed == 0)
        throw NotFound("this camera has no protected range with these times");
    if (isProtected && !protectsSomething(store, range))
        throw NotFound(QString("this camera has no recording from %1 to %2")
                           .arg(localIsoTime(range.range.from), localIsoTime(range.range.to)));
    if (isProtected && ranges.size() >= ProtectedRange::most)
        throw BadRequest(QString("at most %1 ranges can be protected").arg(ProtectedRange::most));
    if (isProtected)
        ranges.push_back(range);
    save(store, ranges);
}

bool hasFilesOf(Store& store, const QString& cameraId) {
    return !store.index
                .query("SELECT 1 FROM files WHERE camera = ?1 UNION ALL SELECT 1 FROM copies WHERE camera = ?1 LIMIT 1",
                       {cameraId})
                .empty();
}

Cover::Cover(const std::vector<ProtectedRange>& ranges) {
    for (const ProtectedRange& one : ranges) {
        times_[one.camera].add(one.range);
        times_[safeName(one.camera)].add(one.range);
    }
}

bool Cover::holds(const StoredFile& file) const {
    const auto holdsUnder = [&](const QString& name) {
        const auto times = times_.constFind(name);
        if (times == times_.constEnd())
            return false;
        const auto next = std::ranges::lower_bound(*times, file.start, {}, &TimeRange::to);
        return next != times->end() && next->from <= file.end;
    };
    return holdsUnder(file.camera) ||
           (!times_.isEmpty() && !file.path.isEmpty() && holdsUnder(file.path.section('/', 1, 1)));
}

} // namespace watchpost::protection
