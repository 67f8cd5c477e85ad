// Draws, over a camera's picture, where motion counts and where it does not.
#pragma once

#include "camera/contract/camera.h"
#include "core/timeout.h"
#include "ui/common/widgets.h"

class QComboBox;
class QSlider;

namespace watchpost {

class ZoneCanvas;

class ZoneEditor final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ZoneEditor)
public:
    /// The camera, which may be null, lends its picture.
    ZoneEditor(const MotionSettings& settings, const Camera* camera, Budget& fetching);

    void setPicture(const QImage& picture);
    [[nodiscard]] MotionSettings settings() const;

    std::function<void()> onSensitivityChanged = [] {};
    std::function<void(const QImage&)> onPicture = [](const QImage&) {};

private:
    Async<> fetchPicture(FramePtr frame, Budget& budget);

    QSlider* sensitivity_;
    ZoneCanvas* canvas_;
    Job job_;
};

} // namespace watchpost
