#include "camera/settings/mask_rotations.h"

#include "camera/model/shapes.h"

namespace watchpost {

void MaskRotations::remember(const Settings& settings) {
    constexpr std::size_t mostShapes = 4096;
    for (const CameraSettings& camera : settings.cameras) {
        for (const QPolygonF& shape : camera.privacy) {
            const Drawn drawn{camera.id(), camera.url, shape, camera.orientation.rotation};
            std::erase(newestFirst_, drawn);
            newestFirst_.push_front(drawn);
        }
    }
    newestFirst_.resize(std::min(newestFirst_.size(), mostShapes));
}

bool MaskRotations::turnWithCameras(Settings& settings, const Settings& before) {
    remember(before);
    bool hasTurned = false;
    for (CameraSettings& camera : settings.cameras) {
        for (QPolygonF& shape : camera.privacy) {
            const auto drawn = std::ranges::find_if(newestFirst_, [&](const Drawn& one) {
                return one.shape == shape &&
                       (one.cameraId == camera.id() || (one.url == camera.url && !settings.cameraWithId(one.cameraId)));
            });
            if (drawn == newestFirst_.end() || drawn->rotation == camera.orientation.rotation)
                continue;
            shape = turned({shape}, camera.orientation.rotation - drawn->rotation).front();
            hasTurned = true;
        }
    }
    return hasTurned;
}

} // namespace watchpost
