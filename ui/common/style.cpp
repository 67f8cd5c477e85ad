#include "ui/common/style.h"

#include "ui/common/theme.h"

#include <QAbstractSpinBox>
#include <QComboBox>
#include <QEvent>
#include <QPainter>
#include <QStyleOption>

namespace watchpost {

/// Scrolling a page must not change a field that happens to pass under the pointer.
void Style::polish(QWidget* widget) {
    QProxyStyle::polish(widget);
    if (qobject_cast<QAbstractSpinBox*>(widget) || qobject_cast<QComboBox*>(widget)) {
        widget->setFocusPolicy(Qt::StrongFocus);
        widget->installEventFilter(this);
    }
}

bool Style::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() != QEvent::Wheel || static_cast<QWidget*>(watched)->hasFocus())
        return false;
    event->ignore();
    return true;
}

/// Check boxes are drawn here, since Fusion's own check box cannot be seen on a dark window.
void Style::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                          const QWidget* widget) const {
    if (element != PE_IndicatorCheckBox && element != PE_IndicatorItemViewItemCheck) {
        QProxyStyle::drawPrimitive(element, option, painter, widget);
        return;
    }
    const bool ticked = option->state.testFlag(State_On);
    const QColor colour =
        faded(ticked ? theme().accent : theme().quiet, option->state.testFlag(State_Enabled) ? 1 : 0.5);
    QRectF box(0, 0, 13, 13);
    box.moveCenter(QRectF(option->rect).center());
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(colour);
    painter->setBrush(ticked ? colour : theme().panel);
    painter->drawRoundedRect(box, 2, 2);
    if (ticked) {
        painter->setPen(QPen(theme().panel, 2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter->drawPolyline(QPolygonF({{3, 7}, {5.5, 9.5}, {10, 4}}).translated(box.topLeft()));
    }
    painter->restore();
}

QIcon Style::standardIcon(StandardPixmap which, const QStyleOption* option, const QWidget* widget) const {
    return which == SP_ToolBarHorizontalExtensionButton ? icon("more")
                                                        : QProxyStyle::standardIcon(which, option, widget);
}

} // namespace watchpost
