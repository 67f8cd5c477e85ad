#include "ui/settings/zone_canvas.h"

#include "ui/common/theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace watchpost {
namespace {

constexpr double reachInPixels = 9;

QPointF middleOfEdge(const QPolygonF& corners, qsizetype first) {
    return (corners[first] + corners[(first + 1) % corners.size()]) / 2;
}

QPolygonF rectangleOf(QPointF a, QPointF b) { return QPolygonF({a, {b.x(), a.y()}, b, {a.x(), b.y()}}); }

} // namespace

ZoneCanvas::ZoneCanvas(const MotionSettings& settings) {
    setMouseTracking(true);
    setFocusPolicy(Qt::ClickFocus);
    setMinimumHeight(280);
    for (const QPolygonF& zone : settings.zones)
        shapes_.push_back({zone, false});
    for (const QPolygonF& mask : settings.masks)
        shapes_.push_back({mask, true});
}

void ZoneCanvas::writeTo(MotionSettings& settings) const {
    for (const Shape& shape : shapes_)
        (shape.mask ? settings.masks : settings.zones).push_back(shape.corners);
    if (outline_.size() >= 3)
        (masking ? settings.masks : settings.zones).push_back(outline_);
}

Shapes ZoneCanvas::shapes() const {
    MotionSettings drawn;
    writeTo(drawn);
    return drawn.zones;
}

void ZoneCanvas::turn(int degrees) {
    for (Shape& shape : shapes_)
        shape.corners = turned({shape.corners}, degrees).front();
    outline_ = turned({outline_}, degrees).front();
    history_.clear();
    setPicture(picture_.transformed(QTransform().rotate(degrees)));
}

void ZoneCanvas::setPicture(const QImage& picture) {
    picture_ = picture;
    update();
}

void ZoneCanvas::remember() {
    constexpr qsizetype mostSteps = 100;
    history_ = history_.mid(history_.size() - std::min(history_.size(), mostSteps)) << shapes_;
}

void ZoneCanvas::undo() {
    if (!outline_.isEmpty())
        outline_.removeLast();
    else if (!history_.isEmpty())
        shapes_ = history_.takeLast();
    selected_ = -1;
    onChanged();
    update();
}

void ZoneCanvas::removeSelected() {
    if (selected_ < 0)
        return;
    remember();
    shapes_.removeAt(std::exchange(selected_, -1));
    onChanged();
    update();
}

QTransform ZoneCanvas::toPixels() const {
    const QSize shown = (picture_.isNull() ? QSize(160, 90) : picture_.size()).scaled(size(), Qt::KeepAspectRatio);
    return QTransform::fromTranslate((width() - shown.width()) / 2.0, 0).scale(shown.width(), shown.height());
}

QPointF ZoneCanvas::shareAt(QPointF pixel) const {
    const QPointF share = toPixels().inverted().map(pixel);
    return {std::clamp(share.x(), 0.0, 1.0), std::clamp(share.y(), 0.0, 1.0)};
}

bool ZoneCanvas::near(QPointF share, QPointF pixel) const {
    return QLineF(toPixels().map(share), pixel).length() < reachInPixels;
}

/// Grabbing the middle of one of the selected shape's edges makes a corner there.
bool ZoneCanvas::grabCorner(QPointF pixel) {
    for (qsizetype shape = 0; shape < shapes_.size(); ++shape) {
        const QPolygonF corners = shapes_[shape].corners;
        for (qsizetype corner = 0; corner < corners.size(); ++corner) {
            const bool onCorner = near(corners[corner], pixel);
            if (!onCorner && (shape != selected_ || !near(middleOfEdge(corners, corner), pixel)))
                continue;
            remember();
            selected_ = shape;
            grabbedCorner_ = onCorner ? corner : corner + 1;
            if (!onCorner)
                shapes_[shape].corners.insert(grabbedCorner_, shareAt(pixel));
            return true;
        }
    }
    return false;
}

