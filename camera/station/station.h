// Every camera and uplink, as one tree of tasks that follows the settings. Use it from the runtime's thread, and let
// its task end before it goes.
#pragma once

#include "camera/history/cancellation_log.h"
#include "camera/history/journal.h"
#include "camera/station/camera.h"
#include "camera/uplink/uplink.h"
#include "core/channel.h"
#include "core/task.h"

namespace watchpost {

class TaskGroup;

class Station : public QObject {
public:
    Station(Settings settings, const QString& dataFolder);

    /// Until cancelled. Throws only what is fatal to the whole station.
    Async<> run();

    [[nodiscard]] const Settings& settings() const { return settings_; }
    /// Only a camera or uplink whose connection has changed starts again.
    void apply(Settings settings);

    /// In the order of the settings.
    [[nodiscard]] std::vector<std::shared_ptr<Camera>> cameras() const;
    [[nodiscard]] std::shared_ptr<Camera> camera(const QString& name) const;
    [[nodiscard]] std::vector<std::shared_ptr<Uplink>> uplinks() const;
    [[nodiscard]] Archive& archive() { return archive_; }
    [[nodiscard]] CancellationLog& log() { return log_; }

    /// Puts the newest of the log and the journal on the disk, as happens by itself every two seconds.
    Async<> saveRecords();
    /// Of the named cameras, or of all that are not paused, under one deadline. False if too many are waiting.
    bool requestSnapshots(const QStringList& cameras = {});
    void reconnect(const QString& camera);
    void retryUplink(const QString& uplink);

    Events events;
    Listeners<> onSettings;

private:
    template <class Unit>
    struct Worker {
        std::shared_ptr<Unit> unit;
        std::vector<Task<>> runs; ///< The newest is last; any others are cleaning up.
        bool due = true;          ///< It needs a new one.

        void cancel(const char* owner) const {
            if (!runs.empty())
                runs.back().cancel({Cause::User, owner});
        }
    };
    template <class Unit>
    using Workers = std::map<QString, Worker<Unit>>;

    template <class Unit, class UnitSettings>
    void follow(Workers<Unit>& workers, const std::vector<UnitSettings>& wanted, const auto&... extras);
    template <class Unit>
    void restart(Workers<Unit>& workers, const QString& name, const char* owner);
    Async<> supervise(TaskGroup& group);
    Async<> serveCommands();
    Async<> snapshot(QStringList names);
    Async<> publishStats();
    Async<> watchTheClock();
    Async<> keepSavingRecords();

    Settings settings_;
    Archive archive_;
    CancellationLog log_{archive_, events};
    Journal journal_{archive_, events};
    std::shared_ptr<DecodeSlots> decodeSlots_;
    Workers<Camera> cameras_;
    Workers<Uplink> uplinks_;
    Condition changed_;
    Channel<QStringList> commands_{"a command", 16};
    Budget snapshotAll_{infoOf(Limit::SnapshotAll).scope, {}};
};

} // namespace watchpost
