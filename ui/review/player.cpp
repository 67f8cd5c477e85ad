#include "ui/review/player.h"

#include "camera/base/fault.h"
#include "camera/settings/limits.h"
#include "core/gather.h"
#include "ui/common/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace watchpost {

Player::Player(QString camera, SiteFootage& footage, PlaybackClock& clock, QWidget* parent)
    : QWidget(parent), camera_(std::move(camera)), playback_(footage.openPlayback()), clock_(clock),
      paths_(footage, camera_, [this] { update(); }) {
    setObjectName("player");
    setAccessibleName(tr("Recording of %1").arg(camera_));
    connect(&clock, &PlaybackClock::changed, this, &Player::updateFromClock);
    connect(&clock, &PlaybackClock::sought, this, [this] {
        if (!asked_.keyframe) // A keyframe is quick to fetch, and a drag that cancelled each fetch would show nothing.
            seek_.cancel({Cause::User, newerSeek});
    });
    fetchSoon();
}

Player::~Player() { clock_.busyPlayers -= busy_ ? 1 : 0; }

void Player::updateFromClock() {
    const bool roughWillDo = clock_.precision() == PlaybackClock::Precision::Keyframes;
    if (busy_ || (asked_.keyframe && !roughWillDo) ||
        (clock_.time() != asked_.time && !frame_.shown.holds(clock_.time())))
        fetchSoon();
}

void Player::step(int direction) {
    clock_.setPlaying(false);
    constexpr WallTime throughSeam = 60; // Just before a clip, its first frame is shown.
    if (hasPicture() && direction < 0 && clock_.time() < frame_.shown.from)
        clock_.seek(clock_.time() - throughSeam);
    else if (hasPicture())
        clock_.seek(direction > 0 ? frame_.shown.to : frame_.shown.from - 1);
    else if (frame_.nextFootage && direction > 0)
        clock_.seek(*frame_.nextFootage);
}

void Player::lookForFootage() {
    if (!hasPicture())
        fetchSoon();
}

std::optional<WallTime> Player::nextFootage(WallTime from) const {
    if (hasPicture())
        return from;
    return frame_.nextFootage ? std::optional(std::max(from, *frame_.nextFootage)) : std::nullopt;
}

void Player::setCurrent(bool current) {
    current_ = current;
    update();
}

void Player::setPlace(const QRectF& place, bool drawing) {
    place_ = place;
    drawing_ = drawing;
    setCursor(drawing ? Qt::CrossCursor : Qt::ArrowCursor);
    update();
}

void Player::fetchSoon() {
    stale_ = true;
    if (busy_)
        return;
    busy_ = true;
    ++clock_.busyPlayers;
    job_.start("player", keepFetching());
}

Async<> Player::keepFetching() {
    const std::shared_ptr<Playback> playback = playback_;
    while (stale_) {
        stale_ = false;
        asked_ = {camera_, clock_.time(), size() * devicePixelRatioF(), zoom_.part(),
                  clock_.precision() == PlaybackClock::Precision::Keyframes};
        seek_ = spawn("seek", playback->frameAt(asked_));
        const Result<Playback::Frame> fetched = (co_await gatherResults(std::vector{seek_})).front();
        if (fetched.cancelled())
            continue;
        frame_ = fetched.ok()
                     ? fetched.value()
                     : Playback::Frame{.shown = {asked_.time, asked_.time + 1000}, .absence = explain(fetched.error())};
        setAccessibleDescription(frame_.absence);
        stale_ |= frame_.fetched.has_value(); // The clock waits meanwhile.
        if (hasPicture())
            paths_.loadAround(frameTime());
        update();
    }
    busy_ = false;
    --clock_.busyPlayers;
    emit frameChanged();
}

QRect Player::pictureRect() const {
    QRect shown({}, hasPicture() ? frame_.picture.size().scaled(size(), Qt::KeepAspectRatio) : size());
    shown.moveCenter(rect().center());
    return shown;
}

void Player::wheelEvent(QWheelEvent* event) {
    zoom_.zoom(std::pow(Zoom::step, event->angleDelta().y() / 120.0), event->position(), pictureRect());
    fetchSoon();
}

void Player::mousePressEvent(QMouseEvent* event) {
    pressed_ = event->position();
    emit chosen();
}

void Player::mouseMoveEvent(QMouseEvent* event) {
    if (drawing_) {
        const QTransform toShares = Zoom::toPixels(zoom_.part(), pictureRect()).inverted();
        place_ = toShares.mapRect(QRectF(pressed_, event->position()).normalized()) & QRectF(0, 0, 1, 1);
        update();
    } else if (zoom_.zoomed()) {
        zoom_.pan(event->position() - std::exchange(pressed_, event->position()), pictureRect());
        fetchSoon();
    }
}

void Player::mouseReleaseEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    if (drawing_ && !place_.isEmpty())
        emit placeDrawn(place_);
}

void Player::paintEvent(QPaintEvent* /*event*/) {
    const Theme& colours = themeOf(ThemeKind::Dark);
    QPainter painter(this);
    painter.fillRect(rect(), QColor(0x07090c));
    painter.drawImage(pictureRect(), frame_.picture);
    if (hasPicture())
        paths_.paint(painter, Zoom::toPixels(zoom_.part(), pictureRect()), frameTime());
    painter.setPen(colours.quiet);
    if (!frame_.absence.isEmpty())
        painter.drawText(rect().adjusted(12, 0, -12, 0), Qt::AlignCenter | Qt::TextWordWrap,
                         (frame_.fetched ? tr("Fetching… %1%").arg(qRound(*frame_.fetched * 100)) : tr("No footage")) +
                             '\n' + capitalised(frame_.absence));
    if (!place_.isEmpty()) {
        painter.setPen(QPen(colours.warning, 2, Qt::DashLine));
        painter.drawRect(Zoom::toPixels(zoom_.part(), pictureRect()).mapRect(place_));
    }
    const QString caption =
        camera_.simplified() + (zoom_.zoomed() ? QString("  %1×").arg(1 / zoom_.part().width(), 0, 'f', 1) : QString());
    const QRect tag(pictureRect().topLeft(), fontMetrics().size(Qt::TextSingleLine, caption) + QSize(16, 6));
    painter.fillRect(tag, current_ ? colours.accent : faded(colours.panel, 0.75));
    painter.setPen(current_ ? colours.panel : colours.text);
    painter.drawText(tag, Qt::AlignCenter, caption);
}

} // namespace watchpost
