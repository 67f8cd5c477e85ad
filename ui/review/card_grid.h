// Shows cards side by side. Pictures are fetched only for the cards that are in view.
#pragma once

#include "ui/common/widgets.h"
#include "ui/review/site_footage.h"

#include <QCache>
#include <QListView>

#include <deque>

namespace watchpost {

class CardGrid final : public QListView {
    Q_DECLARE_TR_FUNCTIONS(CardGrid)
public:
    enum class State : std::uint8_t { Unseen, Seen, Unticked, Ticked, ClosedGroup, OpenGroup };

    CardGrid(SiteFootage& footage, std::function<State(const Card&)> stateOf);

    /// The current card stays current when the cards are replaced.
    void show(std::vector<Card> cards);
    [[nodiscard]] const std::vector<Card>& cards() const { return cards_; }
    [[nodiscard]] bool hasPicture(const Card& card) const;

private:
    class Model;
    class Painter;

    [[nodiscard]] QSize cardSize() const;
    void paintCard(QPainter& painter, const QRect& cell, const Card& card, bool isCurrent);
    static void paintTickBox(QPainter& painter, const QRect& card, bool isTicked);
    void paintPictureOf(QPainter& painter, const QRect& room, const Card& card);
    Async<> loadPictures();
    Async<QImage> fetchPicture(Card card);

    SiteFootage& footage_;
    std::shared_ptr<Playback> playback_;
    std::function<State(const Card&)> stateOf_;
    std::vector<Card> cards_;
    Model* model_;
    QCache<QString, QImage> pictures_{300};
    std::deque<Card> wanted_;
    Job job_;
};

} // namespace watchpost
