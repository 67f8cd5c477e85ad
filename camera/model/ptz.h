// Pan, tilt and zoom.
#pragma once

#include <QString>

namespace watchpost {

/// Each speed is from -1 to 1, and is positive for right, up and nearer, as the camera sees it.
struct PtzVelocity {
    double pan = 0;
    double tilt = 0;
    double zoom = 0;

    bool operator==(const PtzVelocity&) const = default;
};

/// A position that is stored in the camera.
struct PtzPreset {
    QString token;
    QString name;
};

} // namespace watchpost
