#include "camera/contract/cards.h"

#include "camera/base/fault.h"
#include "camera/base/words.h"
#include "camera/model/events.h"

#include <QCoreApplication>
#include <QDateTime>

#include <algorithm>
#include <set>

namespace watchpost {

namespace {

struct CardWords {
    Q_DECLARE_TR_FUNCTIONS(Cards)
};

/// Plain motion with shorter pauses than this is one card.
constexpr WallTime longestPauseInCard = 60'000;
/// Motion begins before its object is recognised, and ends after the object was last seen.
constexpr WallTime marginOfVisit = 3000;

QString lengthInWords(TimeRange range) {
    return formatDuration(std::max(std::chrono::round<std::chrono::seconds>(Milliseconds(range.length())), 1s));
}

QString placesInWords(const Visit& visit) {
    QStringList words;
    for (const Visit::Passage& passage : visit.passages) {
        if (!passage.side.isEmpty()) {
            words << CardWords::tr("crossed %1 (%2)").arg(passage.place, passage.side);
            continue;
        }
        switch (passage.kind) {
        case Visit::Passage::Kind::CrossedLeft:
            words << CardWords::tr("crossed %1 to the left").arg(passage.place);
            break;
        case Visit::Passage::Kind::CrossedRight:
            words << CardWords::tr("crossed %1 to the right").arg(passage.place);
            break;
        case Visit::Passage::Kind::Entered:
            words << CardWords::tr("entered %1").arg(passage.place);
            break;
        case Visit::Passage::Kind::Loitered:
            words << CardWords::tr("loitered in %1").arg(passage.place);
            break;
        case Visit::Passage::Kind::Left:
            break;
        }
    }
    words.removeDuplicates();
    return capitalised(words.join(", "));
}

/// The alerts that were sent go first, since a card has room for few lines.
void sortAlerts(QStringList& lines) {
    lines.removeDuplicates();
    std::ranges::sort(lines, {},
                      [](const QString& line) { return std::pair(!line.endsWith(event::AlertDecided::told), line); });
}

/// A card shows the first snapshot that it is offered.
void offerSnapshot(Card& card, const Catalogue::Segment& motion) {
    if (card.snapshot.isEmpty())
        card.snapshot = motion.text;
}

void addMotion(Card& card, const Catalogue::Segment& motion) {
    offerSnapshot(card, motion);
    card.alerts << motion.alerts;
    sortAlerts(card.alerts);
}

bool isNear(const std::set<WallTime>& times, WallTime time) {
    constexpr WallTime datingError = 50;
    const auto next = times.lower_bound(time - datingError);
    return next != times.end() && *next <= time + datingError;
}

std::set<WallTime> passageTimesOf(const Visit& visit) {
    std::set<WallTime> times;
    for (const Visit::Passage& passage : visit.passages)
        times.insert(visit.start + passage.afterMs);
    return times;
}

/// One long event may have many visitors. Each visit gets only the decisions on its own arrival and passages.
QStringList alertsOfVisit(const Visit& visit, const std::vector<Catalogue::Decision>& decisions,
                          const std::set<WallTime>& allPassages) {
    const std::set<WallTime> ownPassages = passageTimesOf(visit);
    std::map<QString, QString> outcomes;
    for (auto one = std::ranges::lower_bound(decisions, visit.start - marginOfVisit, {}, &Catalogue::Decision::time);
         one != decisions.end() && one->time <= visit.end + marginOfVisit; ++one) {
        const bool isOfArrival = one->time <= visit.start + marginOfVisit && !isNear(allPassages, one->time);
        if ((isOfArrival || isNear(ownPassages, one->time)) && outcomes[one->alert] != event::AlertDecided::told)
            outcomes[one->alert] = one->outcome;
    }
    QStringList lines;
    for (const auto& [alert, outcome] : outcomes)
        lines << alert + ": " + outcome;
    sortAlerts(lines);
    return lines;
}

/// A snapshot stands in for a visit's best picture when the footage is not here.
void addFromTimeline(Card& card, const Visit& visit, const Catalogue& catalogue, const std::set<WallTime>& passages) {
    const auto timeline = catalogue.cameras.find(card.camera);
    if (timeline == catalogue.cameras.end())
        return;
    const std::vector<Catalogue::Segment>& motions = timeline->second.motions;
    bool eventHasAlerts = false;
    for (auto motion = std::ranges::lower_bound(motions, card.range.from, {}, &Catalogue::Segment::end);
         motion != motions.end() && motion->start <= card.range.to; ++motion) {
        offerSnapshot(card, *motion);
        eventHasAlerts |= !motion->alerts.isEmpty();
    }
    card.alerts = alertsOfVisit(visit, timeline->second.decisions, passages);
    if (card.alerts.isEmpty() && eventHasAlerts)
        card.alerts << CardWords::tr("No alert of its own");
}

Card cardOfOutage(const QString& camera, const Catalogue::Segment& outage) {
    const TimeRange range{outage.start, outage.end};
    const QString what = outage.labels.contains(Catalogue::notRunning) ? CardWords::tr("Not running for %1")
                                                                       : CardWords::tr("Lost for %1");
    return {Card::Kind::Outage, camera, range, what.arg(lengthInWords(range)), capitalised(outage.text)};
}

/// The visits must be in order of time. `next` is the first visit that may still matter to later motion.
bool isExplained(const Catalogue::Segment& motion, const std::vector<TimeRange>& visits, std::size_t& next) {
    while (next < visits.size() && visits[next].to + marginOfVisit < motion.start)
        ++next;
    return next < visits.size() && visits[next].from - marginOfVisit <= motion.end;
}

std::vector<Card> cardsOfMotion(const QString& camera, const std::vector<Catalogue::Segment>& motions,
                                std::vector<TimeRange> visits) {
    std::ranges::sort(visits, {}, &TimeRange::from);
    std::vector<Card> cards;
    std::size_t nextVisit = 0;
    for (const Catalogue::Segment& motion : motions) {
        if (!motion.labels.isEmpty() && motion.raisedBy.isEmpty() && isExplained(motion, visits, nextVisit))
            continue;
        Card::Kind kind =
            motion.labels.isEmpty() && motion.raisedBy.isEmpty() ? Card::Kind::Motion : Card::Kind::OtherObject;
        if (motion.labels.contains("person"))
            kind = Card::Kind::Person;
        const bool joinsLast = kind == Card::Kind::Motion && !cards.empty() && cards.back().kind == kind &&
                               motion.start - cards.back().range.to < longestPauseInCard;
        if (!joinsLast)
            cards.push_back({kind, camera, {motion.start, motion.end}});
        Card& card = cards.back();
        card.range.to = std::max(card.range.to, motion.end);
        card.title = titleOfMotion(motion) + ", " + lengthInWords(card.range);
        addMotion(card, motion);
        if (kind == Card::Kind::Motion && !motion.nearMiss.isEmpty())
            card.detail = CardWords::tr("No object: %1").arg(motion.nearMiss);
    }
    return cards;
}

} // namespace

Card cardOfVisit(const Visit& visit) {
    const TimeRange range{visit.start, visit.end};
    return {.kind = visit.label == "person" ? Card::Kind::Person : Card::Kind::OtherObject,
            .camera = visit.camera,
            .range = range,
            .title = capitalised(visit.label) + ", " + lengthInWords(range),
            .detail = placesInWords(visit),
            .visit = visit};
}

QString titleOfMotion(const Catalogue::Segment& motion) {
    QStringList words = QStringList(motion.raisedBy) + motion.labels;
    words.removeAll(QString());
    return words.isEmpty() ? CardWords::tr("Motion") : capitalised(words.join(", "));
}

QString remarksOn(const Catalogue::Segment& motion) {
    QStringList lines = motion.alerts;
    if (!motion.nearMiss.isEmpty())
        lines.prepend(CardWords::tr("No object: %1").arg(motion.nearMiss));
    return lines.join('\n');
}

QString Card::key() const {
    if (!mark.isEmpty())
        return mark + ' ' + camera;
    return QString::number(range.from) + ' ' + QString::number(visit ? visit->track : -static_cast<int>(kind)) + ' ' +
           camera;
}

std::vector<Card> cardsOf(const Catalogue& catalogue, const std::vector<Visit>& visits) {
    std::vector<Card> cards;
    std::map<QString, std::vector<TimeRange>> visitsByCamera;
    cards.reserve(visits.size());
    std::map<QString, std::set<WallTime>> passagesByCamera;
    for (const Visit& visit : visits)
        passagesByCamera[visit.camera].merge(passageTimesOf(visit));
    for (const Visit& visit : visits) {
        cards.push_back(cardOfVisit(visit));
        addFromTimeline(cards.back(), visit, catalogue, passagesByCamera[visit.camera]);
        visitsByCamera[visit.camera].push_back({visit.start, visit.end});
    }
    for (const auto& [camera, timeline] : catalogue.cameras) {
        std::ranges::move(cardsOfMotion(camera, timeline.motions, visitsByCamera[camera]), std::back_inserter(cards));
        for (const Catalogue::Segment& outage : timeline.outages)
            cards.push_back(cardOfOutage(camera, outage));
    }
    for (Card& card : cards)
        card.mark = card.key().section(' ', 0, 1);
    sortCards(cards);
    return cards;
}

void sortCards(std::vector<Card>& cards) {
    std::ranges::sort(cards, {}, [](const Card& card) {
        return std::tuple(card.kind, card.range.from, card.visit ? card.visit->track : 0, card.camera);
    });
}

QRectF partAround(const QRectF& box) {
    const double side = std::clamp(1.3 * std::max(box.width(), box.height()), 0.2, 1.0);
    return {std::clamp(box.center().x() - (side / 2), 0.0, 1 - side),
            std::clamp(box.center().y() - (side / 2), 0.0, 1 - side), side, side};
}

bool CardFilter::admits(const Visit::Passage& one) const {
    return (place.isEmpty() || one.place == place) && (!passage || one.kind == passage);
}

bool CardFilter::admits(const Card& card) const {
    const bool asksForPassage = !place.isEmpty() || passage;
    if (!card.visit)
        return label.isEmpty() && !asksForPassage;
    return (label.isEmpty() || card.visit->label == label) &&
           (!asksForPassage ||
            std::ranges::any_of(card.visit->passages, [this](const Visit::Passage& one) { return admits(one); }));
}

HourlyCrossings crossingsByHour(const std::vector<Card>& cards, const CardFilter& filter) {
    HourlyCrossings counts{};
    for (const Card& card : cards) {
        if (!card.visit)
            continue;
        for (const Visit::Passage& passage : card.visit->passages) {
            if (!filter.admits(passage) || passage.kind > Visit::Passage::Kind::CrossedRight)
                continue;
            const int hour = QDateTime::fromMSecsSinceEpoch(card.range.from + passage.afterMs).time().hour();
            ++counts.at(hour).at(passage.kind == Visit::Passage::Kind::CrossedLeft ? 0 : 1);
        }
    }
    return counts;
}

} // namespace watchpost
