// Shows what one camera had recorded at the clock's time, from clip to clip. It plays no sound.
#pragma once

#include "camera/contract/station.h"
#include "ui/review/playback_clock.h"

namespace watchpost {

class Player final : public QWidget {
    Q_OBJECT
public:
    /// The clock must outlive it.
    Player(std::shared_ptr<Playback> playback, PlaybackClock& clock);

    void setCatalogue(std::shared_ptr<const Catalogue> catalogue) { catalogue_ = std::move(catalogue); }
    void setCamera(const QString& camera);
    /// Moves the clock by one frame: 1 is forward, -1 back.
    void step(int direction);

    [[nodiscard]] const QString& camera() const { return camera_; }
    [[nodiscard]] const PlaybackClock& clock() const { return clock_; }
    /// The clip that is showing, and the time of its frame; empty where nothing was recorded.
    [[nodiscard]] const QString& clipPath() const { return path_; }
    [[nodiscard]] WallTime frameTime() const { return frameTime_; }

signals:
    void frameChanged();

private:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { fetchSoon(); }

    void fetchSoon();
    Async<> keepFetching();
    Async<> fetch();

    std::shared_ptr<Playback> playback_;
    PlaybackClock& clock_;
    std::shared_ptr<const Catalogue> catalogue_ = std::make_shared<Catalogue>();
    QString camera_;
    bool stale_ = false;
    QString path_;
    WallTime frameTime_ = 0;
    WallTime nextFrameTime_ = 0;
    QImage picture_;
    QString message_;
    Job job_;
};

} // namespace watchpost
