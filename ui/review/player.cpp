#include "ui/review/player.h"

#include "core/finally.h"
#include "ui/theme.h"

#include <QPainter>

namespace watchpost {

Player::Player(std::shared_ptr<Playback> playback, PlaybackClock& clock)
    : playback_(std::move(playback)), clock_(clock) {
    setObjectName("player");
    setAccessibleName(tr("Recording"));
    setMinimumSize(320, 180);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    connect(&clock, &PlaybackClock::changed, this, [this] {
        if (job_.running() || clock_.time() < frameTime_ || clock_.time() >= nextFrameTime_)
            fetchSoon();
    });
}

void Player::setCamera(const QString& camera) {
    camera_ = camera;
    fetchSoon();
}

void Player::step(int direction) {
    clock_.setPlaying(false);
    const Catalogue::Segment* clip = catalogue_->clipFrom(camera_, clock_.time());
    if (!path_.isEmpty())
        clock_.seek(direction > 0 ? nextFrameTime_ : frameTime_ - 1);
    else if (clip && direction > 0)
        clock_.seek(clip->start);
}

void Player::fetchSoon() {
    stale_ = true;
    if (job_.running())
        return;
    ++clock_.busyPlayers;
    job_.start("player", keepFetching());
}

Async<> Player::keepFetching() {
    while (std::exchange(stale_, false)) {
        const Result<> fetched = co_await attempt(fetch());
        if (!fetched.ok()) {
            message_ = explain(fetched.error());
            picture_ = {};
            nextFrameTime_ = 0;
            const bool asked = stale_;
            clock_.setPlaying(false);
            stale_ = asked; // Stopping is no reason to try again.
        }
        update();
        emit frameChanged();
    }
    --clock_.busyPlayers;
}

Async<> Player::fetch() {
    const WallTime time = clock_.time();
    const Catalogue::Segment* found = catalogue_->clipFrom(camera_, time);
    if (!found || found->start > time) {
        path_.clear();
        picture_ = {};
        nextFrameTime_ = 0;
        message_ = catalogue_->cameras.empty() ? tr("Nothing has been recorded yet.")
                                               : tr("Nothing was recorded at this time.");
        co_return;
    }
    const Catalogue::Segment clip = *found;
    const Playback::Frame frame =
        co_await playback_->frameAt(clip.text, Milliseconds(time - clip.start), size() * devicePixelRatioF());
    path_ = clip.text;
    picture_ = frame.picture;
    message_ = tr("This recording has no picture.");
    frameTime_ = clip.start + frame.time.count();
    nextFrameTime_ = frame.next ? clip.start + frame.next->count() : clip.end;
}

void Player::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), Qt::black);
    painter.setPen(themeOf(ThemeKind::Dark).quiet);
    QRect shown({}, picture_.size().scaled(size(), Qt::KeepAspectRatio));
    shown.moveCenter(rect().center());
    if (picture_.isNull())
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, message_);
    else
        painter.drawImage(shown, picture_);
}

} // namespace watchpost
