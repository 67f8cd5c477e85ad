// Tells where one camera's tracks go: their starts and ends, the places that they pass, and how many there are. Each
// stay in an area with a limit runs under a deadline of its own. Use it from the runtime's thread.
#pragma once

#include "camera/model/events.h"
#include "camera/track/places.h"
#include "camera/track/tracker.h"
#include "camera/track/visit_builder.h"
#include "core/condition.h"

namespace watchpost {

class VisitEvents {
public:
    /// `camera` and `events` must outlive this object.
    VisitEvents(const CameraSettings& camera, EventBus& events) : camera_(camera), events_(events) {}

    /// Times the stays, until cancelled.
    Async<> run();
    void take(const Tracker::Changes& changes);
    /// Whether a stay has passed its limit since the last look. Only a look can show that the stay still goes on.
    [[nodiscard]] bool wantsLook() const { return wantsLook_; }
    /// Whether a look has shown a loiterer within the last moment.
    [[nodiscard]] bool hasJustSeenLoitering() const { return loiteredAt_ && now() - *loiteredAt_ < 2s; }
    /// Whether someone has crossed a line or come into an area since the last call.
    [[nodiscard]] bool takeWishForPicture() { return std::exchange(wantsPicture_, false); }
    /// Whether the last look gave a good view of a visitor who has no picture yet, or only a much poorer picture.
    [[nodiscard]] bool wantsPortrait() const;
    /// The frame of the last look has been saved under this path.
    void notePortrait(const QString& path);

private:
    struct Record {
        VisitBuilder builder;
        double portraitQuality = 0;
    };
    struct Followed {
        qint64 track = 0;
        QString label;
        /// There is no record before the first step, nor after a newer track has been taken for the same visitor.
        std::optional<Record> record;
        PlaceWatcher places;
        std::optional<Detection> inLastLook;
        Activities::Ongoing inView;
        std::map<QString, Activities::Ongoing> inAreas; ///< `inAreas` and `loitering` are keyed by the place's name.
        std::map<QString, Activities::Ongoing> loitering;

        [[nodiscard]] bool gainsByPortrait() const;
    };
    struct Stay {
        enum class State : std::uint8_t { New, Timed, Overdue, Over };

        qint64 track = 0;
        QString area;
        Duration limit{};
        State state = State::New;
    };

    Async<> timeStay(std::shared_ptr<Stay> stay);
    void start(const Detection& started, const Tracker::Changes& changes);
    /// Takes the record of the one visitor who went out of sight here a moment ago, if there is one.
    std::optional<Record> takeRecordContinuedBy(const Detection& started, const Tracker::Changes& changes);
    void park(qint64 track);
    void end(qint64 track);
    void publish(const Followed& followed);
    void followPlaces(const Detection& seen, TimePoint time);
    void takeStep(const Detection& seen, const Tracker::Changes& changes);
    void pass(Followed& followed, const Visit::Passage& passage, TimePoint time);
    void reportPassage(Followed& followed, const Visit::Passage& passage, TimePoint time);
    void tellCounts();
    [[nodiscard]] CameraRef camera() const { return {camera_.id(), camera_.name}; }

    const CameraSettings& camera_;
    EventBus& events_;
    std::map<qint64, Followed>
        followed_; ///< The key is the track's id. A vehicle stays here while it is parked in an area.
    std::vector<std::optional<Record>> justEnded_;
    std::vector<std::shared_ptr<Stay>> stays_;
    bool wantsLook_ = false;
    bool wantsPicture_ = false;
    std::optional<TimePoint> loiteredAt_;
    Condition changed_;
};

} // namespace watchpost
