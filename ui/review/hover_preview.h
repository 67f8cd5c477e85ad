// The small picture that follows the pointer over the timeline.
#pragma once

#include "ui/common/widgets.h"
#include "ui/review/site_footage.h"

namespace watchpost {

class HoverPreview final : public QWidget {
public:
    HoverPreview(SiteFootage& footage, QWidget* window);

    /// Shows the preview above this point of the window. An empty camera hides the preview.
    void showAt(const QString& camera, WallTime time, QPoint point);
    [[nodiscard]] bool hasPicture() const { return !frame_.picture.isNull(); }

private:
    void paintEvent(QPaintEvent* event) override;
    Async<> keepFetching();

    std::shared_ptr<Playback> playback_;
    Playback::Request wanted_;
    Playback::Frame frame_;
    Job job_;
};

} // namespace watchpost
