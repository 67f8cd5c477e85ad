// How much room a disk has left.
#pragma once

#include "camera/base/seam.h"

#include <QString>

#include <sys/types.h>

namespace watchpost {

struct Room {
    /// Measures the disk that the path is on, or would be made on. Blocks, and throws a `Fault`.
    [[nodiscard]] static Room of(const QString& path);

    /// What should be free at all times, so that a burst of recording between two rounds of deleting fits.
    [[nodiscard]] qint64 bytesForRecording() const;
    [[nodiscard]] qint64 inodesForRecording() const;
    [[nodiscard]] bool isFull() const;
    [[nodiscard]] QString whyFull() const;

    QString path;
    dev_t device = 0;
    qint64 bytes = 0;
    qint64 freeBytes = 0;
    qint64 inodes = 0; ///< The count is zero on a file system that has no fixed number of inodes.
    qint64 freeInodes = 0;
};

inline Seam<Room(const QString& path)> roomSeam;
/// The stand-in returns the mount point of the disk that the path is on.
inline Seam<QString(const QString& path)> mountSeam;

/// The path, or the nearest folder above it that exists.
[[nodiscard]] QString nearestExisting(QString path);

} // namespace watchpost
