#include "ui/settings/terms_diagram.h"

#include "core/finally.h"
#include "ui/common/theme.h"

#include <QPainter>

#include <set>

namespace watchpost {

TermsDiagram::TermsDiagram(Station& station) : station_(station) {
    setObjectName("terms");
    setAccessibleName(tr("How long footage is kept"));
    setMinimumSize(420, 7 * fontMetrics().height());
    job_.start("reading the rates", loadRates());
}

Async<> TermsDiagram::loadRates() {
    if (const Result<StorageRates> rates = co_await attempt(station_.readStorageRates()); rates.ok())
        rates_ = rates.value();
    setAccessibleDescription(verdict());
    update();
}

void TermsDiagram::show(const StorageSettings& storage) {
    Settings settings = station_.settings();
    settings.storage = storage;
    rules_ = RetentionRules::of(settings);
    setAccessibleDescription(verdict());
    update();
}

QString TermsDiagram::verdict() const {
    double bytes = 0;
    for (const StorageRates::OfCamera& camera : rates_.cameras) {
        if (rules_.termOf(camera.id, Tier::Objects) == unlimited)
            return tr("Some footage has no limit, so it is kept until the room runs out.");
        bytes += camera.bytesUnder(rules_);
    }
    if (bytes == 0)
        return tr("Once the cameras have recorded for a while, this says whether it fits.");
    const qint64 room = rates_.roomUnder(rules_);
    const qint64 needed = std::llround(bytes);
    return (needed <= room ? "✓ " + tr("This fits: at the cameras' recent rates it takes %1, of %2.")
                           : "▲ " + tr("This does not fit: at the cameras' recent rates it takes %1, and there is %2. "
                                       "Shorten a term, or the oldest footage will go early."))
        .arg(dataSize(needed), dataSize(room));
}

Term TermsDiagram::termOf(Tier tier) const {
    std::set<Term> terms;
    for (const auto& [id, ownDays] : rules_.cameras)
        terms.insert(rules_.termOf(id, tier));
    return terms.size() == 1 ? *terms.begin() : rules_.termOf({}, tier);
}

QString TermsDiagram::whyNotKept(Tier tier) const {
    const Settings& settings = station_.settings();
    if (tier == Tier::Everything &&
        std::ranges::count(settings.cameras, Recording::Always, &CameraSettings::record) == 0)
        return tr("not kept, since no camera records always");
    if (tier == Tier::Objects && settings.model.isEmpty())
        return tr("not told from motion, since there is no model");
    return {};
}

void TermsDiagram::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const QStringList names{tr("Everything"), tr("Motion"), tr("People and objects")};
    const int line = fontMetrics().height();
    const int left = fontMetrics().horizontalAdvance(names.last()) + 12;
    const int room = width() - left - fontMetrics().horizontalAdvance(tr("%L1 days").arg(36'500)) - 12;
    double longest = 1;
    for (const Tier tier : allTiers)
        longest = std::max(longest, termOf(tier) == unlimited ? 0 : daysIn(termOf(tier)));
    int top = 4;
    for (const Tier tier : allTiers) {
        const Term term = termOf(tier);
        const QString lack = whyNotKept(tier);
        const int length =
            lack.isEmpty() ? std::clamp(qRound(room * std::min(daysIn(term) / longest, 1.0)), 2, room) : 0;
        painter.fillRect(left, top + 2, length, line - 4, faded(theme().accent, 0.4 + (0.3 * static_cast<int>(tier))));
        painter.setPen(theme().text);
        painter.drawText(QRect(0, top, left, line), Qt::AlignVCenter, names.at(static_cast<int>(tier)));
        const QString kept = term == unlimited ? tr("no limit") : tr("%L1 days").arg(daysIn(term));
        painter.setPen(lack.isEmpty() ? theme().text : theme().quiet);
        painter.drawText(QRect(left + length + 6, top, width(), line), Qt::AlignVCenter, lack.isEmpty() ? kept : lack);
        top += line + 4;
    }
    painter.setPen(accessibleDescription().startsWith("▲") ? theme().warning : theme().quiet);
    painter.drawText(rect().adjusted(0, top + 4, 0, 0), Qt::TextWordWrap, accessibleDescription());
}

} // namespace watchpost
