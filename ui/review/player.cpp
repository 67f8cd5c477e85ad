#include "ui/review/player.h"

#include "camera/base/fault.h"
#include "camera/media/renderer.h"
#include "camera/video/clip_reader.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "ui/theme.h"

#include <QPainter>

namespace watchpost {
namespace {

constexpr Duration tick = 20ms;
constexpr Duration longestStride = 250ms; // A slow disk slows the playing, and does not make it leap.

struct Fetched {
    std::shared_ptr<ClipReader> reader;
    ClipReader::Shot shot;
    QImage picture;
};

} // namespace

Player::Player() {
    setObjectName("player");
    setAccessibleName(tr("Recording"));
    setMinimumSize(320, 180);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
}

void Player::seek(const QString& camera, WallTime time) {
    camera_ = camera;
    time_ = time;
    stale_ = true;
    if (!job_.running())
        job_.start("player", run());
    onChange();
}

void Player::step(int direction) {
    playing_ = false;
    const Catalogue::Segment* clip = catalogue_->clipFrom(camera_, time_);
    if (!path_.isEmpty())
        seek(camera_, direction > 0 ? nextFrameTime_ : frameTime_ - 1);
    else if (clip && direction > 0)
        seek(camera_, clip->start);
}

void Player::setPlaying(bool playing) {
    playing_ = playing;
    seek(camera_, time_);
}

void Player::advance(Duration elapsed) {
    time_ += std::llround(toSeconds(std::min(elapsed, longestStride)) * 1000 * speed_);
    const Catalogue::Segment* clip = catalogue_->clipFrom(camera_, time_);
    playing_ = clip != nullptr;
    time_ = clip ? std::max(time_, clip->start) : time_;
    stale_ |= time_ >= nextFrameTime_;
}

Async<> Player::run() {
    for (TimePoint before = now(); stale_ || playing_;) {
        if (std::exchange(stale_, false)) {
            const Result<> fetched = co_await attempt(fetch());
            if (!fetched.ok()) {
                message_ = explain(fetched.error());
                picture_ = {};
                playing_ = false;
            }
            update();
        }
        if (playing_)
            co_await sleepUntil(before + tick, "the next frame");
        if (const TimePoint previous = std::exchange(before, now()); playing_)
            advance(before - previous);
        onChange();
    }
}

Async<> Player::fetch() {
    const Catalogue::Segment* found = catalogue_->clipFrom(camera_, time_);
    if (!found || found->start > time_) {
        path_.clear();
        picture_ = {};
        nextFrameTime_ = 0;
        message_ = catalogue_->cameras.empty() ? tr("Nothing has been recorded yet.")
                                               : tr("Nothing was recorded at this time.");
        co_return;
    }
    const Catalogue::Segment clip = *found;
    // The thread takes the reader, so that one which is abandoned is never used again.
    auto read = [clip, reader = std::exchange(reader_, {}), same = clip.text == path_,
                 offset = Milliseconds(time_ - clip.start), box = size() * devicePixelRatioF()](std::stop_token stop) {
        Fetched fetched{reader && same ? reader : std::make_shared<ClipReader>(clip.text)};
        fetched.shot = fetched.reader->at(offset, stop);
        if (fetched.shot.frame)
            fetched.picture = Renderer().render(*fetched.shot.frame, box);
        return fetched;
    };
    const Fetched fetched = co_await timeout("disk", Archive::diskLimit, onThread("the recording", std::move(read)));
    path_ = clip.text;
    reader_ = fetched.reader;
    picture_ = fetched.picture;
    message_ = tr("This recording has no picture.");
    frameTime_ = clip.start + fetched.shot.time.count();
    nextFrameTime_ = fetched.shot.next ? clip.start + fetched.shot.next->count() : clip.end;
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
