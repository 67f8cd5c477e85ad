#include "ui/wall/tile.h"

#include "camera/base/fault.h"
#include "ui/common/place_painter.h"
#include "ui/common/theme.h"
#include "ui/common/widgets.h"
#include "ui/wall/picture_painter.h"
#include "ui/wall/ptz_pad.h"

#include <QPaintEvent>

namespace watchpost {
namespace {

constexpr Duration timerSlack = 200ms;

// Tiles lie over video, so they are dark in both themes.
const Theme& colours() { return themeOf(ThemeKind::Dark); }

QString wholeSeconds(Duration span) {
    return span < 2min ? QString("%1 s").arg(std::chrono::round<std::chrono::seconds>(span).count())
                       : formatDuration(span);
}

} // namespace

using State = FeedStatus::State;

Tile::Tile(std::shared_ptr<Camera> camera, CameraKey key, QWidget* parent)
    : QWidget(parent), camera_(std::move(camera)), key_(std::move(key)) {

    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    connect(camera_.get(), &Camera::statusChanged, this, &Tile::refresh);
    connect(camera_.get(), &Camera::frameArrived, this, [this](StreamKind stream) {
        // A frame whose display was shed brings no picture, and painting the old one again would undo the saving.
        if (onScreen_ && camera_->screen(stream).hasUntakenPicture() && stream == shownStream())
            update();
    });
    startTimer(250ms);
}

Tile::~Tile() {
    onScreen_ = false;
    requestPictures();
}

void Tile::showEvent(QShowEvent* /*event*/) {
    onScreen_ = true;
    requestPictures();
}

void Tile::hideEvent(QHideEvent* /*event*/) {
    onScreen_ = false;
    requestPictures();
}

void Tile::setTitle(const QString& title) {
    setObjectName(title);
    setAccessibleName(title);
    paintedCaption_ = {};
}

void Tile::setEnlarged(bool enlarged) {
    if (enlarged_ && !enlarged)
        zoom_ = {};
    enlarged_ = enlarged;
    if (!enlarged || !camera_->canBeSteered()) {
        delete std::exchange(pad_, nullptr);
    } else if (!pad_) {
        pad_ = new PtzPad(camera_, this, [this] { return !zoomed(); });
        pad_->show();
        setFocus();
    }
    requestPictures();
}

void Tile::setSelected(bool selected) {
    if (selected_ != selected) {
        selected_ = selected;
        update();
    }
}

void Tile::requestPictures() {
    const QSize pixels = onScreen_ ? size() * devicePixelRatioF() : QSize();
    camera_->screen(StreamKind::Watched).setView(pixels, zoom_.part());
    camera_->screen(StreamKind::Main).setView(enlarged_ ? pixels : QSize(), zoom_.part());
    camera_->setEnlarged(enlarged_ && onScreen_);
}

void Tile::zoom(double factor, QPointF anchor) {
    zoom_.zoom(factor, anchor, shownRect());
    requestPictures();
    update();
}

void Tile::pan(QPointF pixels) {
    zoom_.pan(pixels, shownRect());
    requestPictures();
    update();
}

bool Tile::isLive(StreamKind stream) const {
    const Picture picture = camera_->screen(stream).picture();
    return camera_->status(stream).live() && picture.fitted &&
           now() - picture.captured < camera_->staleAfter(stream) + timerSlack;
}

StreamKind Tile::shownStream() const {
    return enlarged_ && isLive(StreamKind::Main) ? StreamKind::Main : StreamKind::Watched;
}

Tile::Caption Tile::captionWhileNotLive() const {
    const FeedStatus& status = camera_->status(StreamKind::Watched);
    if (stopping_)
        return {tr("Stopped"), colours().quiet, width()};
    if (!status.reason.isEmpty())
        return {"▲ " + tr("Lost"), colours().danger, width()};
    return {"▲ " + (status.live() ? tr("Not live") : tr("Connecting")), colours().warning, width()};
}

Tile::Caption Tile::caption() const {
    if (camera_->settings().paused)
        return {tr("Paused"), colours().quiet, width()};
    if (!isLive(shownStream()))
        return captionWhileNotLive();
    const CameraActivity activity = camera_->activity();
    const double rate = activity.framesPerSecond;
    if (!activity.blindness.isEmpty() && !activity.expectsDarkness)
        return {"▲ " + tr("Blind: %1").arg(activity.blindness), colours().danger, width(), "▲ " + tr("Blind")};
    QStringList parts{"● " + (activity.mayBeFrozen ? tr("Connected") : tr("Live"))};
    if (activity.recording)
        parts << tr("REC");
    else if (activity.offSchedule)
        parts << tr("not recording: outside its schedule");
    if (!activity.blindness.isEmpty())
        parts << activity.blindness;
    const bool recordsAsAsked = activity.recordingProblem.isEmpty();
    if (activity.shedding)
        parts << tr("this computer is dropping frames");
    if (enlarged_ && activity.hasSound)
        parts << (heard_ ? "♪ " + tr("sound on") : tr("muted (M)"));
    parts << remarksOn(activity);
    if (zoomed())
        parts << QString("%1×").arg(1 / zoom_.part().width(), 0, 'f', 1);
    if (enlarged_ && camera_->hasSubStream())
        parts << streamInWords();
    const QString withoutRate =
        activity.offSchedule && !enlarged_ ? parts.first() + " · " + tr("off schedule") : parts.join(" · ");
    if (rate > 0)
        parts.insert(1, tr("%1 fps").arg(rate, 0, 'f', rate < 3 ? 1 : 0));
    return {parts.join(" · "), recordsAsAsked ? colours().accent : colours().warning, width(), withoutRate};
}

QStringList Tile::remarksOn(const CameraActivity& activity) const {
    QStringList remarks;
    if (activity.losesPackets)
        remarks << tr("losing packets");
    if (activity.soundRefused)
        remarks << tr("sound refused");
    if (!activity.unknownTopics.isEmpty())
        remarks << (enlarged_ ? tr("reports the unknown event %1").arg(activity.unknownTopics.join(", "))
                              : tr("reports an unknown event"));
    return remarks;
}

QString Tile::streamInWords() const {
    if (shownStream() == StreamKind::Main)
        return tr("main stream");
    const QString& reason = camera_->status(StreamKind::Main).reason;
    return reason.isEmpty() ? tr("sub-stream, until the main stream starts")
                            : tr("sub-stream; main stream: %1").arg(reason);
}

QStringList Tile::explanation() const {
    if (const QString problem = camera_->activity().recordingProblem; isLive(shownStream()))
        return problem.isEmpty() ? QStringList() : QStringList("▲ " + tr("Recording: %1").arg(problem));
    if (stopping_)
        return {tr("Watchpost is quitting")};
    const FeedStatus& status = camera_->status(StreamKind::Watched);
    const Picture picture = camera_->screen(StreamKind::Watched).picture();
    QStringList lines{picture.fitted ? tr("Picture is %1 old").arg(wholeSeconds(now() - picture.captured))
                                     : tr("No picture yet")};
    if (!status.reason.isEmpty())
        lines << capitalised(status.reason);
    if (status.state == State::Lost)
        lines << tr("Next try in %1").arg(wholeSeconds(std::max<Duration>(status.nextTry - now() + 500ms, 1s)));
    else if (status.state == State::Connecting)
        lines << tr("Connecting…");
    else if (camera_->settings().paused)
        lines << tr("Paused");
    else if (camera_->activity().shedding)
        lines << tr("The camera is sending, but this computer is too busy to show it");
    else if (status.live())
        lines << tr("Still connected, and waiting for the next one");
    return lines;
}

void Tile::refresh() {
    const Caption current = caption();
    QStringList lines = explanation();
    if (!story().isEmpty())
        lines << story();
    const QString description = (QStringList(current.state) + lines).join(". ");
    if (description != accessibleDescription()) {
        setAccessibleDescription(description);
        update();
    }
}

void Tile::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    const auto [picture, fresh] = camera_->screen(shownStream()).takePicture();
    QRegion border(rect());
    if (picture.fitted) {
        // The picture already has the tile's size, except just after a resize or while it is stale.
        const QSize exact = sizeOf(*picture.fitted) / devicePixelRatioF();
        const QSize fitted = exact.scaled(size(), Qt::KeepAspectRatio);
        const QSize shown = std::abs(fitted.width() - exact.width()) <= 2 ? exact : fitted;
        pictureRect_ = QRect(QPoint((width() - shown.width()) / 2, (height() - shown.height()) / 2), shown);
        paintPicture(painter, event->region(), pictureRect_, *picture.fitted);
        border -= pictureRect_;
        if (fresh)
            emit camera_->shown(picture.captured);
    }
    for (const QRect& strip : border)
        painter.fillRect(strip, QColor(0x07090c));

