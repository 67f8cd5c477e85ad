#include "camera/settings/mask_rotations.h"

#include "camera/base/secrets.h"
#include "camera/model/shapes.h"

#include <QCryptographicHash>
#include <QJsonArray>

namespace watchpost {
namespace {

QString urlHashOf(const CameraSettings& camera) {
    return QCryptographicHash::hash(redact(camera.url).toUtf8(), QCryptographicHash::Sha256).toHex();
}

} // namespace

MaskRotations::MaskRotations(const QJsonObject& stored) {
    for (const QJsonValue entry : stored["shapes"].toArray()) {
        QPolygonF shape;
        for (const QJsonValue corner : entry["corners"].toArray())
            shape << QPointF(corner[0].toDouble(), corner[1].toDouble());
        newestFirst_.push_back(
            {entry["camera"].toString(), entry["url_hash"].toString(), shape, entry["rotation"].toInt()});
    }
}

QJsonObject MaskRotations::toJson(const Settings& settings) const {
    QJsonArray shapes;
    for (const Drawn& drawn : newestFirst_) {
        const CameraSettings* camera = settings.cameraWithId(drawn.cameraId);
        if (camera && camera->privacy.empty())
            continue;
        QJsonArray corners;
        for (const QPointF& corner : drawn.shape)
            corners.append(QJsonArray{corner.x(), corner.y()});
        shapes.append(QJsonObject{{"camera", drawn.cameraId},
                                  {"url_hash", drawn.urlHash},
                                  {"corners", corners},
                                  {"rotation", drawn.rotation}});
    }
    return {{"version", 1}, {"shapes", shapes}};
}

void MaskRotations::remember(const Settings& settings) {
    constexpr std::size_t mostShapes = 4096;
    for (const CameraSettings& camera : settings.cameras) {
        for (const QPolygonF& shape : camera.privacy) {
            const Drawn drawn{camera.id(), urlHashOf(camera), shape, camera.orientation.rotation};
            std::erase(newestFirst_, drawn);
            newestFirst_.push_front(drawn);
        }
    }
    newestFirst_.resize(std::min(newestFirst_.size(), mostShapes));
}

bool MaskRotations::turnWithCameras(Settings& settings) {
    bool hasTurned = false;
    for (CameraSettings& camera : settings.cameras) {
        for (QPolygonF& shape : camera.privacy) {
            const auto drawn = std::ranges::find_if(newestFirst_, [&](const Drawn& one) {
                return one.shape == shape && (one.cameraId == camera.id() || (one.urlHash == urlHashOf(camera) &&
                                                                              !settings.cameraWithId(one.cameraId)));
            });
            if (drawn == newestFirst_.end() || drawn->rotation == camera.orientation.rotation)
                continue;
            shape = turned({shape}, camera.orientation.rotation - drawn->rotation).front();
            hasTurned = true;
        }
    }
    remember(settings);
    return hasTurned;
}

} // namespace watchpost