void ZoneCanvas::mousePressEvent(QMouseEvent* event) {
    const bool grabbed = outline_.isEmpty() && grabCorner(event->position());
    if (grabbed && event->button() == Qt::RightButton && shapes_[selected_].corners.size() > 3)
        shapes_[selected_].corners.removeAt(std::exchange(grabbedCorner_, -1));
    else if (!grabbed && event->button() == Qt::LeftButton)
        pressed_ = event->position();
    mouseMoveEvent(event);
}

void ZoneCanvas::mouseMoveEvent(QMouseEvent* event) {
    pointer_ = shareAt(event->position());
    if (grabbedCorner_ >= 0 && selected_ >= 0)
        shapes_[selected_].corners[grabbedCorner_] = pointer_;
    update();
}

void ZoneCanvas::mouseReleaseEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    grabbedCorner_ = -1;
    const std::optional<QPointF> start = std::exchange(pressed_, {});
    const QPointF moved = event->position() - start.value_or(event->position());
    if (outline_.isEmpty() && std::min(std::abs(moved.x()), std::abs(moved.y())) > reachInPixels / 2)
        addShape(rectangleOf(shareAt(start.value_or(QPointF())), pointer_));
    else if (start)
        click(event->position());
    onChanged();
}

void ZoneCanvas::click(QPointF pixel) {
    const auto inside = std::ranges::find_if(shapes_, [this](const Shape& shape) {
        return shape.mask == masking && shape.corners.containsPoint(pointer_, Qt::OddEvenFill);
    });
    selected_ = outline_.isEmpty() && inside != shapes_.end() ? inside - shapes_.begin() : -1;
    if (!outline_.isEmpty() && near(outline_.first(), pixel))
        closeOutline();
    else if (selected_ < 0)
        outline_ << pointer_;
}

void ZoneCanvas::addShape(const QPolygonF& corners) {
    remember();
    selected_ = shapes_.size();
    shapes_.push_back({corners, masking});
}

void ZoneCanvas::closeOutline() {
    const QPolygonF corners = std::exchange(outline_, {});
    if (corners.size() >= 3)
        addShape(corners);
    onChanged();
    update();
}

void ZoneCanvas::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace)
        removeSelected();
    else if (event->key() == Qt::Key_Escape && !outline_.isEmpty())
        outline_.clear();
    else
        event->ignore();
    onChanged();
    update();
}

void ZoneCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    const Theme& colours = themeOf(ThemeKind::Dark);
    const QTransform map = toPixels();
    const QRectF frame = map.mapRect(QRectF(0, 0, 1, 1));
    painter.fillRect(frame, colours.panel);
    painter.drawImage(frame, picture_);
    painter.setPen(colours.quiet);
    if (picture_.isNull() && look != Look::Outlines)
        painter.drawText(frame, Qt::AlignCenter, tr("Press Test on the first page to get the camera's picture."));
    const auto draw = [&](const Shape& shape, bool selected) {
        const QColor colour = shape.mask ? colours.danger : colours.accent;
        painter.setPen(QPen(colour, selected ? 2.5 : 1.5));
        const std::array fills{shape.mask ? QBrush(colour, Qt::DiagCrossPattern) : QBrush(faded(colour, 0.25)),
                               QBrush(), QBrush(faded(Qt::black, 0.85))};
        painter.setBrush(fills.at(static_cast<std::size_t>(look)));
        painter.drawPolygon(map.map(shape.corners));
        painter.setBrush(selected ? colours.text : colour);
        for (qsizetype corner = 0; corner < shape.corners.size(); ++corner) {
            painter.drawEllipse(map.map(shape.corners[corner]), 4, 4);
            if (selected)
                painter.drawEllipse(map.map(middleOfEdge(shape.corners, corner)), 2, 2);
        }
    };
    for (qsizetype shape = 0; shape < shapes_.size(); ++shape)
        draw(shapes_[shape], shape == selected_);
    if (!outline_.isEmpty())
        draw({QPolygonF(outline_) << pointer_, masking}, false);
    else if (pressed_)
        draw({rectangleOf(shareAt(*pressed_), pointer_), masking}, false);
}

} // namespace watchpost
