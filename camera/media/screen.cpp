#include "camera/media/screen.h"

namespace watchpost {

void Screen::setView(QSize size, const QRectF& part) {
    const std::scoped_lock lock(mutex_);
    size_ = size;
    part_ = part;
}

bool Screen::watched() const {
    const std::scoped_lock lock(mutex_);
    return !size_.isEmpty();
}

void Screen::keep(FramePtr frame, TimePoint captured) {
    const std::scoped_lock lock(mutex_);
    if (captured < captured_ || captured <= clearedAt_)
        return;
    frame_.swap(frame);
    captured_ = captured;
}

void Screen::clear() {
    const std::scoped_lock lock(mutex_);
    frame_.reset();
    captured_ = {};
    picture_ = {};
    clearedAt_ = now();
}

void Screen::render(Renderer& renderer) {
    std::unique_lock lock(mutex_);
    if (size_.isEmpty() || !frame_)
        return;
    const FramePtr frame = frame_;
    const QSize size = size_;
    Picture picture{.part = part_, .captured = captured_};
    lock.unlock();
    picture.fitted = renderer.fit(*frame, size, picture.part);
    lock.lock();
    if (picture.captured >= picture_.captured && picture.captured > clearedAt_) {
        std::swap(picture_, picture);
        ++untaken_;
    }
}

void Screen::waitUntilTaken(TimePoint latest, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    taken_.waitUntil(lock, stop, latest, [this] { return untaken_ != 1 || size_.isEmpty(); });
}

std::pair<Picture, bool> Screen::takePicture() {
    const std::scoped_lock lock(mutex_);
    taken_.notifyAll();
    return {picture_, std::exchange(untaken_, 0) > 0};
}

Picture Screen::picture() const {
    const std::scoped_lock lock(mutex_);
    return picture_;
}

bool Screen::hasUntakenPicture() const {
    const std::scoped_lock lock(mutex_);
    return untaken_ > 0;
}

FramePtr Screen::frame() const {
    const std::scoped_lock lock(mutex_);
    return frame_;
}

TimePoint Screen::frameCaptured() const {
    const std::scoped_lock lock(mutex_);
    return captured_;
}

} // namespace watchpost
