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

/// The configuration file keeps four digits of a corner.
bool isSame(const QPolygonF& one, const QPolygonF& other) {
    return std::ranges::equal(one, other, [](QPointF a, QPointF b) { return (a - b).manhattanLength() < 3e-4; });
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

int MaskRotations::turnNeededBy(const QPolygonF& shape, const CameraSettings& camera, const Settings& settings) const {
    const auto drawn = std::ranges::find_if(newestFirst_, [&](const Drawn& one) {
        return isSame(one.shape, shape) && (one.cameraId == camera.id() ||
                                            (one.urlHash == urlHashOf(camera) && !settings.cameraWithId(one.cameraId)));
    });
    return drawn == newestFirst_.end() ? 0 : camera.orientation.rotation - drawn->rotation;
}

bool MaskRotations::turnWithCameras(Settings& settings) {
    bool hasTurned = false;
    for (CameraSettings& camera : settings.cameras) {
        Shapes inPlace = camera.privacy;
        std::erase_if(inPlace, [&](const QPolygonF& shape) { return turnNeededBy(shape, camera, settings) != 0; });
        for (QPolygonF& shape : camera.privacy) {
            const int turn = turnNeededBy(shape, camera, settings);
            const QPolygonF moved = turned({shape}, turn).front();
            // Old corners beside their turned form come from no stale editor, so they are a new shape.
            if (turn == 0 || std::ranges::any_of(inPlace, std::bind_front(&isSame, moved)))
                continue;
            shape = moved;
            hasTurned = true;
        }
    }
    remember(settings);
    return hasTurned;
}

} // namespace watchpost
