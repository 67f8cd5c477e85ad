// The deadlines of sending one file: attempts, nested in an upload. Both follow the progress on the wire.
#pragma once

#include "camera/base/backoff.h"
#include "camera/settings/limits.h"
#include "camera/uplink/target.h"
#include "core/timeout.h"

namespace watchpost {

/// When a target may next be tried. The pacing lasts from file to file.
struct Pacing {
    Backoff backoff{500ms, 15s};
    TimePoint notBefore;
    /// The problem of the latest attempt: empty if it worked, and no value until there has been one.
    std::optional<QString> problem;
    bool refused = false; ///< `problem` is a refusal of one file, which is then parked.
    std::function<void()> onProblemChanged = [] {};
    std::shared_ptr<std::atomic<int>> livePartsUnderWay = std::make_shared<std::atomic<int>>(0);
};

class Upload {
public:
    /// The slowest link that the upload deadline allows for from the start.
    static constexpr qint64 bytesPerSecond = 128 * 1024;

    Upload(Target& target, Pacing& pacing, Limits limits)
        : target_(target), pacing_(pacing), limits_(std::move(limits)) {}

    /// Sends the file. Throws a `TimeoutError`, or a permanent `Refusal`.
    Async<> run(StoredFile file, QString localPath);
    /// Takes new limits. The deadlines of running scopes move at once.
    void setLimits(const Limits& limits);
    /// The version that a bucket has given the sent file, if the bucket keeps versions.
    [[nodiscard]] const QString& version() const { return version_; }
    [[nodiscard]] const QString& camera() const { return delivery_.file.camera; }

private:
    Async<> tryUntilSent();
    Async<> tryOnce();
    void noteProblem(const QString& problem);
    void noteProgress(qint64 bytes);
    void moveDeadlines();

    Target& target_;
    Pacing& pacing_;
    Limits limits_;
    Delivery delivery_;
    QString version_;
    Timeout upload_{infoOf(Limit::Upload).scope};
    std::optional<Timeout> attempt_;
    qint64 attemptBytes_ = 0;
    qint64 furthestBytes_ = 0;
    TimePoint lastProgress_;
    std::optional<TimePoint> lastNewGround_;
};

} // namespace watchpost
