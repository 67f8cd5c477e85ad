// Turns the runtime's cancellations into log entries, and keeps the newest in the index.
#pragma once

#include "camera/contract/log_entry.h"
#include "camera/storage/archive.h"
#include "core/runtime.h"
#include "core/shutdown.h"

namespace watchpost {

class CancellationLog final : public QObject, private ScopedObserver {
public:
    static constexpr int mostEntries = 100'000;

    CancellationLog(Archive& archive, Events& events);

    Async<> save();
    /// By id.
    Async<std::map<qint64, LogEntry>> load();
    /// A shutdown that overran leaves cancellations with no outcome; this gives them their entry.
    void noteShutdown(const ShutdownReport& report);

    /// A new entry, or a new version of the one with this id.
    Listeners<const LogEntry&> onEntry;

private:
    void cancellationEnded(const Cancellation& request) override;
    void scopeLeft(const Timeout& scope) override;
    void add(LogEntry entry);
    void publish(const LogEntry& entry);
    LogEntry* justLogged(const QString& camera);

    Archive& archive_;
    std::map<std::uint64_t, QStringList> reachedByOrigin_;
    std::map<qint64, LogEntry> recent_;
    std::map<qint64, LogEntry> unsaved_;

    qint64 lastId_ = 0;
};

} // namespace watchpost
