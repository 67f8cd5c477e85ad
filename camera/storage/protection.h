// The ranges that retention must leave alone. They have a file of their own, so that they outlive a damaged index, and
// a copy in the index, so that they outlive that file. Calls block and throw a `Fault`.
#pragma once

#include "camera/base/range_set.h"
#include "camera/model/protected_range.h"
#include "camera/storage/store.h"

#include <QHash>

namespace watchpost::protection {

/// Returns the ranges that protected.json holds.
[[nodiscard]] std::vector<ProtectedRange> read(const QString& dataFolder);
/// Returns the ranges that the index holds.
[[nodiscard]] std::vector<ProtectedRange> remembered(Store& store);
/// Returns every range that the file or the index has, and saves them to both if the two differ. Hold the store's
/// `deleting` for `current` and `add`.
[[nodiscard]] std::vector<ProtectedRange> current(Store& store);
/// Adds the ranges that are not protected yet.
void add(Store& store, const std::vector<ProtectedRange>& ranges);
/// Adds the range, or removes the range with the same camera and times. Refuses to add a range that would protect
/// nothing, or to remove a range that is not there.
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
    /// The keys are each camera's id and its folder, which is all that a rebuilt index knows of a removed camera.
    QHash<QString, RangeSet<TimeRange>> times_;
};

} // namespace watchpost::protection
