// Review's search: it finds visitors by time, camera and looks, and acts on those that the owner ticks.
#pragma once

#include "ui/review/card_grid.h"

#include <set>

namespace watchpost {

class SearchFilters;

class SearchPage final : public QWidget {
    Q_OBJECT
public:
    SearchPage(SiteFootage& footage, Preferences& preferences);

    void offer(const QStringList& rows, const QStringList& labels);

signals:
    void playWanted(const std::vector<watchpost::Card>& cards);
    void protectionChanged();

private:
    void showEvent(QShowEvent* event) override;
    QLayout* buildActions();
    void searchAfresh();
    Async<> loadPage();
    void showCards();
    [[nodiscard]] QString summary() const;
    [[nodiscard]] CardGrid::State stateOf(const Card& card) const;
    /// Opens or closes a group, and ticks or unticks any other card.
    void toggle(const QModelIndex& index);
    void showSimilar(std::optional<Card> card);
    /// The card that More like this would compare with.
    [[nodiscard]] std::optional<Card> example() const;
    /// Returns the ticked cards, oldest first.
    [[nodiscard]] std::vector<Card> ticked() const;
    void updateActions();
    Async<> protect(std::vector<Card> cards);

    SiteFootage& footage_;
    Preferences& preferences_;
    SearchFilters* filters_;
    QLabel* summary_;
    QLabel* note_;
    CardGrid* grid_;
    QPushButton* back_ = nullptr;
    QPushButton* older_ = nullptr;
    QPushButton* similar_ = nullptr;
    QPushButton* untick_ = nullptr;
    QPushButton* play_ = nullptr;
    QPushButton* protect_ = nullptr;
    QPushButton* export_ = nullptr;
    std::optional<Card> like_;
    SiteFootage::Matches found_;
    std::map<QString, Card> ticked_; ///< The key is the card's. Ticks outlast a change of the search.
    std::set<QString> openGroups_;
    Job loading_;
    Job protecting_;
};

} // namespace watchpost
