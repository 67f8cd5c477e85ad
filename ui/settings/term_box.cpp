#include "ui/settings/term_box.h"

namespace watchpost {

TermBox::TermBox(std::optional<double> days, const QString& whenUnset) {
    setRange(-1, 36500);
    setDecimals(1);
    setSuffix(' ' + tr("days"));
    setToolTip(tr("0 days means no limit."));
    setSpecialValueText(whenUnset);
    setDays(days);
}

void TermBox::focusInEvent(QFocusEvent* event) {
    QDoubleSpinBox::focusInEvent(event);
    QMetaObject::invokeMethod(this, &TermBox::selectAll, Qt::QueuedConnection);
}

} // namespace watchpost
