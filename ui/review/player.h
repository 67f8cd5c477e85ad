// Shows what one camera had recorded at the clock's time, from clip to clip, or why there is nothing.
#pragma once

#include "camera/contract/footage.h"
#include "ui/common/zoom.h"
#include "ui/review/playback_clock.h"
#include "ui/review/visit_paths.h"

namespace watchpost {

class Player final : public QWidget {
    Q_OBJECT

public:
    /// The footage and the clock must outlive the player.
    Player(QString camera, SiteFootage& footage, PlaybackClock& clock, QWidget* parent);
    ~Player() override;

    /// Moves the clock by one frame: 1 is forward, -1 back.
    void step(int direction);
    /// Fetches again if the player has no picture, since footage may have come meanwhile.
    void lookForFootage();
    void setCurrent(bool current);
    /// While `drawing` is true, a drag draws a box instead of panning.
    void setPlace(const QRectF& place, bool drawing);

    [[nodiscard]] const QString& camera() const { return camera_; }
    [[nodiscard]] const PlaybackClock& clock() const { return clock_; }
    [[nodiscard]] const Playback::Frame& frame() const { return frame_; }
    [[nodiscard]] bool hasPicture() const { return !frame_.picture.isNull(); }
    [[nodiscard]] WallTime frameTime() const { return frame_.shown.from; }
    void markVisitor(std::optional<Visit> visit) { paths_.marked = std::move(visit); }
    [[nodiscard]] const VisitPaths& paths() const { return paths_; }
    [[nodiscard]] bool busy() const { return busy_; }
    [[nodiscard]] std::optional<WallTime> nextFootage(WallTime from) const;

signals:
    void frameChanged();
    void chosen();
    void placeDrawn(const QRectF& place);

private:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { fetchSoon(); }
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void updateFromClock();
    void fetchSoon();
    Async<> keepFetching();
    [[nodiscard]] QRect pictureRect() const;

    QString camera_;
    std::shared_ptr<Playback> playback_;
    PlaybackClock& clock_;
    VisitPaths paths_;
    Zoom zoom_;
    Playback::Request asked_;
    Playback::Frame frame_;
    bool stale_ = false;
    bool busy_ = false;
    bool current_ = false;
    bool drawing_ = false;
    QRectF place_;
    QPointF pressed_;
    Task<Playback::Frame> seek_;
    Job job_;
};

} // namespace watchpost
