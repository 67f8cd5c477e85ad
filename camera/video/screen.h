// Holds a stream's newest frame, and its picture at the size that somebody is looking at. Older ones are dropped.
#pragma once

#include "camera/video/renderer.h"
#include "core/clock.h"

#include <mutex>

namespace watchpost {

struct Picture {
    FramePtr fitted; ///< For Renderer::colour. Null until there is a picture.
    QRectF part = wholePicture;
    TimePoint arrival; ///< Of the packet that it came from.
};

/// Any thread.
class Screen {
public:
    /// An empty size means that nobody is looking, and nothing is converted.
    void setView(QSize size, const QRectF& part = wholePicture);
    [[nodiscard]] bool watched() const;

    void keep(FramePtr frame, TimePoint arrival);
    /// Fits the newest frame to the view, on the calling thread.
    void render(Renderer& renderer);

    [[nodiscard]] Picture picture() const;
    [[nodiscard]] FramePtr frame() const;
    [[nodiscard]] TimePoint frameArrival() const;

private:
    mutable std::mutex mutex_;
    QSize size_;
    QRectF part_ = wholePicture;
    FramePtr frame_;
    TimePoint arrival_;
    Picture picture_;
};

} // namespace watchpost
