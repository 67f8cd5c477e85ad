// Shows one range as its export will look. The owner moves through it, and draws the areas that are to stay visible.
#pragma once

#include "ui/common/widgets.h"
#include "ui/review/site_footage.h"

#include <QWidget>

class QPushButton;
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
    void hideEvent(QHideEvent* event) override;
    void setPlaying(bool isPlaying);
    Async<> play();
    Async<> followSlider();
    Async<> readVisits();
    void redraw();

    SiteFootage& footage_;
    std::shared_ptr<Playback> playback_;
    VisitRange range_;
    ZoneCanvas* canvas_;
    QSlider* slider_;
    QLabel* status_;
    QPushButton* play_;
    QPushButton* undo_;
    bool hides_ = true;
    bool hasCaption_ = false;
    bool hasPlayed_ = false;
    std::optional<ShownParts> shown_;
    Playback::Frame frame_;
    Job loading_;
    Job playing_;
};

} // namespace watchpost
