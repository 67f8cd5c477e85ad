// A length of time, typed and shown in ordinary units.
#pragma once

#include "core/clock.h"

#include <QLineEdit>

#include <optional>

namespace watchpost {

/// Parses "500 ms", "1.5 s", "1,5 s", "2 minutes" or "1 h 30 min". A number without a unit is not understood.
[[nodiscard]] std::optional<Milliseconds> parseDuration(const QString& text);
/// Unlike formatDuration, this function does not round.
[[nodiscard]] QString exactDuration(Milliseconds span);

class DurationEdit final : public QLineEdit {
    Q_OBJECT
public:
    DurationEdit(Milliseconds shortest, Milliseconds longest);

    /// Text that already means this value stays as it was typed, and so does a mistake while the value is the same.
    void setValue(Milliseconds value);
    void discardMistake();
    /// Returns what is wrong with the text, or nothing if the text is a duration within the range.
    [[nodiscard]] QString problem() const;

signals:
    /// The value is empty while the text has a problem.
    void edited(std::optional<watchpost::Milliseconds> value);

private:
    /// A number with no unit has the unit of the value that the field has shown.
    [[nodiscard]] std::optional<Milliseconds> typed() const;
    void showValue(Milliseconds value);

    Milliseconds shortest_;
    Milliseconds longest_;
    std::optional<Milliseconds> value_;
    QString unit_;
};

} // namespace watchpost
