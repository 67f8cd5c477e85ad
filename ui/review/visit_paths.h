// Draws, over a player's picture, where the visitors of that moment went.
#pragma once

#include "ui/common/widgets.h"
#include "ui/review/site_footage.h"

class QPainter;

namespace watchpost {

class VisitPaths {
public:
    VisitPaths(SiteFootage& footage, QString camera, std::function<void()> onLoaded)
        : footage_(footage), camera_(std::move(camera)), onLoaded_(std::move(onLoaded)) {}

    void loadAround(WallTime time);
    [[nodiscard]] std::vector<const Visit*> at(WallTime time) const;
    /// The way so far is a solid line, and the rest is dotted.
    void paint(QPainter& painter, const QTransform& toPixels, WallTime time) const;

    /// While this visitor is in view, they have a frame, and the paths of others are faint.
    std::optional<Visit> marked;

private:
    Async<> load(TimeRange range);

    SiteFootage& footage_;
    QString camera_;
    std::function<void()> onLoaded_;
    TimeRange loaded_{0, 0};
    std::vector<Visit> visits_;
    Job job_;
};

} // namespace watchpost
