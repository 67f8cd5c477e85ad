#include "ui/review/away_page.h"

#include "camera/base/fault.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "ui/review/card_grid.h"
#include "ui/review/crossing_chart.h"

#include <QAction>
#include <QBoxLayout>
#include <QComboBox>
#include <QDateTime>
#include <QLabel>
#include <QPushButton>

namespace watchpost {

AwayPage::AwayPage(SiteFootage& footage, Preferences& preferences)
    : footage_(footage), seen_(preferences), period_(named(new QComboBox, "period", tr("Period"))),
      label_(named(new QComboBox, "visitsOf", tr("Object"))), place_(named(new QComboBox, "visitsAt", tr("Place"))),
      passage_(named(new QComboBox, "visitsToward", tr("Direction"))), summary_(named(makeParagraph(), "awaySummary")),
      chart_(new CrossingChart),
      grid_(named(new CardGrid(footage,
                               [this](const Card& card) {
                                   return seen_.isSeen(card) ? CardGrid::State::Seen : CardGrid::State::Unseen;
                               }),
                  "cards", tr("What has happened"))) {
    QPushButton* play = named(makeButton(tr("Play unseen (U)"), this, [this] { playUnseen(); }), "playUnseen");
    setRole(play, "primary");
    QHBoxLayout* headline = makeRow(
        {summary_,
         named(makeButton(tr("Mark all as seen"), this, [this] { setSeen(grid_->cards(), true); }), "allSeen"), play});
    headline->setStretch(0, 1);

    auto* layout = new QVBoxLayout(this);
    layout->addLayout(headline);
    layout->addLayout(buildFilters());
    layout->addWidget(chart_);
    layout->addWidget(grid_, 1);
    layout->addWidget(makeParagraph(tr("Double-click a card to play it. S marks it as seen, or as unseen."), "quiet"));
    setFocusProxy(grid_);

    connect(grid_, &QListView::activated, this,
            [this](const QModelIndex& index) { emit playWanted({grid_->cards().at(index.row())}); });
    addAction({}, Qt::Key_S, this, [this] {
        if (!grid_->currentIndex().isValid())
            return;
        const Card card = grid_->cards().at(grid_->currentIndex().row());
        setSeen({card}, !seen_.isSeen(card));
    });
}

QLayout* AwayPage::buildFilters() {
    using enum Visit::Passage::Kind;
    period_->addItem(tr("Since you last looked"), 0);
    period_->addItem(tr("The last 24 hours"), 1);
    period_->addItem(tr("The last 7 days"), 7);
    label_->addItem(tr("Anything"), QString());
    place_->addItem(tr("Anywhere"), QString());
    passage_->addItem(tr("In any direction"));
    for (const auto& [words, kind] : {std::pair{tr("Crossing to the left"), CrossedLeft},
                                      {tr("Crossing to the right"), CrossedRight},
                                      {tr("Entering"), Entered},
                                      {tr("Loitering"), Loitered}})
        passage_->addItem(words, static_cast<int>(kind));
    connect(period_, &QComboBox::currentIndexChanged, this,
            [this] { loading_.start("reading visits", keepLoading()); });
    for (QComboBox* choice : {label_, place_, passage_}) {
        choice->setSizeAdjustPolicy(QComboBox::AdjustToContents);
        connect(choice, &QComboBox::currentIndexChanged, this, &AwayPage::refilter);
    }
    return makeRow({period_, label_, place_, passage_, stretch});
}

void AwayPage::showEvent(QShowEvent* /*event*/) { loading_.start("reading visits", keepLoading()); }

WallTime AwayPage::periodStart() const {
    const int days = period_->currentData().toInt();
    return days == 0 ? seen_.newSince() : wallTimeNow() - toMilliseconds(24h * days);
}

CardFilter AwayPage::filter() const {
    CardFilter chosen{label_->currentData().toString(), place_->currentData().toString()};
    if (passage_->currentIndex() > 0)
        chosen.passage = static_cast<Visit::Passage::Kind>(passage_->currentData().toInt());
    return chosen;
}

Async<> AwayPage::keepLoading() {
    while (true) {
        const TimePoint start = now();
        const TimeRange range{periodStart(), wallTimeNow()};
        const bool hadSavedMarks = !saving_.running();
        const int changesBefore = changesOfMarks_;
        const Result<SiteFootage::Happenings> read = co_await attempt(footage_.readHappenings(range));
        if (read.ok()) {
            SiteFootage::Happenings found = read.value();
            cards_ = std::move(found.cards);
            if (hadSavedMarks &&
                changesOfMarks_ == changesBefore) // Otherwise the stations may not have known the newest marks.
                seen_.takeMarksOf(cards_);
            remark_ = found.remarks.join(' ');
            // If a look has missed a station or a part of the time, the cards that it missed must stay new.
            const bool isWhole = found.remarks.isEmpty() && range.from <= seen_.newSince();
            loadedAt_ = isWhole ? std::optional(range.to) : std::nullopt;
            offerChoices();
            refilter();
            noteLook();
        } else {
            summary_->setText(capitalised(explain(read.error())));
        }
        co_await sleep(std::max<Duration>(3s, 10 * (now() - start)), "its next check");
    }
}

void AwayPage::noteLook() {
    if (loadedAt_)
        seen_.noteLook(cards_, *loadedAt_);
}

void AwayPage::offerChoices() {
    const auto offer = [](QComboBox* choice, const QString& word) {
        if (choice->findData(word) < 0)
            choice->addItem(word, word);
    };
    for (const Card& card : cards_) {
        if (!card.visit)
            continue;
        offer(label_, card.visit->label);
        for (const Visit::Passage& passage : card.visit->passages)
            offer(place_, passage.place);
    }
}

QStringList AwayPage::sidesOf(const QString& line) const {
    QStringList sides{tr("to the left"), tr("to the right")};
    for (const Card& card : cards_) {
        if (!card.visit)
            continue;
        for (const Visit::Passage& passage : card.visit->passages) {
            if (passage.place == line && !passage.side.isEmpty())
                sides[passage.kind == Visit::Passage::Kind::CrossedLeft ? 0 : 1] = "“" + passage.side + "”";
        }
    }
    return sides;
}

void AwayPage::refilter() {
    const CardFilter chosen = filter();
    const bool onlyNew = period_->currentIndex() == 0;
    std::vector<Card> shown;
    std::ranges::copy_if(cards_, std::back_inserter(shown),
                         [&](const Card& card) { return chosen.admits(card) && (!onlyNew || seen_.isNew(card)); });
    const QStringList sides = sidesOf(chosen.place);
    passage_->setItemText(1, tr("Crossing %1").arg(sides.first()));
    passage_->setItemText(2, tr("Crossing %1").arg(sides.last()));
    chart_->setCounts(chosen.place, sides, chosen.place.isEmpty() ? HourlyCrossings() : crossingsByHour(shown, chosen));

    QStringList parts;
    for (const auto& [kind, one, many] : {std::tuple{Card::Kind::Person, tr("1 person"), tr("%L1 people")},
                                          {Card::Kind::OtherObject, tr("1 other object"), tr("%L1 other objects")},
                                          {Card::Kind::Outage, tr("1 outage"), tr("%L1 outages")},
                                          {Card::Kind::Motion, tr("1 spell of motion"), tr("%L1 spells of motion")}}) {
        if (const auto count = std::ranges::count(shown, kind, &Card::kind); count > 0)
            parts << (count == 1 ? one : many.arg(count));
    }
    const QString since = QDateTime::fromMSecsSinceEpoch(periodStart()).toString("ddd MMM d HH:mm");
    summary_->setText(tr("Since %1: %2. %3").arg(since, parts.isEmpty() ? tr("nothing") : parts.join(", "), remark_));
    grid_->show(std::move(shown));
}

void AwayPage::setSeen(const std::vector<Card>& cards, bool seen) {
    seen_.setSeen(cards, seen);
    ++changesOfMarks_;
    for (const Card& card : cards)
        unsavedMarks_[card.key()] = {.camera = card.camera, .mark = card.mark, .isSeen = seen};
    if (!saving_.running())
        saving_.start("saving what was seen", saveMarks());
    noteLook();
    grid_->viewport()->update();
}

Async<> AwayPage::saveMarks() {
    while (!unsavedMarks_.empty()) {
        const std::map<QString, Card> changed = std::exchange(unsavedMarks_, {});
        for (const bool seen : {true, false}) {
            std::vector<Card> cards;
            for (const auto& [key, card] : changed) {
                if (card.isSeen == seen)
                    cards.push_back(card);
            }
            if (const Result<> saved = co_await attempt(footage_.setSeen(cards, seen)); !saved.ok())
                summary_->setText(tr("The marks were not saved: %1").arg(explain(saved.error())));
        }
    }
}

void AwayPage::markSeen(const Card& card) { setSeen({card}, true); }

void AwayPage::playUnseen() {
    std::vector<Card> unseen;
    std::ranges::copy_if(grid_->cards(), std::back_inserter(unseen),
                         [this](const Card& card) { return card.kind != Card::Kind::Outage && !seen_.isSeen(card); });
    if (!unseen.empty() && unseen.front().kind != Card::Kind::Motion)
        std::erase_if(unseen, [](const Card& card) { return card.kind == Card::Kind::Motion; });
    if (!unseen.empty())
        emit playWanted(unseen);
}

} // namespace watchpost