    if (isLive(shownStream())) {
        paintMotion(painter, picture);
        const bool tellsStory = !story().isEmpty();
        paintFootnote(painter, tellsStory ? story() : explanation().value(0),
                      tellsStory ? colours().text : colours().warning);
    } else {
        painter.fillRect(rect(), faded(colours().panel, 0.76));
        paintExplanation(painter, paintFootnote(painter, story(), colours().text));
    }
    paintCaption(painter);
    if (selected_ && !enlarged_) {
        painter.setPen(QPen(theme().accent, 4));
        painter.drawRect(rect());
    }
}

void Tile::paintMotion(QPainter& painter, const Picture& picture) const {
    const QTransform toPixels = Zoom::toPixels(picture.part, pictureRect_);
    if (enlarged_) {
        for (const PlaceSettings& place : camera_->settings().places)
            paintPlace(painter, toPixels, place, false);
    }
    const std::vector<Detection> objects = camera_->objects();
    painter.setPen(faded(colours().warning, objects.empty() ? 1 : 0.4));
    for (const QRectF& box : camera_->motionBoxes())
        painter.drawRect(toPixels.mapRect(box & picture.part).toRect());
    QRegion tagged;
    for (const Detection& object : objects) {
        const QRect box = toPixels.mapRect(object.box & picture.part).toRect();
        if (box.isEmpty())
            continue;
        QRect tag(box.topLeft(), fontMetrics().size(0, object.label) + QSize(8, 0));
        tag.moveTop(std::max(box.top() - tag.height(), fontMetrics().height() + 8)); // The tag stays below the title.
        painter.setPen(QPen(colours().accent, 2));
        painter.drawRect(box);
        if (tagged.intersects(tag))
            continue;
        tagged += tag;
        painter.fillRect(tag, colours().accent);
        painter.setPen(colours().panel);
        painter.drawText(tag, Qt::AlignCenter, object.label);
    }
}

