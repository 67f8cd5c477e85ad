// Keeps the rotations of the privacy masks in the state folder. They stay out of the configuration file, which may be
// read-only, and is edited by hand.
#pragma once

#include "camera/base/backoff.h"
#include "camera/settings/mask_rotations.h"
#include "core/task.h"
#include "core/timeout.h"

namespace watchpost {

class StoredMaskRotations {
public:
    /// Blocks. With an empty path, nothing is read.
    void read(const QString& configPath);
    /// See MaskRotations::turnWithCameras.
    bool turnWithCameras(Settings& settings);
    /// Writes only if the rotations have changed. After a failure, a later call tries again.
    Async<> save(const Settings& settings, Budget& limit);

private:
    QString path_;
    MaskRotations rotations_;
    QJsonObject saved_;
    bool mayDiffer_ = true;
    Backoff backoff_{1s, 1h};
    TimePoint nextTry_;
};

} // namespace watchpost
