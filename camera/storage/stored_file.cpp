#include "camera/storage/stored_file.h"

#include "camera/settings/settings.h"

#include <QDateTime>
#include <QRegularExpression>
#include <array>

namespace watchpost {

StoredFile StoredFile::named(const CameraId& camera, FileKind kind, WallTime start, const QString& extension) {
    constexpr std::array suffixes{"_motion", "", "", "_live"};
    const QString stamp = isoTime(start).replace(':', '-');
    const QString path = QString("%1/%2/%3/%2_%4%5.%6")
                             .arg(camera.demo ? "demo" : "cameras", safeName(camera.id), stamp.left(10), stamp,
                                  suffixes.at(static_cast<std::size_t>(kind)), extension);
    return {.path = path, .camera = camera.id, .kind = kind, .start = start, .end = start};
}

std::optional<StoredFile> StoredFile::recognise(const QString& path) {
    static const QRegularExpression form(
        R"(^(?:cameras|demo)/([^/]+)/(\d{4}-\d\d-\d\d)/\1_\2T(\d\d-\d\d-\d\d\.\d{3}Z)(_motion)?\.(jpg|mp4|mkv)$)");
    const auto parts = form.match(path);
    const auto time =
        QDateTime::fromString(parts.captured(2) + 'T' + parts.captured(3).replace('-', ':'), Qt::ISODateWithMs);
    if (!parts.hasMatch() || !time.isValid())
        return std::nullopt;
    FileKind kind = FileKind::Clip;
    if (parts.captured(5) == "jpg")
        kind = parts.hasCaptured(4) ? FileKind::MotionSnapshot : FileKind::Snapshot;
    const WallTime start = time.toMSecsSinceEpoch();
    return StoredFile{.path = path, .camera = parts.captured(1), .kind = kind, .start = start, .end = start};
}

QString StoredFile::remotePath(const QString& station) const { return safeName(station) + '/' + path.section('/', 1); }

} // namespace watchpost
