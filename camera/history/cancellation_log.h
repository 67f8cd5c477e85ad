// Turns the runtime's cancellations into log entries, and keeps the newest in the index.
#pragma once

#include "camera/contract/log_entry.h"
#include "camera/history/log_pictures.h"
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
    /// A shutdown that overran leaves cancellations with no outcome, so this call gives them an entry.
    void noteShutdown(const ShutdownReport& report);

    LogPictures pictures;

signals:
    /// Announces a new entry, or a new version of the entry with the same id.
    void logged(const watchpost::LogEntry& entry);

private:
    void cancellationEnded(const Cancellation& request) override;
    void noteFailure(const CameraRef& camera, const char* task, const char* scope, const QString& reason);
    void noteOutageEnded(const CameraRef& camera);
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
    /// The outages that go on, and began with a deadline. The key is the camera's id.
    std::map<QString, Outage> outages_;
    std::map<QString, qint64> lastOutages_; ///< For each camera id, the entry of the latest outage that has ended.
    qint64 quit_ = 0;                       ///< The first entry of the shutdown.
    qint64 lastId_ = 0;
};

} // namespace watchpost
