// A snapshot or a clip in the data folder, and the one form of name that marks a file as ours:
//
//     cameras/Porch/2026-03-01/Porch_2026-03-01T17-05-09.120Z.mp4
#pragma once

#include "camera/base/wall_clock.h"
#include "camera/settings/retention_rules.h"

#include <QString>

#include <optional>
#include <vector>

namespace watchpost {

/// The kinds are in the order of uploading. A live part is only ever on an uplink. The values are stored.
enum class FileKind : std::uint8_t { MotionSnapshot, Snapshot, Clip, LivePart };

/// A clip ends at the first keyframe after an hour at most, and the slowest camera sends one an hour.
inline constexpr qint64 longestClip = toMilliseconds(3h);

struct CameraId {
    QString id;
    bool demo = false;
};

/// A time within a clip for which it has no frames, in milliseconds from its start.
struct Hole {
    qint64 from = 0;
    qint64 to = 0;
};

struct StoredFile {
    static StoredFile named(const CameraId& camera, FileKind kind, WallTime start, const QString& extension);
    /// Returns nothing unless the path has our form. The result's `camera` is the id in its safe
    /// form, as the path has it.
    static std::optional<StoredFile> recognise(const QString& path);

    [[nodiscard]] bool demo() const { return path.startsWith("demo/"); }
    /// Returns the file's path below an uplink's address. The path never changes, so sending a file twice is harmless.
    [[nodiscard]] QString remotePath(const QString& station) const;

    qint64 id = 0;
    QString path;   ///< The path is relative to the data folder.
    QString camera; ///< The camera's id.
    FileKind kind = FileKind::Snapshot;
    WallTime start = 0;
    WallTime end = 0;
    qint64 bytes = 0;
    qint64 made = 0; ///< When the file was finished, by the archive's clock. This time gives the true order of files.
    /// When the file was found on the disk, or lost the uplink that it waited for, by the archive's clock.
    /// Any other file has 0.
    qint64 found = 0;
    /// The holes are known only while the clip is written or measured; afterwards the ledger has them.
    std::vector<Hole> holes;
    Tier tier = Tier::Everything;
};

} // namespace watchpost
