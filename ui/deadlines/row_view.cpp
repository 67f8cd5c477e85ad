#include "ui/deadlines/row_view.h"

#include "ui/common/theme.h"
#include "ui/common/widgets.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace watchpost {

QColor colourOf(Tone tone) {
    return std::array{theme().quiet, theme().accent, theme().warning, theme().danger}.at(
        static_cast<std::size_t>(tone));
}

RowView::RowView(QWidget* parent) : QWidget(parent) { setAttribute(Qt::WA_OpaquePaintEvent); }

void RowView::setRow(const Row& row) {
    if (row == row_)
        return;
    row_ = row;
    arrange();
    describe();
}

void RowView::setSelected(const std::optional<QString>& path) {
    if (path == selected_)
        return;
    selected_ = path;
    describe();
    update();
}

void RowView::arrange() {
    layout_ = {row_, font(), width()};
    setFixedHeight(layout_.height);
    update();
}

void RowView::describe() {
    const auto box = std::ranges::find(row_.boxes, selected_.value_or(QString()), &DeadlineBox::path);
    if (accessibleName() != row_.name)
        setAccessibleName(row_.name);
    setAccessibleDescription(box != row_.boxes.end() ? box->inWords() : row_.inWords());
}

void RowView::resizeEvent(QResizeEvent* /*event*/) {
    if (width() != layout_.heading.width())
        arrange();
}

void RowView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), theme().panel);
    if (selected_ == QString())
        painter.fillRect(layout_.heading, theme().raised);
    painter.fillRect(0, height() - 1, width(), 1, faded(theme().line, 0.6));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(colourOf(row_.tone));
    if (!row_.name.isEmpty())
        painter.drawEllipse(layout_.dot);
    paintBoxes(painter);
    for (const RowLayout::Gauge& gauge : layout_.gauges) {
        QRectF used = gauge.rect;
        used.setWidth(std::max(used.width() * gauge.share, 2.0));
        painter.fillRect(gauge.rect, theme().line);
        painter.fillRect(used, colourOf(gauge.tone));
    }
    paintTexts(painter);
}

void RowView::paintBoxes(QPainter& painter) const {
    for (std::size_t index = 0; index < row_.boxes.size(); ++index) {
        const DeadlineBox& box = row_.boxes[index];
        const bool firesNext = box.mark == DeadlineBox::Mark::FiresNext;
        const QColor outline = firesNext && box.tone == Tone::Neutral ? theme().text : colourOf(box.tone);
        const bool standsOut = firesNext || box.mark == DeadlineBox::Mark::Owner;
        painter.setPen(QPen(standsOut ? outline : faded(outline, 0.6), standsOut ? 1.6 : 1));
        painter.setBrush(faded(colourOf(box.tone), selected_ == box.path ? 0.32 : 0.07));
        painter.drawRoundedRect(QRectF(layout_.boxes[index]).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5);
    }
    painter.setPen(QPen(theme().danger, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    for (const QPolygon& arrow : layout_.arrows) {
        const QPoint tip = arrow.last();
        painter.drawPolyline(arrow);
        painter.drawPolyline(QPolygon({tip + QPoint(-4, 5), tip, tip + QPoint(4, 5)}));
    }
}

void RowView::paintTexts(QPainter& painter) const {
    for (const RowLayout::Text& text : layout_.texts) {
        QColor colour = text.look == TextLook::Quiet ? theme().quiet : theme().text;
        if (text.look == TextLook::Toned)
            colour = colourOf(text.tone);
        if (text.look == TextLook::Badge) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(text.tone == Tone::Neutral ? theme().text : colourOf(text.tone));
            painter.drawRoundedRect(text.rect, 4, 4);
            colour = theme().panel;
        }
        painter.setFont(text.look == TextLook::Bold || text.look == TextLook::Badge ? RowLayout::bold(font()) : font());
        painter.setPen(colour);
        painter.drawText(text.rect,
                         Qt::TextWordWrap | (text.look == TextLook::Badge ? Qt::AlignCenter : Qt::AlignVCenter),
                         text.text);
    }
}

const DeadlineBox* RowView::boxAt(QPoint point) const {
    const DeadlineBox* innermost = nullptr;
    for (std::size_t index = 0; index < row_.boxes.size(); ++index)
        innermost = layout_.boxes[index].contains(point) ? &row_.boxes[index] : innermost;
    return innermost;
}

QString RowView::toolTipAt(QPoint point) const {
    constexpr QMargins reach(4, 4, 4, 4);
    for (const RowLayout::Gauge& gauge : layout_.gauges) {
        if ((gauge.rect + reach).contains(point))
            return gauge.toolTip;
    }
    if (std::ranges::any_of(layout_.arrows,
                            [&](const QPolygon& arrow) { return (arrow.boundingRect() + reach).contains(point); }))
        return tr("A cancellation starts at the innermost wait, and travels outward to the deadline that owns it.");
    const DeadlineBox* box = boxAt(point);
    if (!box)
        return row_.name + '\n' + row_.inWords();
    return box->inWords() +
           (box->limit ? '\n' + QCoreApplication::translate("Limits", infoOf(*box->limit).guards) : QString());
}

bool RowView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), plainToolTip(toolTipAt(help->pos())), this);
    return true;
}

void RowView::mousePressEvent(QMouseEvent* event) {
    const DeadlineBox* box = boxAt(event->pos());
    emit pressed(box ? box->path : QString(),
                 event->button() == Qt::LeftButton && layout_.heading.contains(event->pos()));
}

void RowView::mouseDoubleClickEvent(QMouseEvent* /*event*/) { emit doubleClicked(); }

} // namespace watchpost
