// Looks back: events, a player, and every camera's timeline.
#pragma once

#include "ui/context.h"
#include "ui/review/playback_clock.h"

class QComboBox;
class QTableView;

namespace watchpost {

class EventList;
class Player;
class ReviewTimeline;

class ReviewWindow final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ReviewWindow)
public:
    ReviewWindow(Context& context, QWidget* parent);
    ~ReviewWindow() override;

    void goTo(const QString& camera, WallTime time);

private:
    QWidget* buildEvents();
    QLayout* buildControls();
    void refresh();
    [[nodiscard]] std::optional<WallTime> nextFootage(WallTime from) const;
    Async<> load();
    void showLatest();
    void showMoment(const QString& camera, WallTime time);
    void followPlayer();
    void askToExport();
    Async<> exportClip(QString from, QString to);

    Context& context_;
    std::shared_ptr<const Catalogue> catalogue_;
    PlaybackClock clock_;
    EventList* events_;
    QTableView* list_;
    QComboBox* camera_;
    QComboBox* label_;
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
