#include "ui/review/hover_preview.h"

#include "core/finally.h"
#include "ui/common/theme.h"

#include <QDateTime>
#include <QPainter>

namespace watchpost {
namespace {

constexpr QSize hoverSize(224, 126);

} // namespace

HoverPreview::HoverPreview(SiteFootage& footage, QWidget* window) : QWidget(window), playback_(footage.openPlayback()) {
    setObjectName("hoverPreview");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    resize(hoverSize + QSize(2, fontMetrics().height() + 8));
    hide();
}

void HoverPreview::showAt(const QString& camera, WallTime time, QPoint point) {
    if (camera != wanted_.camera)
        frame_ = {};
    wanted_ = {
        .camera = camera, .time = time, .box = hoverSize * devicePixelRatioF(), .keyframe = true, .localOnly = true};
    setVisible(!camera.isEmpty());
    move(std::clamp(point.x() - (width() / 2), 0, std::max(parentWidget()->width() - width(), 0)),
         point.y() - height());
    raise();
    update();
    if (!camera.isEmpty() && !job_.running())
        job_.start("preview", keepFetching());
}

Async<> HoverPreview::keepFetching() {
    const std::shared_ptr<Playback> playback = playback_;
    for (Playback::Request asked;
         !wanted_.camera.isEmpty() && (asked.camera != wanted_.camera || asked.time != wanted_.time);) {
        asked = wanted_;
        const auto frame = co_await attempt(playback->frameAt(asked));
        frame_ = frame.ok() && asked.camera == wanted_.camera ? frame.value() : Playback::Frame();
        update();
    }
}

void HoverPreview::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().raised);
    const QRect room(QPoint(1, 1), hoverSize);
    QRect shown({}, frame_.picture.size().scaled(hoverSize, Qt::KeepAspectRatio));
    shown.moveCenter(room.center());
    painter.drawImage(shown, frame_.picture);
    painter.setPen(theme().quiet);
    painter.drawText(room.adjusted(6, 0, -6, 0), Qt::AlignCenter | Qt::TextWordWrap, capitalised(frame_.absence));
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    painter.setPen(theme().text);
    painter.drawText(rect().adjusted(0, room.bottom(), 0, 0), Qt::AlignCenter,
                     QDateTime::fromMSecsSinceEpoch(wanted_.time).toString("MMM d HH:mm:ss"));
}

} // namespace watchpost
