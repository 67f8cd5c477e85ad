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
    /// The newest page below that id, with the names that the cameras have in these settings.
    Async<LogEntries> load(Settings settings, std::optional<qint64> before);
    /// The id of a recent request's entry, or 0.
    [[nodiscard]] qint64 entryOf(std::uint64_t request) const;
    /// A shutdown that overran leaves cancellations with no outcome; this gives them their entry.
    void noteShutdown(const ShutdownReport& report);

    LogPictures pictures;

signals:
    /// A new entry, or a new version of the one with this id.
    void logged(const watchpost::LogEntry& entry);

private:
    void cancellationEnded(const Cancellation& request) override;
    void noteFailure(const CameraRef& camera, const char* task, const char* scope, const QString& reason);
    void noteOutageEnded(const CameraRef& camera);
    void noteCrash(Milliseconds away);
    /// The entry of the outage or the quit that this one is a step of, or 0.
    [[nodiscard]] qint64 headOf(const LogEntry& entry) const;
    /// Returns its id.
    qint64 add(LogEntry entry);
    void publish(const LogEntry& entry);
    /// Changes the entry of this request, if it is recent.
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
    std::map<QString, Outage> outages_;     ///< By camera id: those that go on, and began with a deadline.
    std::map<QString, qint64> lastOutages_; ///< By camera id: the entry of the latest that has ended.
    qint64 quit_ = 0;                       ///< The first entry of the shutdown.
    qint64 lastId_ = 0;
};

} // namespace watchpost
