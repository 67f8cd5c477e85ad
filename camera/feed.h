// Keeps one of a camera's streams alive: connect, grab until something gives, always close, and try again.
#pragma once

#include "camera/backoff.h"
#include "camera/events.h"
#include "camera/feed_budgets.h"
#include "camera/video/outlet.h"

namespace watchpost {

struct FeedStatus {
    enum class State : std::uint8_t { Stopped, Connecting, Live, Lost };

    State state = State::Stopped;
    QString reason; ///< Why it was lost, until it is live again.
    TimePoint nextTry;
};

class Feed {
public:
    /// Cameras lock an account after a few wrong logins.
    static constexpr Duration delayAfterRejectedLogin = 5min;

    explicit Feed(std::shared_ptr<Outlet> outlet) : outlet_(std::move(outlet)) {}

    /// Running scopes move at once; the connection stays.
    void configure(const CameraSettings& camera, const Limits& station) { budgets_.configure(camera, station); }
    /// Until cancelled.
    Async<> run(CameraSettings camera, QString url);

    [[nodiscard]] const FeedStatus& status() const { return status_; }
    [[nodiscard]] bool live() const { return status_.state == FeedStatus::State::Live; }
    [[nodiscard]] Duration grabLimit() const { return budgets_.grabLimit(); }
    [[nodiscard]] const Budget& cleanupBudget() const { return budgets_.cleanup; }
    [[nodiscard]] Outlet& outlet() const { return *outlet_; }

    Listeners<> onFrame;
    Listeners<> onStatus;

private:
    Async<> reconnectForever(const CameraSettings& camera, const QString& url);
    Async<> connection(const CameraSettings& camera, const QString& url);
    Async<> watchUntilLost(Stream& stream);
    Async<> watch(Stream& stream);
    Async<> markStopped();
    void lose(const Result<>& ending, const Stream* stream);
    void enter(FeedStatus::State state);

    std::shared_ptr<Outlet> outlet_;
    FeedBudgets budgets_;
    Backoff backoff_{500ms, 15s};
    FeedStatus status_;
    TimePoint liveSince_;
};

} // namespace watchpost
