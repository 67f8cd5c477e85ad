#include "ui/review/search_page.h"

#include "camera/base/fault.h"
#include "camera/base/words.h"
#include "core/finally.h"
#include "ui/review/search_filters.h"
#include "ui/review/visitor_export_dialog.h"

#include <QAction>
#include <QBoxLayout>
#include <QDateTime>
#include <QLabel>
#include <QPushButton>

namespace watchpost {
namespace {

constexpr std::size_t mostCards = 5000;
constexpr std::size_t mostTicked = 100;
const QLatin1String markOfGroup("group ");

bool isGroup(const Card& card) { return card.mark.startsWith(markOfGroup); }

/// The group's cards are newest first.
Card cardOfGroup(const std::vector<Card>& group) {
    Card card = group.front();
    card.mark = markOfGroup + card.mark;
    card.title = SearchPage::tr("Busy spell, %L1 visits").arg(group.size());
    card.detail =
        SearchPage::tr("Began at %1").arg(QDateTime::fromMSecsSinceEpoch(group.back().range.from).toString("HH:mm:ss"));
    return card;
}

} // namespace

SearchPage::SearchPage(SiteFootage& footage, Preferences& preferences)
    : footage_(footage), preferences_(preferences), filters_(new SearchFilters),
      summary_(named(makeParagraph(), "searchSummary")), note_(named(makeParagraph({}, "quiet"), "searchNote")),
      grid_(named(new CardGrid(footage, std::bind_front(&SearchPage::stateOf, this)), "foundCards",
                  tr("Visits that were found"))) {
    back_ = named(makeButton(tr("&Back to the search"), this, [this] { showSimilar({}); }), "backToSearch");
    older_ =
        named(makeButton(tr("Show &older"), this, [this] { loading_.start("searching", loadPage()); }), "showOlder");
    QHBoxLayout* headline = makeRow({summary_, back_, older_});
    headline->setStretch(0, 1);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(filters_);
    layout->addLayout(headline);
    layout->addWidget(grid_, 1);
    layout->addLayout(buildActions());
    setFocusProxy(grid_);

    connect(filters_, &SearchFilters::changed, this, &SearchPage::searchAfresh);
    connect(grid_, &QListView::clicked, this, &SearchPage::toggle);
    connect(grid_, &QListView::doubleClicked, this, [this](const QModelIndex& index) {
        if (const Card card = grid_->cards().at(index.row()); !isGroup(card))
            emit playWanted({card});
    });
    grid_->addAction({}, Qt::Key_Space, this, [this] { toggle(grid_->currentIndex()); })
        ->setShortcutContext(Qt::WidgetShortcut);
    updateActions();
}

QLayout* SearchPage::buildActions() {
    const auto untick = [this] {
        ticked_.clear();
        showCards();
    };
    const auto exportTicked = [this] { openOwned(new VisitorExportDialog(footage_, preferences_, ticked(), this)); };
    untick_ = named(makeButton(tr("U&ntick all"), this, untick), "untickAll");
    similar_ = named(makeButton(tr("&More like this"), this, [this] { showSimilar(example()); }), "moreLikeThis");
    play_ = named(makeButton(tr("&Play"), this, [this] { emit playWanted(ticked()); }), "playTicked");
    protect_ =
        named(makeButton(tr("P&rotect"), this, [this] { protecting_.start("protecting visits", protect(ticked())); }),
              "protectTicked");
    export_ = named(makeButton(tr("&Export…"), this, exportTicked), "exportTicked");
    setRole(export_, "primary");
    QHBoxLayout* row = makeRow({note_, untick_, similar_, play_, protect_, export_});
    row->setStretch(0, 1);
    return row;
}

void SearchPage::offer(const QStringList& rows, const QStringList& labels) { filters_->offer(rows, labels); }

/// The owner comes back from the player to the cards that they left.
void SearchPage::showEvent(QShowEvent* /*event*/) {
    if (ticked_.empty() && !like_ && found_.cards.size() <= search::cardsInPage)
        searchAfresh();
}

void SearchPage::searchAfresh() {
    found_ = {};
    summary_->setText(tr("Searching…"));
    loading_.start("searching", loadPage());
}

Async<> SearchPage::loadPage() {
    const Result<SiteFootage::Matches> page = co_await attempt([this] {
        SiteFootage::Search question = filters_->question();
        question.range.to = found_.olderBefore.value_or(question.range.to);
        question.like = like_;
        return footage_.search(question);
    });
    if (page.ok()) {
        for (const Card& card : page.value().cards) { // Another station's times move a little between pages.
            if (std::ranges::count(found_.cards, card.key(), &Card::key) == 0)
                found_.cards.push_back(card);
            if (const auto same = ticked_.find(card.key()); same != ticked_.end())
                same->second = card;
        }
        found_.olderBefore = page.value().olderBefore;
        found_.remarks << page.value().remarks;
        found_.remarks.removeDuplicates();
    }
    showCards();
    summary_->setText(page.ok() ? summary() : capitalised(explain(page.error())));
}

QString SearchPage::summary() const {
    QStringList sentences;
    if (like_) {
        sentences << tr("The first card is your example, and the others follow by how alike they look. These are "
                        "suggestions: tick those that are the same.");
    } else if (found_.cards.empty()) {
        sentences << tr("No visit fits. Visits are found only where a model looks for objects.");
    } else {
        const QString all =
            found_.cards.size() == 1 ? tr("1 visit.") : tr("%L1 visits, newest first.").arg(found_.cards.size());
        sentences << (found_.olderBefore ? tr("The newest %L1 visits.").arg(found_.cards.size()) : all);
    }
    if (std::ranges::any_of(found_.cards, [](const Card& card) { return card.visit->colours.isEmpty(); }))
        sentences << tr("Some have no colour, as under infrared, and are listed for every colour.");
    if (found_.cards.size() >= mostCards)
        sentences << tr("Narrow the search to see older ones.");
    return (sentences + found_.remarks).join(' ');
}

void SearchPage::showCards() {
    std::vector<Card> shown;
    if (like_)
        shown.push_back(*like_);
    const auto groups = like_ ? search::eachAlone(found_.cards) : search::groupBusySpells(found_.cards);
    for (const std::vector<Card>& group : groups) {
        const bool isFolded = group.size() > 1 && groups.size() > 1; // A lone group would hide the whole result.
        if (isFolded)
            shown.push_back(cardOfGroup(group));
        if (!isFolded || openGroups_.contains(shown.back().key()))
            shown.insert(shown.end(), group.begin(), group.end());
    }
    grid_->show(std::move(shown));
    updateActions();
}

CardGrid::State SearchPage::stateOf(const Card& card) const {
    using enum CardGrid::State;
    if (isGroup(card))
        return openGroups_.contains(card.key()) ? OpenGroup : ClosedGroup;
    return ticked_.contains(card.key()) ? Ticked : Unticked;
}

void SearchPage::toggle(const QModelIndex& index) {
    if (!index.isValid())
        return;
    const Card card = grid_->cards().at(index.row());
    switch (stateOf(card)) {
    case CardGrid::State::ClosedGroup:
        openGroups_.insert(card.key());
        break;
    case CardGrid::State::OpenGroup:
        openGroups_.erase(card.key());
        break;
    case CardGrid::State::Ticked:
        ticked_.erase(card.key());
        break;
    default:
        if (ticked_.size() < mostTicked)
            ticked_[card.key()] = card;
    }
    showCards();
}

void SearchPage::showSimilar(std::optional<Card> card) {
    like_ = std::move(card);
    filters_->setLooksEnabled(!like_);
    grid_->scrollToTop();
    searchAfresh();
}

std::optional<Card> SearchPage::example() const {
    const QModelIndex current = grid_->currentIndex();
    std::vector<Card> choices = ticked();
    if (current.isValid() && ticked_.contains(grid_->cards().at(current.row()).key()))
        choices = {grid_->cards().at(current.row())};
    std::erase_if(choices, [](const Card& card) { return card.visit->signature.isEmpty(); });
    return choices.empty() ? std::nullopt : std::optional(choices.front());
}

std::vector<Card> SearchPage::ticked() const {
    std::vector<Card> cards;
    cards.reserve(ticked_.size());
    for (const auto& [key, card] : ticked_)
        cards.push_back(card);
    std::ranges::sort(cards, {}, [](const Card& card) { return card.range.from; });
    return cards;
}

void SearchPage::updateActions() {
    const auto allAllow = [this](Action action) {
        return !ticked_.empty() && std::ranges::all_of(ticked_, [&](const auto& keyed) {
            return footage_.allows(action, keyed.second.camera);
        });
    };
    back_->setVisible(like_.has_value());
    older_->setVisible(found_.olderBefore && found_.cards.size() < mostCards);
    untick_->setEnabled(!ticked_.empty());
    similar_->setEnabled(example().has_value());
    play_->setEnabled(!ticked_.empty());
    protect_->setEnabled(allAllow(Action::Control));
    export_->setEnabled(allAllow(Action::Export));
    const QString count = ticked_.size() < mostTicked ? tr("%1 ticked.") : tr("%1 ticked, which is the most.");
    note_->setText(ticked_.empty() ? tr("Click a card to tick it, or double-click to play it.")
                                   : count.arg(ticked_.size()));
}

Async<> SearchPage::protect(std::vector<Card> cards) {
    QStringList failures;
    for (const VisitRange& part : search::rangesOf(cards)) {
        const Result<> done =
            co_await attempt(footage_.setProtected({part.camera, part.range, tr("Ticked in a search")}, true));
        if (!done.ok())
            failures << tr("%1 is not protected: %2.").arg(part.camera, explain(done.error()));
    }
    failures.removeDuplicates();
    note_->setText(failures.isEmpty() ? tr("The ticked visits are protected from deletion.") : failures.join(' '));
    emit protectionChanged();
}

} // namespace watchpost
