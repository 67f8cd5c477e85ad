// Remembers the rotation at which each shape of a privacy mask was drawn, so that it stays over what it hides. An
// editor that has not reloaded the file saves the old corners again, and they must then be turned again.
#pragma once

#include "camera/settings/settings.h"

#include <deque>

namespace watchpost {

class MaskRotations {
public:
    /// Turns each known shape to its camera's rotation. Returns whether a shape was turned.
    bool turnWithCameras(Settings& settings, const Settings& before);

private:
    struct Drawn {
        bool operator==(const Drawn&) const = default;

        QString cameraId;
        QString url; ///< A camera that is renamed in the file is known by its address.
        QPolygonF shape;
        int rotation = 0;
    };

    void remember(const Settings& settings);

    std::deque<Drawn> newestFirst_;
};

} // namespace watchpost
