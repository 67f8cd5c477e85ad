// Holds a stream's newest frame, and its picture at the size that somebody is looking at. Older frames are dropped.
#pragma once

#include "camera/media/renderer.h"
#include "core/clock.h"
#include "core/thread_condition.h"

#include <mutex>
#include <stop_token>

namespace watchpost {

struct Picture {
    FramePtr fitted; ///< The result of Renderer::fit. It is null until there is a picture.
    QRectF part = wholePicture;
    TimePoint captured; ///< When the packet that gave this picture was captured.
};

/// A screen may be used from any thread.
class Screen {
public:
    /// An empty size means that nobody is looking, and nothing is converted.
    void setView(QSize size, const QRectF& part = wholePicture);
    [[nodiscard]] bool watched() const;

    /// Keeps the frame, unless the screen has a newer frame, as it may while two connections deliver.
    void keep(FramePtr frame, TimePoint captured);
    /// Drops the frame and the picture, and refuses earlier frames that a decoder still delivers.
    void clear();
    /// Fits the newest frame to the view, on the calling thread.
    void render(Renderer& renderer);

    /// Waits until the picture has been taken for painting, or the time has come. If the previous picture was not taken
    /// either, nobody is painting, and there is no wait.
    void waitUntilTaken(TimePoint latest, const std::stop_token& stop);

    [[nodiscard]] Picture picture() const;
    [[nodiscard]] bool hasUntakenPicture() const;
    /// Takes the picture for painting. Also returns whether this picture is taken for the first time.
    [[nodiscard]] std::pair<Picture, bool> takePicture();
    [[nodiscard]] FramePtr frame() const;
    [[nodiscard]] TimePoint frameCaptured() const;

private:
    mutable std::mutex mutex_;
    QSize size_;
    QRectF part_ = wholePicture;
    FramePtr frame_;
    TimePoint captured_;
    TimePoint clearedAt_ = TimePoint::min();
    Picture picture_;
    qint64 untaken_ = 0; ///< How many pictures have been made since a picture was last taken.
    ThreadCondition taken_;
};

} // namespace watchpost
