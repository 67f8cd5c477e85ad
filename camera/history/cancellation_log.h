// Turns the runtime's cancellations into log entries, and keeps the newest in the index.
#pragma once

#include "camera/contract/log_entry.h"
#include "camera/history/log_pictures.h"
#include "camera/history/shutdown_recorder.h"
#include "core/runtime.h"
#include "core/shutdown.h"

namespace watchpost {

class CancellationLog final : public QObject, private ScopedObserver {
    Q_OBJECT
public:
    CancellationLog(Archive& archive, const EventBus& events, TaskHistory& history);

    Async<> save();
    /// Loads the newest page of entries with ids below `before`. The cameras get the names that
    /// they have in `settings`.
    Async<LogEntries> load(Settings settings, std::optional<qint64> before);
    /// The id of a recent request's entry, or 0.
    [[nodiscard]] qint64 entryOf(std::uint64_t request) const;
    /// Gives the quit's first entry its record. A shutdown that overran leaves cancellations with no outcome, so this
    /// call also gives them an entry.
    void noteShutdown(const ShutdownReport& report, Duration budget);

    LogPictures pictures;

signals:
    /// Announces a new entry, or a new version of the entry with the same id.
    void logged(const watchpost::LogEntry& entry);

private:
    void cancellationEnded(const Cancellation& request) override;
    /// Returns the entry's id.
    qint64 noteFailure(const CameraRef& camera, const char* task, const char* scope, const QString& reason);
    void noteLoss(const event::CameraLost& loss);
    void noteOutcome(const event::OutageEnded& outcome);
    void noteStop(const CameraRef& camera);
    /// Adds the entry as the first of its uplink's trouble, or as a step of it. Returns the entry's id.
    qint64 addOfUplink(LogEntry entry, const TaskNode& worker);
    void noteUplinkUp(const QString& id);
    /// Returns the entry's new version, or null if the entry is not recent.
    LogEntry* addOutage(qint64 entry, Duration length);
    /// Whether an outage or the quit may still change the entry.
    [[nodiscard]] bool isInUse(qint64 entry) const;
    void noteCrash(Milliseconds away);
    /// Returns the id of the first entry of the outage or the quit that `entry` is a step of, or 0.
    [[nodiscard]] qint64 headOf(const LogEntry& entry) const;
    /// Returns the entry's id.
    qint64 add(LogEntry entry);
    void publish(const LogEntry& entry);
    /// Changes the request's entry, if the request is recent.
    void amend(std::uint64_t request, const std::function<void(LogEntry&)>& change);

    Archive& archive_;
    TaskHistory& history_;
    std::map<std::uint64_t, QStringList> reachedByOrigin_;
    std::map<std::uint64_t, qint64> entryByRequest_;
    std::map<qint64, LogEntry> recent_;
    std::map<qint64, LogEntry> unsaved_;

    struct Outage {
        qint64 entry;
        TimePoint since;
    };
    struct UplinkTrouble {
        qint64 entry = 0;
        TimePoint since;
        TimePoint lastStep;
        bool isDown = false;
    };
    /// An outage whose lost footage is still being counted.
    struct Uncounted {
        qint64 entry;
        qsizetype laterOutages = 0; ///< How many outages the entry has been given since this one.
    };
    std::map<QString, Outage> outages_;               ///< The outages that go on, by the camera's id.
    std::map<QString, UplinkTrouble> uplinkTroubles_; ///< The key is the uplink's id.
    std::map<std::uint64_t, Uncounted> uncounted_;    ///< The key is the number of the outage.
    ShutdownRecorder shutdown_;
    std::map<QString, qint64> lastOutages_; ///< For each camera id, the entry of the latest outage that has ended.
    qint64 quit_ = 0;                       ///< The first entry of the shutdown.
    qint64 lastId_ = 0;
};

} // namespace watchpost
