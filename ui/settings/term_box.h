// A number of days, or words that say where the term comes from when none is set.
#pragma once

#include <QCoreApplication>
#include <QDoubleSpinBox>

#include <optional>

namespace watchpost {

class TermBox final : public QDoubleSpinBox {
    Q_DECLARE_TR_FUNCTIONS(TermBox)
public:
    TermBox(std::optional<double> days, const QString& whenUnset);

    void setDays(std::optional<double> days) { setValue(days.value_or(minimum())); }
    [[nodiscard]] std::optional<double> days() const { return value() < 0 ? std::nullopt : std::optional(value()); }

private:
    [[nodiscard]] QString textFromValue(double days) const override { return locale().toString(days, 'g', 6); }
    /// A click selects the words, so that typing replaces them.
    void focusInEvent(QFocusEvent* event) override;
};

} // namespace watchpost
