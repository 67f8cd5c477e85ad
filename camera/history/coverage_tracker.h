// Follows what the station and each camera are doing, and keeps the ledger up to date. Use it from the runtime's
// thread.
#pragma once

#include "camera/history/cancellation_log.h"
#include "camera/storage/ledger.h"

namespace watchpost {

class CoverageTracker final : public QObject {
public:
    CoverageTracker(Archive& archive, EventBus& events, const CancellationLog& log);

    /// Ends the record of cameras that are gone.
    void follow(const Settings& settings);
    /// The next save records that the run ended as it should.
    void noteShutdown() { run_.trouble = OutageKind::Shutdown; }
    /// Call this before the cameras of a backup are added. Their station counts as not running until now.
    Async<> beginAsRestored();
    /// The first save that works also reports whether the run before ended badly.
    Async<> save();

private:
    void change(const event::ConditionChanged& change);
    void note(const QString& camera, StoredFinding finding);
    void close(const QString& camera, CoverageSpan span, WallTime end);
    /// Returns the time now. If the wall clock has jumped, every row ends where it was, and begins anew.
    WallTime updateFromClock();
    Async<> tellOfLastRun();

    Archive& archive_;
    EventBus& events_;
    const CancellationLog& log_;
    CoverageSpan run_;
    TimePoint runCheckedAt_ = now();
    std::map<QString, CoverageSpan> open_; ///< The key is the camera's id.
    CoverageSpans endedRuns_;
    std::vector<ledger::CameraState> ended_;
    /// The newest finding of each camera and kind, which the next finding may continue.
    std::map<std::pair<QString, Finding::Kind>, StoredFinding> latestFindings_;
    /// The key is the camera, the kind and the start.
    std::map<std::tuple<QString, Finding::Kind, WallTime>, StoredFinding> unsavedFindings_;
    std::optional<WallTime> startToTellOf_;
    TimePoint syncedAt_ = TimePoint::min();
    Semaphore saving_{"an earlier save", 1};
};

} // namespace watchpost
