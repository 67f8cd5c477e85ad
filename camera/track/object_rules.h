// Which of a model's detections count, and when a label begins and ends. No input or output.
#pragma once

#include "camera/base/objects.h"
#include "camera/settings/settings.h"

#include <map>

namespace watchpost {

/// Those that have one of the labels, lie in the zones, and of which motion covers a fifth.
[[nodiscard]] std::vector<Detection> movingObjects(std::vector<Detection> found, const std::vector<QRectF>& motion,
                                                   const QStringList& labels, const MotionSettings& zones);

/// The labels of one motion event.
class ObjectTracker {
public:
    struct Changes {
        std::vector<Detection> started;
        QStringList ended;
    };

    /// Takes the moving objects of one look. A label starts when two of three looks have it, and ends when three in a
    /// row have not.
    Changes take(const std::vector<Detection>& objects);
    /// Moves each object's box to the motion that it overlaps most, so that it follows between two looks.
    void follow(const std::vector<QRectF>& motion);

    [[nodiscard]] QStringList labels() const;
    /// The objects whose labels have started.
    [[nodiscard]] const std::vector<Detection>& objects() const { return objects_; }
    /// How long to wait for the next look.
    [[nodiscard]] Duration pause() const;

private:
    struct Label {
        unsigned seen = 0; ///< A bit for each look, newest lowest.
        bool started = false;
        Detection best;
    };

    std::map<QString, Label> labels_;
    std::vector<Detection> objects_;
    int emptyLooks_ = 0;
};

} // namespace watchpost
