// The Review window. Its pages have what is new, the players with every camera's timeline, and the search.
#pragma once

#include "ui/common/context.h"
#include "ui/review/range_dialogs.h"
#include "ui/review/site_footage.h"

class QTabWidget;

namespace watchpost {

class AwayPage;
class EventPanel;
class PlayerGrid;
class Playlist;
class ReviewTimeline;
class SearchPage;

class ReviewWindow final : public QWidget {
    Q_DECLARE_TR_FUNCTIONS(ReviewWindow)

public:
    ReviewWindow(Context& context, QWidget* parent);

    void goTo(const Context& station, const QString& camera, WallTime time) {
        goTo(footage_.rowOf(station, camera), time);
    }
    void play();

private:
    void goTo(const QString& row, WallTime time);
    void timerEvent(QTimerEvent* event) override;
    QLayout* buildControls();
    QLayout* buildTools();
    void askToExport();
    void connectParts();
    void connectPlaylist();
    void reload();
    Async<> keepLoading();
    void showLatest();
    void playEvent(const Catalogue::Event& event);
    Async<> jump(Direction direction);
    void goToTypedTime();
    void markRange(bool start);
    [[nodiscard]] QStringList camerasThatAllow(Action action) const;
    void hideWhatIsNotAllowed();
    [[nodiscard]] RangeChoice rangeChoice(Action action) const;
    void updateFromPlayers();
    void updateFromPlace();
    Async<> savePicture(Playback::Request request, QString path);
    void askToRelease(const ProtectedRange& range);
    Async<> release(ProtectedRange range);

    Context& context_;
    SiteFootage footage_;
    std::shared_ptr<const Catalogue> catalogue_ = std::make_shared<Catalogue>();
    EventPanel* events_;
    PlayerGrid* players_;
    ReviewTimeline* timeline_;
    QTabWidget* pages_;
    AwayPage* away_;
    SearchPage* search_;
    QWidget* playedFrom_ = nullptr; ///< The page to which a playlist goes back.
    Card played_;
    Playlist* playlist_;
    TimeField* time_;
    QPushButton* play_ = nullptr;
    QLabel* position_;
    QLabel* note_;
    TimeRange loaded_{0, 0};
    bool stale_ = false;
    WallTime lastTick_ = wallTimeNow();
    std::optional<Catalogue::Event> event_; ///< The event that the user went to last.
    Job loading_;
    Job jumping_;
    Job saving_;
};

} // namespace watchpost