QString Tile::story() const { return demo_ ? demo_->captionOf(camera_->name()) : QString(); }

int Tile::paintFootnote(QPainter& painter, const QString& text, const QColor& colour) const {
    if (text.isEmpty())
        return height();
    const int flags = Qt::AlignBottom | Qt::TextWordWrap;
    const QRect room = rect().adjusted(8, height() / 2, -8, -4);
    const int top = std::max(fontMetrics().boundingRect(room, flags, text).top(), room.top()) - 4;
    painter.fillRect(0, top, width(), height() - top, faded(colours().raised, 0.92));
    painter.setPen(colour);
    painter.drawText(room, flags, text);
    return top;
}

void Tile::paintExplanation(QPainter& painter, int bottom) const {
    QStringList lines = explanation();
    if (lines.isEmpty() || (bottom < height() && bottom < 4 * fontMetrics().height()))
        return;
    const QString headline = lines.takeFirst();
    QFont large = font();
    large.setPointSizeF(font().pointSizeF() * (height() > 180 ? 1.5 : 1));
    large.setWeight(QFont::DemiBold);
    const int flags = Qt::AlignHCenter | Qt::TextWordWrap;
    const QRect room = rect().adjusted(8, fontMetrics().height() + 10, -8, bottom - height());
    const int headlineHeight = QFontMetrics(large).height() + 3;
    const int textHeight = fontMetrics().boundingRect(room, flags, lines.join('\n')).height();
    const int top = std::max((room.height() - headlineHeight - textHeight) / 2, 0);

    painter.setPen(colours().text);
    painter.drawText(room.adjusted(0, top + headlineHeight, 0, 0), flags, lines.join('\n'));
    painter.setFont(large);
    painter.drawText(room.adjusted(0, top, 0, 0), Qt::AlignHCenter, headline);
}

/// Laying out text for every frame would cost more than the picture, so the caption is kept as pixels.
void Tile::paintCaption(QPainter& painter) {
    if (const Caption current = caption();
        current != paintedCaption_ || captionPixmap_.devicePixelRatio() != devicePixelRatioF()) {
        paintedCaption_ = current;
        const QRect bar(0, 0, width(), fontMetrics().height() + 8);
        captionPixmap_ = QPixmap(bar.size() * devicePixelRatioF());
        captionPixmap_.setDevicePixelRatio(devicePixelRatioF());
        captionPixmap_.fill(faded(colours().panel, 0.72));

        QPainter text(&captionPixmap_);
        QFont bold = font();
        bold.setWeight(QFont::DemiBold);
        const QRect room = bar.adjusted(8, 0, -8, 0);
        const QString name = QFontMetrics(bold).elidedText(title().simplified(), Qt::ElideRight, room.width() * 3 / 5);
        const int left = room.width() - QFontMetrics(bold).horizontalAdvance(name) - 8;
        text.setFont(bold);
        text.setPen(colours().text);
        text.drawText(room, Qt::AlignVCenter, name);
        text.setFont(font());
        text.setPen(current.colour);
        const bool isBrief = !current.brief.isEmpty() && fontMetrics().horizontalAdvance(current.state) > left;
        text.drawText(room, Qt::AlignVCenter | Qt::AlignRight,
                      fontMetrics().elidedText(isBrief ? current.brief : current.state, Qt::ElideRight, left));
    }
    painter.drawPixmap(0, 0, captionPixmap_);
}

} // namespace watchpost
