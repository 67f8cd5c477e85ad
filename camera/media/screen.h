// Holds a stream's newest frame, and its picture at the size that somebody is looking at. Older ones are dropped.
#pragma once

#include "camera/media/renderer.h"
#include "core/clock.h"
#include "core/thread_condition.h"

#include <mutex>
#include <stop_token>

namespace watchpost {

struct Picture {
    FramePtr fitted; ///< From Renderer::fit. Null until there is a picture.
    QRectF part = wholePicture;
    TimePoint captured; ///< Of the packet that it came from.
};

/// Any thread.
class Screen {
public:
    /// An empty size means that nobody is looking, and nothing is converted.
    void setView(QSize size, const QRectF& part = wholePicture);
    [[nodiscard]] bool watched() const;

    /// Unless it has a newer one, as it may while two connections deliver.
    void keep(FramePtr frame, TimePoint captured);
    /// Fits the newest frame to the view, on the calling thread.
    void render(Renderer& renderer);

    /// Waits until the picture has been taken for painting, or the time has come. If the one before it was not taken
    /// either, nobody is painting, and there is no wait.
    void waitUntilTaken(TimePoint latest, const std::stop_token& stop);

    [[nodiscard]] Picture picture() const;
    [[nodiscard]] bool hasUntakenPicture() const;
    /// For painting. Also returns whether it is the first time for this picture.
    [[nodiscard]] std::pair<Picture, bool> takePicture();
    [[nodiscard]] FramePtr frame() const;
    [[nodiscard]] TimePoint frameCaptured() const;

private:
    mutable std::mutex mutex_;
    QSize size_;
    QRectF part_ = wholePicture;
    FramePtr frame_;
    TimePoint captured_;
    Picture picture_;
    qint64 untaken_ = 0; ///< Pictures made since one was last taken.
    ThreadCondition taken_;
};

} // namespace watchpost
