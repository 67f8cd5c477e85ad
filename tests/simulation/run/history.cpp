#include "tests/simulation/run/history.h"

#include "tests/simulation/audit/truth.h"
#include "tests/simulation/audit/verdict.h"

#include <QRegularExpression>

namespace watchpost::simulated {
namespace {

using namespace std::chrono_literals;

constexpr const char* seedLine = "The seed is %1.";
const std::array<std::pair<QString, audit::Time>, 4> units{{{"days", 24h}, {"h", 1h}, {"min", 1min}, {"s", 1s}}};

QString textOfTime(audit::Time time) {
    for (const auto& [word, unit] : units) {
        if (time >= 2 * unit && time % unit == 0ms)
            return QString("%1 %2").arg(time / unit).arg(word);
    }
    return QString::fromStdString(audit::inSeconds(time));
}

std::optional<Step> readAs(const Action& action, const QString& line) {
    static const QRegularExpression amount(R"((\d+(?:\.\d+)?)(?: (days|h|min|s)\b)?)");
    const QRegularExpressionMatch found = amount.match(line);
    const auto* const unit = std::ranges::find(units, found.captured(2), &std::pair<QString, audit::Time>::first);
    Step step{&action, 0,
              std::llround(found.captured(1).toDouble() *
                           static_cast<double>(unit != units.end() ? unit->second.count() : 1))};
    // A time may be written in another unit than `text` would choose.
    const QString usual = unit == units.end() ? line : QString(line).replace(found.captured(), textOfTime(step.time()));
    for (; step.subject < audit::cameraCount; ++step.subject) {
        if (step.text() == usual)
            return step;
    }
    return std::nullopt;
}

Step readStep(const QString& line) {
    for (const Action& action : allActions()) {
        if (const std::optional<Step> step = readAs(action, line))
            return *step;
    }
    throw std::invalid_argument("this line is no step: " + line.toStdString());
}

} // namespace

QString Step::text() const {
    return QString(action->words)
        .replace("{camera}", audit::cameraNames.at(subject))
        .replace("{uplink}", audit::serverNames.at(subject % audit::uplinkCount))
        .replace("{server}", audit::serverNames.at(subject))
        .replace("{time}", textOfTime(time()))
        .replace("{number}", QString::number(number));
}

History History::parse(const QString& text) {
    History history;
    for (const QString& untrimmed : text.split('\n')) {
        const QString line = untrimmed.trimmed();
        const quint32 seed = line.section(' ', -1).remove('.').toUInt();
        if (line == QString(seedLine).arg(seed))
            history.seed = seed;
        else if (!line.isEmpty() && !line.startsWith('#'))
            history.steps.push_back(readStep(line));
    }
    return history;
}

QString History::text() const {
    QString text = QString(seedLine).arg(seed) + '\n';
    for (const Step& step : steps)
        text += step.text() + '\n';
    return text;
}

const Action* actionCalled(const QString& beginning) {
    const auto begins = [&](const Action& action) { return action.words.startsWith(beginning); };
    return &allActions().at(std::ranges::find_if(allActions(), begins) - allActions().begin());
}

} // namespace watchpost::simulated
