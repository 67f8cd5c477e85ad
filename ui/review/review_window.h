// Looks back: events, a player, and every camera's timeline.
#pragma once

#include "ui/context.h"
#include "ui/widgets.h"

class QComboBox;
class QTableView;

namespace watchpost {

struct Catalogue;
class EventList;
class Player;
class ReviewTimeline;

class ReviewWindow final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ReviewWindow)
public:
    ReviewWindow(Context& context, QWidget* parent);

private:
    QWidget* buildEvents();
    QLayout* buildControls();
    void refresh();
    Async<> load();
    void showLatest();
    void followPlayer();
    void askToExport();
    Async<> exportClip(QString from, QString to);

    Context& context_;
    std::shared_ptr<const Catalogue> catalogue_;
    EventList* events_;
    QTableView* list_;
    QComboBox* camera_;
    Player* player_;
    ReviewTimeline* timeline_;
    QPushButton* play_ = nullptr;
    QPushButton* export_ = nullptr;
    QLabel* position_;
    QLabel* note_;
    Job loading_;
    Job exporting_;
};

} // namespace watchpost
