// Keeps one of a camera's streams alive: connect, grab until something gives, always close, and try again. A connection
// that has only stalled is not closed but races a new connection, since it may yet deliver all that it holds.
#pragma once

#include "camera/base/backoff.h"
#include "camera/contract/camera.h"
#include "camera/feed/client_slots.h"
#include "camera/feed/feed_budgets.h"
#include "camera/source/login_retries.h"
#include "camera/video/outlet.h"
#include "core/task.h"

namespace watchpost {

class Feed final : public QObject {
    Q_OBJECT
public:
    explicit Feed(std::shared_ptr<Outlet> outlet,
                  std::shared_ptr<LoginRetries> logins = std::make_shared<LoginRetries>());
    ~Feed() override;

    /// The deadlines of running scopes move at once, and the connection stays open.
    void configure(const CameraSettings& camera, const Limits& station) { budgets_.configure(camera, station); }
    /// Runs until cancelled.
    Async<> run(CameraSettings camera, QString url);

    [[nodiscard]] const FeedStatus& status() const { return status_; }
    [[nodiscard]] bool live() const { return status_.live(); }
    /// See Camera::staleAfter.
    [[nodiscard]] Duration staleAfter() const { return budgets_.staleAfter(); }
    [[nodiscard]] Duration grabLimit() const { return budgets_.grabLimit(); }
    [[nodiscard]] Duration longestBusyPause() const { return budgets_.longestBusyPause(); }
    [[nodiscard]] bool isFresh() const { return status_.isFresh(staleAfter()); }
    [[nodiscard]] Outlet& outlet() const { return *outlet_; }

signals:
    void frameArrived();
    void statusChanged();
    /// A stalled connection is live again, `silence` after its last frame.
    void resumed(watchpost::Duration silence);
    /// The closing that followed this cancellation has ended.
    void closed(std::uint64_t cancellation, watchpost::Duration took);

private:
    static constexpr Duration firstDelay = 500ms;

    Async<> reconnectForever();
    Async<> watch();
    /// Dials until a new connection has given a picture. That connection is then the candidate.
    Async<> dial(Task<> stalled = {});
    Async<> freeTheSlot(Task<> stalled, bool rejectedLogin);
    Async<> awaitNextTry(TimePoint due);
    Async<> recoverFromStall();
    Async<> resume();
    Async<> redial(Task<> stalled);
    Async<> drain(std::unique_ptr<Stream> old, Task<> earlier);
    Async<> claimWin() const;
    void goLive();
    Async<> close(std::unique_ptr<Stream>& stream);
    Async<> closeCandidate();
    Async<> stop();
    void lose(const Result<>& ending, Stream* stream);
    void enter(FeedStatus::State state);

    std::shared_ptr<Outlet> outlet_;
    std::shared_ptr<LoginRetries> logins_;
    bool hasBeenLive_ = false;
    CameraSettings camera_;
    QString url_;
    FeedBudgets budgets_;
    Backoff backoff_{firstDelay, 15s};
    FeedStatus status_;
    std::unique_ptr<Stream> current_;
    std::unique_ptr<Stream> candidate_;
    Task<> draining_;
    ClientSlots slots_;
};

} // namespace watchpost
