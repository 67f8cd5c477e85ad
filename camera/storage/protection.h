// The ranges that retention must leave alone. They have a file of their own, so that they outlive a damaged index, and
// a copy in the index, so that they outlive that file. Calls block and throw a `Fault`.
#pragma once

#include "camera/base/range_set.h"
#include "camera/model/protected_range.h"
#include "camera/storage/store.h"

#include <QHash>

namespace watchpost::protection {

/// As the file has them.
[[nodiscard]] std::vector<ProtectedRange> read(const QString& dataFolder);
/// As the index has them.
[[nodiscard]] std::vector<ProtectedRange> remembered(Store& store);
/// All that either has. The one that lacks some gets them back. Hold the store's `deleting` for this and the next.
[[nodiscard]] std::vector<ProtectedRange> current(Store& store);
/// Adds those that are not there yet.
void add(Store& store, const std::vector<ProtectedRange>& ranges);
/// Adds the range, or removes that of the same camera and times. It refuses one that would protect nothing, and the
/// removal of one that is not there.
void set(Store& store, const ProtectedRange& range, bool isProtected);
/// Whether this disk or an uplink has any file of the camera.
[[nodiscard]] bool hasFilesOf(Store& store, const QString& cameraId);

/// Tells quickly whether a file is protected.
class Cover {
public:
    Cover() = default;
    explicit Cover(const std::vector<ProtectedRange>& ranges);

    [[nodiscard]] bool holds(const StoredFile& file) const;

private:
    /// By a camera's id, and by its folder, which is all that a rebuilt index knows of a removed camera.
    QHash<QString, RangeSet<TimeRange>> times_;
};

} // namespace watchpost::protection
