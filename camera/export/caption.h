// Burns a line of text into frames. It needs no display. Calls block and throw a `Fault`; use each object on one
// thread.
#pragma once

#include "camera/media/planes.h"

#include <QString>

#include <memory>

namespace watchpost {

class Caption {
public:
    /// The sample has all letters of the texts that will be drawn.
    Caption(const QString& sample, int pictureHeight);

    /// Whether some letters of the sample are in none of the system's fonts, and are drawn as boxes.
    [[nodiscard]] bool lacksLetters() const { return lacksLetters_; }
    /// The text goes into the lower left corner, white on black. The frame must be 4:2:0.
    void draw(const QString& text, AVFrame& frame);

private:
    struct Layout;

    [[nodiscard]] cv::Mat render(const QString& text) const;

    std::shared_ptr<Layout> layout_;
    int margin_;
    bool lacksLetters_ = false;
    QString text_;
    cv::Mat rendered_;
};

} // namespace watchpost
