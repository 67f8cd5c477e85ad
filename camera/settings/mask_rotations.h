// Remembers the rotation at which each shape of a privacy mask was drawn, so that it stays over what it hides. The
// file may be edited while the station is off, and an editor that has not reloaded it saves the old corners again.
#pragma once

#include "camera/settings/settings.h"

#include <QJsonObject>

#include <deque>

namespace watchpost {

class MaskRotations {
public:
    explicit MaskRotations(const QJsonObject& stored = {});

    /// Turns each known shape to its camera's rotation, and remembers all shapes. Returns whether a shape was turned.
    bool turnWithCameras(Settings& settings);
    /// Leaves out the cameras that have no mask now, so that a later mask with the same corners is taken as typed.
    [[nodiscard]] QJsonObject toJson(const Settings& settings) const;

private:
    struct Drawn {
        bool operator==(const Drawn&) const = default;

        QString cameraId;
        QString urlHash; ///< A camera that is renamed in the file is known by its address, which may hold a secret.
        QPolygonF shape;
        int rotation = 0;
    };

    [[nodiscard]] int turnNeededBy(const QPolygonF& shape, const CameraSettings& camera,
                                   const Settings& settings) const;
    void remember(const Settings& settings);

    std::deque<Drawn> newestFirst_;
};

} // namespace watchpost
