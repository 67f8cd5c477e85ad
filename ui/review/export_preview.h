// Shows one range as its export will look. The owner moves through it, and draws the areas that are to stay visible.
#pragma once

#include "ui/common/widgets.h"
#include "ui/review/site_footage.h"

#include <QWidget>

class QSlider;

namespace watchpost {

class ZoneCanvas;

class ExportPreview final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ExportPreview)
public:
    ExportPreview(SiteFootage& footage, VisitRange range);

    void setEdits(bool hides, bool hasCaption);
    [[nodiscard]] const VisitRange& range() const { return range_; }
    [[nodiscard]] Shapes areas() const;

private:
    void showEvent(QShowEvent* event) override;
    Async<> followSlider();
    Async<> readVisits();
    void redraw();

    SiteFootage& footage_;
    std::shared_ptr<Playback> playback_;
    VisitRange range_;
    ZoneCanvas* canvas_;
    QSlider* slider_;
    QLabel* status_;
    bool hides_ = true;
    bool hasCaption_ = false;
    std::optional<ShownParts> shown_;
    Playback::Frame frame_;
    Job loading_;
};

} // namespace watchpost
