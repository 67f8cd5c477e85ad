#include "camera/storage/protection.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/settings/settings.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <unistd.h>

namespace watchpost::protection {
namespace {

constexpr const char* fileName = "/protected.json";
constexpr int version = 1;

} // namespace

std::vector<ProtectedRange> read(const QString& dataFolder) {
    QFile file(dataFolder + fileName);
    if (access(QFile::encodeName(file.fileName()).constData(), F_OK) != 0 && errno == ENOENT)
        return {};
    const QJsonDocument json =
        file.open(QIODevice::ReadOnly) ? QJsonDocument::fromJson(file.readAll()) : QJsonDocument();
    const auto isWhole = [](const QJsonValue& one) {
        return !one["camera"].toString().isEmpty() && one["from_ms"].isDouble() &&
               one["to_ms"].toInteger() > one["from_ms"].toInteger();
    };
    const QJsonArray entries = json["ranges"].toArray();
    if (json["version"] != version || !json["ranges"].isArray() ||
        !std::all_of(entries.begin(), entries.end(), isWhole))
        throw Fault(Fault::Step::Disk,
                    file.fileName() + " cannot be read, so nothing is deleted until it is mended or removed");
    std::vector<ProtectedRange> ranges;
    for (const QJsonValue one : entries)
        ranges.push_back(
            {one["camera"].toString(), {one["from_ms"].toInteger(), one["to_ms"].toInteger()}, one["note"].toString()});
    return ranges;
}

void set(Store& store, const ProtectedRange& range, bool isProtected) {
    store.index.check();
    const std::scoped_lock lock(store.deleting);
    std::vector<ProtectedRange> ranges = read(store.folder());
    std::erase_if(ranges,
                  [&](const ProtectedRange& one) { return one.camera == range.camera && one.range == range.range; });
    if (isProtected)
        ranges.push_back(range);
    if (isProtected && (ranges.size() > ProtectedRange::most || range.note.size() > ProtectedRange::longestNote ||
                        range.range.length() <= 0 || range.camera.isEmpty()))
        throw Fault(Fault::Step::Path, QString("a range must end after it begins, a note has at most %1 characters, "
                                               "and at most %2 ranges can be protected")
                                           .arg(ProtectedRange::longestNote)
                                           .arg(ProtectedRange::most));
    QJsonArray list;
    for (const ProtectedRange& one : ranges)
        list << QJsonObject{
            {"camera", one.camera}, {"from_ms", one.range.from}, {"to_ms", one.range.to}, {"note", one.note}};
    writeAtomically(store.folder() + fileName, QJsonDocument({{"version", version}, {"ranges", list}}).toJson());
}

bool covers(const std::vector<ProtectedRange>& ranges, const StoredFile& file) {
    // A rebuilt index knows a removed camera only by its folder.
    return std::ranges::any_of(ranges, [&](const ProtectedRange& one) {
        return file.start <= one.range.to && file.end >= one.range.from &&
               (file.camera == one.camera || file.path.section('/', 1, 1) == safeName(one.camera));
    });
}

} // namespace watchpost::protection
