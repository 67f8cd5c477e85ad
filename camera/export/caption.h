// Burns a line of text into frames. It needs no display. Calls block and throw a `Fault`; use each object on one
// thread.
#pragma once

#include "camera/media/planes.h"

#include <QString>

#include <memory>

struct FT_LibraryRec_;
struct FT_FaceRec_;

namespace watchpost {

class Caption {
public:
    /// The system's font is chosen that best covers the letters of the sample.
    Caption(const QString& sample, int pictureHeight);

    /// The text goes into the lower left corner, white on black. The frame must be 4:2:0.
    void draw(const QString& text, AVFrame& frame);

private:
    [[nodiscard]] cv::Mat render(const QString& text) const;

    std::shared_ptr<FT_LibraryRec_> library_;
    std::shared_ptr<FT_FaceRec_> face_;
    int lineHeight_;
    QString text_;
    cv::Mat rendered_;
};

} // namespace watchpost
