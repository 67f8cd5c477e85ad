#include "ui/settings/duration_edit.h"

#include "ui/common/widgets.h"

#include <QRegularExpression>

namespace watchpost {

std::optional<Milliseconds> parseDuration(const QString& text) {
    // A comma before exactly three digits may be a decimal point or a thousands separator, so it matches neither.
    static const QRegularExpression part(
        R"(\G\s*(\d{1,9}(?:\.\d+|,(?!\d{3}\D)\d+)?|\.\d+)\s*)"
        R"((?:(ms|msecs?|milliseconds?)|(s|secs?|seconds?)|(m|mins?|minutes?)|(h|hrs?|hours?))(?![a-z])\s*)",
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption);
    constexpr std::array<Milliseconds, 4> units{1ms, 1s, 1min, 1h};
    double total = 0;
    qsizetype understood = 0;
    for (const QRegularExpressionMatch& match : part.globalMatch(text)) {
        const Milliseconds unit = units.at(match.lastCapturedIndex() - 2);
        total += match.captured(1).replace(',', '.').toDouble() * static_cast<double>(unit.count());
        understood = match.capturedEnd();
    }
    return understood > 0 && understood == text.size() ? std::optional(Milliseconds(std::llround(total)))
                                                       : std::nullopt;
}

QString exactDuration(Milliseconds span) {
    if (span < 1s)
        return QString("%1 ms").arg(span.count());
    QStringList parts;
    if (span >= 1h)
        parts << QString("%1 h").arg(span / 1h);
    if (span % 1h >= 1min)
        parts << QString("%1 min").arg(span % 1h / 1min);
    if (span % 1min > 0s)
        parts << QString("%1 s").arg(toSeconds(span % 1min));
    return parts.join(' ');
}

DurationEdit::DurationEdit(Milliseconds shortest, Milliseconds longest) : shortest_(shortest), longest_(longest) {
    setAlignment(Qt::AlignRight);
    setMaxLength(40);
    connect(this, &QLineEdit::textChanged, this, [this] { setRole(this, problem().isEmpty() ? "" : "danger"); });
    connect(this, &QLineEdit::textEdited, this, [this] { emit edited(problem().isEmpty() ? typed() : std::nullopt); });
    connect(this, &QLineEdit::editingFinished, this, [this] {
        if (const auto value = typed())
            showValue(*value);
    });
}

std::optional<Milliseconds> DurationEdit::typed() const {
    static const QRegularExpression bareNumber(R"(\A\s*[\d.,]+\s*\z)");
    return parseDuration(text().contains(bareNumber) ? text().trimmed() + unit_ : text());
}

void DurationEdit::showValue(Milliseconds value) {
    const QString exact = exactDuration(value);
    unit_ = ' ' + exact.section(' ', -1);
    setText(exact);
}

void DurationEdit::setValue(Milliseconds value) {
    const bool keepsMistake = value_ == value && !problem().isEmpty();
    value_ = value;
    if (typed() != value && !keepsMistake)
        showValue(value);
}

void DurationEdit::discardMistake() {
    if (value_ && !problem().isEmpty())
        showValue(*value_);
}

QString DurationEdit::problem() const {
    const std::optional<Milliseconds> value = typed();
    if (!value)
        return tr("“%1” is not a length of time. Type a number and its unit, such as 500 ms, 5 s or 2 min.")
            .arg(text());
    if (*value < shortest_ || *value > longest_)
        return tr("It must be between %1 and %2.").arg(exactDuration(shortest_), exactDuration(longest_));
    return {};
}

} // namespace watchpost
