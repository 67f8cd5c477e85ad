#include "camera/storage/protection.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/settings/settings.h"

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
    const auto isCovered = [&](const StoredFile& file) { return covers({one}, file); };
    return std::ranges::any_of(store.claimed(), isCovered) ||
           !store.index
                .query(
                    "SELECT 1 FROM files WHERE start_ms BETWEEN ? AND ? AND end_ms >= ? AND camera IN (?, ?) LIMIT 1",
                    {one.range.from - longestClip, one.range.to, one.range.from, one.camera, safeName(one.camera)})
                .empty();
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
        throw Fault(Fault::Step::Disk,
                    dataFolder + fileName + " cannot be read, so nothing is deleted until it is mended or removed");
    std::vector<ProtectedRange> ranges;
    for (const QJsonValue one : entries)
        ranges.push_back(
            {one["camera"].toString(), {one["from_ms"].toInteger(), one["to_ms"].toInteger()}, one["note"].toString()});
    return ranges;
}

void save(const QString& dataFolder, const std::vector<ProtectedRange>& ranges) {
    if (ranges.size() > ProtectedRange::most)
        throw Fault(Fault::Step::Address, QString("at most %1 ranges can be protected").arg(ProtectedRange::most));
    QJsonArray list;
    for (const ProtectedRange& one : ranges)
        list << QJsonObject{
            {"camera", one.camera}, {"from_ms", one.range.from}, {"to_ms", one.range.to}, {"note", one.note}};
    writeAtomically(dataFolder + fileName, QJsonDocument({{"version", version}, {"ranges", list}}).toJson());
}

void set(Store& store, const ProtectedRange& range, bool isProtected) {
    if (range.range.length() <= 0 || range.camera.isEmpty() || range.note.size() > ProtectedRange::longestNote)
        throw Fault(Fault::Step::Address,
                    QString("a range needs a camera, must end after it begins, and has a note of at most %1 characters")
                        .arg(ProtectedRange::longestNote));
    store.index.check();
    const std::scoped_lock lock(store.deleting);
    std::vector<ProtectedRange> ranges = read(store.folder());
    const auto removed = std::erase_if(
        ranges, [&](const ProtectedRange& one) { return one.camera == range.camera && one.range == range.range; });
    if (!isProtected && removed == 0)
        throw Fault(Fault::Step::Path, "this camera has no protected range with these times");
    if (isProtected && !protectsSomething(store, range))
        throw Fault(Fault::Step::Path, QString("this camera has no recording from %1 to %2")
                                           .arg(localIsoTime(range.range.from), localIsoTime(range.range.to)));
    if (isProtected)
        ranges.push_back(range);
    save(store.folder(), ranges);
}

bool covers(const std::vector<ProtectedRange>& ranges, const StoredFile& file) {
    // A rebuilt index knows a removed camera only by its folder.
    return std::ranges::any_of(ranges, [&](const ProtectedRange& one) {
        return file.start <= one.range.to && file.end >= one.range.from &&
               (file.camera == one.camera || file.path.section('/', 1, 1) == safeName(one.camera));
    });
}

} // namespace watchpost::protection
