// The beginnings of activities, for a test that tells a listener of one and needs nothing to go on.
#pragma once

#include "camera/model/events.h"

namespace watchpost::test {

inline event::ActivityBegan motionAt(const CameraRef& camera) { return {{.camera = camera}}; }

inline event::ActivityBegan objectAt(const CameraRef& camera, const QString& label) {
    return {{.camera = camera, .source = Activity::Source::Object, .label = label}};
}

inline event::ActivityBegan crossingAt(const CameraRef& camera, qint64 track, const QString& label,
                                       const QString& line) {
    return {{.camera = camera, .source = Activity::Source::Line, .label = label, .track = track, .place = line}};
}

} // namespace watchpost::test
