// Keeps what is usual for one camera's sight in the data folder, so that a restart raises no alarm anew. Use it from
// the runtime's thread.
#pragma once

#include "camera/feed/camera_outlet.h"
#include "camera/storage/archive.h"

namespace watchpost {

class SightKeeper {
public:
    SightKeeper(QString cameraId, CameraOutlet& outlet, Archive& archive)
        : cameraId_(std::move(cameraId)), outlet_(outlet), archive_(archive) {}

    /// Runs until cancelled.
    Async<> run();
    /// Call once a second.
    void review();

private:
    Async<> load();
    Async<> save();

    QString cameraId_;
    CameraOutlet& outlet_;
    Archive& archive_;
    bool isLoaded_ = false;
    std::optional<UsualSight> unsaved_;
    Condition changed_;
};

} // namespace watchpost
