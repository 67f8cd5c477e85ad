#include "camera/contract/search.h"

#include "camera/base/words.h"

#include <QCoreApplication>

#include <algorithm>
#include <cmath>

namespace watchpost {
namespace {

struct SearchWords {
    Q_DECLARE_TR_FUNCTIONS(Search)
};

QString coloursInWords(const Visit& visit) {
    QStringList words;
    if (visit.colours.upper)
        words << SearchWords::tr("%1 top").arg(nameOf(*visit.colours.upper));
    if (visit.colours.lower)
        words << SearchWords::tr("%1 bottom").arg(nameOf(*visit.colours.lower));
    if (visit.colours.body)
        words << nameOf(*visit.colours.body);
    if (!words.isEmpty())
        return capitalised(words.join(", "));
    return visit.signature.isEmpty() ? SearchWords::tr("Colours not known")
                                     : SearchWords::tr("No colour in the picture");
}

} // namespace

double VisitExample::likenessTo(QByteArrayView otherSignature, TimeRange otherRange, bool isSameCamera) const {
    // The tracks of one person can overlap for a moment.
    constexpr qint64 longestOverlap = 1000;
    constexpr double weightOfTime = 0.02;
    constexpr double weightOfCamera = 0.05;
    constexpr double halfHourMs = 1'800'000;
    const qint64 overlap = std::min(range.to, otherRange.to) - std::max(range.from, otherRange.from);
    if (isSameCamera && overlap > longestOverlap)
        return 0;
    const double nearness = std::exp(static_cast<double>(std::min<qint64>(overlap, 0)) / halfHourMs);
    // In another camera's light, everybody looks less alike by about this weight, so a visit there gets it back.
    const double hints = (weightOfTime * nearness) + (isSameCamera ? 0 : weightOfCamera);
    return likenessOf(signature, otherSignature) * (1 - weightOfTime - weightOfCamera + hints);
}

namespace search {

Card cardOf(const Visit& visit) {
    Card card = cardOfVisit(visit);
    card.mark = visit.mark();
    card.detail = card.detail.isEmpty() ? coloursInWords(visit) : coloursInWords(visit) + ". " + card.detail;
    return card;
}

void rank(std::vector<Card>& cards) {
    std::ranges::sort(cards, std::greater(), [](const Card& card) {
        return std::tie(card.likeness, card.range.from, card.camera, card.mark);
    });
}

std::vector<std::vector<Card>> eachAlone(const std::vector<Card>& cards) {
    std::vector<std::vector<Card>> groups;
    std::ranges::transform(cards, std::back_inserter(groups), [](const Card& card) { return std::vector{card}; });
    return groups;
}

std::vector<std::vector<Card>> groupBusySpells(const std::vector<Card>& cards) {
    constexpr qint64 longestPause = 30'000;
    constexpr std::size_t fewestInSpell = 8;
    std::vector<std::vector<Card>> spells;
    std::map<QString, std::size_t> latestOfCamera;
    for (const Card& card : cards) {
        const auto latest = latestOfCamera.find(card.camera);
        if (latest == latestOfCamera.end() || spells[latest->second].back().range.from - card.range.to > longestPause) {
            latestOfCamera[card.camera] = spells.size();
            spells.emplace_back();
        }
        spells[latestOfCamera[card.camera]].push_back(card);
    }
    std::vector<std::vector<Card>> groups;
    for (std::vector<Card>& spell : spells) {
        if (spell.size() >= fewestInSpell)
            groups.push_back(std::move(spell));
        else
            std::ranges::move(eachAlone(spell), std::back_inserter(groups));
    }
    std::ranges::sort(groups, std::greater(), [](const auto& group) {
        return std::tie(group.front().range.from, group.front().camera, group.front().mark);
    });
    return groups;
}

std::vector<VisitRange> rangesOf(const std::vector<Card>& cards) {
    constexpr qint64 margin = 1000;
    constexpr qint64 longestPause = 30'000;
    std::vector<VisitRange> ranges;
    for (const Card& card : cards) {
        auto range = std::ranges::find_if(ranges, [&](const VisitRange& one) {
            return one.camera == card.camera && card.range.from - one.range.to <= longestPause;
        });
        if (range == ranges.end())
            range = ranges.insert(range, {card.camera, {card.range.from - margin, card.range.from}});
        range->range.to = std::max(range->range.to, card.range.to + margin);
        range->cards.push_back(card);
    }
    return ranges;
}

} // namespace search
} // namespace watchpost
