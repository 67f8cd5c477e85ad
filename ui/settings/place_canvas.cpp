#include "ui/settings/place_canvas.h"

#include "ui/common/place_painter.h"
#include "ui/common/theme.h"

#include <QKeyEvent>
#include <QPainter>

namespace watchpost {

namespace {

constexpr double reachOfPointer = 9;

QPolygonF& cornersOf(PlaceSettings& place) { return place.isLine() ? place.line : place.area; }

} // namespace

PlaceCanvas::PlaceCanvas(std::vector<PlaceSettings> places) : places_(std::move(places)) {
    setFocusPolicy(Qt::ClickFocus);
    setMinimumHeight(280);
    setCursor(Qt::CrossCursor);
    for (const PlaceSettings& place : places_)
        oldNames_ << place.name;
}

void PlaceCanvas::setPlaceholder(const QString& text) {
    placeholder_ = text;
    update();
}

QMap<QString, QString> PlaceCanvas::newNames() const {
    QMap<QString, QString> names;
    for (qsizetype index = 0; index < oldNames_.size(); ++index) {
        if (const QString& old = oldNames_[index]; !old.isEmpty() && old != places_[index].name)
            names[old] = places_[index].name;
    }
    return names;
}

void PlaceCanvas::setPicture(const QImage& picture) {
    picture_ = picture;
    update();
}

QTransform PlaceCanvas::toPixels() const {
    const QSize shown = (picture_.isNull() ? QSize(160, 90) : picture_.size()).scaled(size(), Qt::KeepAspectRatio);
    return QTransform::fromTranslate((width() - shown.width()) / 2.0, 0).scale(shown.width(), shown.height());
}

void PlaceCanvas::select(std::optional<std::size_t> index) {
    selected_ = index;
    onSelected();
    update();
}

void PlaceCanvas::removeSelected() {
    if (selected_) {
        places_.erase(places_.begin() + static_cast<std::ptrdiff_t>(*selected_));
        oldNames_.removeAt(static_cast<qsizetype>(*selected_));
    }
    grabbedCorner_.reset();
    select(std::nullopt);
}

/// Grabbing the middle of an edge of the selected area makes a corner there.
bool PlaceCanvas::grabCorner(QPointF pixel) {
    const auto isNear = [&](QPointF share) { return QLineF(toPixels().map(share), pixel).length() < reachOfPointer; };
    for (std::size_t index = 0; index < places_.size(); ++index) {
        QPolygonF& corners = cornersOf(places_[index]);
        for (qsizetype corner = 0; corner < corners.size(); ++corner) {
            const QPointF middle = (corners[corner] + corners[(corner + 1) % corners.size()]) / 2;
            if (isNear(corners[corner])) {
                grabbedCorner_ = corner;
            } else if (index == selected_ && !places_[index].isLine() && isNear(middle)) {
                grabbedCorner_ = corner + 1;
                corners.insert(corner + 1, middle);
            } else {
                continue;
            }
            select(index);
            return true;
        }
    }
    return false;
}

void PlaceCanvas::mousePressEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    if (event->button() == Qt::LeftButton && !grabCorner(event->position()))
        pressed_ = pointer_;
}

void PlaceCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF share = toPixels().inverted().map(event->position());
    const auto rounded = [](double value) { return std::round(std::clamp(value, 0.0, 1.0) * 1000) / 1000; };
    pointer_ = {rounded(share.x()), rounded(share.y())};
    if (grabbedCorner_ && selected_)
        cornersOf(places_[*selected_])[*grabbedCorner_] = pointer_;
    update();
}

PlaceSettings PlaceCanvas::draggedFrom(QPointF start) const {
    PlaceSettings place;
    if (drawsAreas) {
        place.area = QPolygonF({start, {pointer_.x(), start.y()}, pointer_, {start.x(), pointer_.y()}});
    } else {
        place.line = QPolygonF({start, pointer_});
        place.sides = {tr("out"), tr("in")};
    }
    for (int number = 1; place.name.isEmpty() || std::ranges::count(places_, place.name, &PlaceSettings::name) > 0;
         ++number)
        place.name = (drawsAreas ? tr("Area %1") : tr("Line %1")).arg(number);
    return place;
}

void PlaceCanvas::mouseReleaseEvent(QMouseEvent* event) {
    mouseMoveEvent(event);
    grabbedCorner_.reset();
    const std::optional<QPointF> start = std::exchange(pressed_, {});
    if (!start)
        return;
    if (toPixels().map(QLineF(*start, pointer_)).length() > reachOfPointer) {
        places_.push_back(draggedFrom(*start));
        oldNames_ << QString();
        select(places_.size() - 1);
        onDrawn();
        return;
    }
    std::optional<std::size_t> clicked;
    const QPointF reach(reachOfPointer, reachOfPointer);
    const QPolygonF around(QRectF(event->position() - reach, event->position() + reach));
    for (std::size_t index = 0; index < places_.size(); ++index) {
        if (toPixels().map(cornersOf(places_[index])).intersects(around))
            clicked = index;
    }
    select(clicked);
}

void PlaceCanvas::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace)
        removeSelected();
    else
        event->ignore();
}

void PlaceCanvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    const Theme& colours = themeOf(ThemeKind::Dark);
    const QRectF frame = toPixels().mapRect(QRectF(0, 0, 1, 1));
    painter.fillRect(frame, colours.panel);
    painter.drawImage(frame, picture_);
    painter.setPen(colours.quiet);
    if (picture_.isNull())
        painter.drawText(frame, Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
    for (PlaceSettings& place : places_) {
        paintPlace(painter, toPixels(), place, true);
        painter.setBrush(&place == selected() ? colours.text : colours.panel);
        for (const QPointF& corner : std::as_const(cornersOf(place)))
            painter.drawEllipse(toPixels().map(corner), 4, 4);
    }
    if (pressed_ && pressed_ != pointer_)
        paintPlace(painter, toPixels(), draggedFrom(*pressed_), true);
}

} // namespace watchpost
