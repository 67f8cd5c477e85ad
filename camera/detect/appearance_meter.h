// Measures how the objects in one frame look. Use each object on one thread.
#pragma once

#include "camera/detect/scene_tint.h"
#include "camera/media/renderer.h"
#include "camera/model/objects.h"

namespace watchpost {

class AppearanceMeter {
public:
    /// `background` shows the same view without the objects, and may be null.
    AppearanceMeter(Renderer& renderer, FramePtr frame, FramePtr background);

    [[nodiscard]] Appearance measure(const QRectF& box);

private:
    Renderer& renderer_;
    FramePtr frame_;
    FramePtr background_;
    std::array<float, 3> gains_{1, 1, 1}; ///< The factors for red, green and blue that take the scene's light out.
    SceneTint tint_{QImage()};
};

} // namespace watchpost
