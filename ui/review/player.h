// Plays one camera's recordings as one stretch of time, from clip to clip. It plays no sound.
#pragma once

#include "camera/history/catalogue.h"
#include "ui/widgets.h"

namespace watchpost {

class ClipReader;

class Player final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(Player)
public:
    Player();

    void setCatalogue(std::shared_ptr<const Catalogue> catalogue) { catalogue_ = std::move(catalogue); }
    void seek(const QString& camera, WallTime time);
    /// One frame: 1 is forward, -1 back.
    void step(int direction);
    void setPlaying(bool playing);
    void setSpeed(double speed) { speed_ = speed; }

    [[nodiscard]] bool playing() const { return playing_; }
    [[nodiscard]] const QString& camera() const { return camera_; }
    [[nodiscard]] WallTime time() const { return time_; }
    /// The clip that is showing, and the time of its frame; empty where nothing was recorded.
    [[nodiscard]] const QString& clipPath() const { return path_; }
    [[nodiscard]] WallTime frameTime() const { return frameTime_; }

    Listeners<> onChange;

private:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { seek(camera_, time_); }

    Async<> run();
    Async<> fetch();
    void advance(Duration elapsed);

    std::shared_ptr<const Catalogue> catalogue_ = std::make_shared<Catalogue>();
    QString camera_;
    WallTime time_ = 0;
    bool playing_ = false;
    bool stale_ = false;
    double speed_ = 1;
    QString path_;
    std::shared_ptr<ClipReader> reader_;
    WallTime frameTime_ = 0;
    WallTime nextFrameTime_ = 0;
    QImage picture_;
    QString message_;
    Job job_;
};

} // namespace watchpost
