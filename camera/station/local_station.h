// The station in this process: every camera, uplink and alert, as one tree of tasks that follows the settings. Use it
// from the runtime's thread, and let its task end before it is destroyed.
#pragma once

#include "camera/account/audit_trail.h"
#include "camera/account/logins.h"
#include "camera/alert/alert.h"
#include "camera/alert/heartbeat.h"
#include "camera/check/standing_checks.h"
#include "camera/configuration/configuration.h"
#include "camera/history/cancellation_log.h"
#include "camera/history/coverage_tracker.h"
#include "camera/history/journal.h"
#include "camera/history/outage_ends.h"
#include "camera/history/task_history.h"
#include "camera/history/wait_statistics.h"
#include "camera/offsite/fetches.h"
#include "camera/onvif/discovery.h"
#include "camera/retention/housekeeping.h"
#include "camera/station/local_camera.h"
#include "camera/station/workers.h"
#include "camera/uplink/uplink.h"
#include "core/channel.h"

namespace watchpost {

class LocalStation final : public ServedStation {
public:
    LocalStation(Settings settings, const QString& dataFolder, Configuration::Setup configuration = {});

    /// Spawn this task under `taskName`. It runs until cancelled, and throws only errors that are fatal to the whole
    /// station.
    Async<> run();
    [[nodiscard]] static Name taskName() { return workerName("station", WorkerKind::Station); }

    /// Puts settings to work without saving them.
    void apply(Settings settings);
    /// Call once the workers have stopped. Saves all that is left, and records that the run has ended as it should.
    Async<> saveAfterShutdown(ShutdownReport report);
    /// Closes every clip, and saves the ledger. Nothing is recorded until `wakeUp`.
    Async<> prepareForSleep();
    void wakeUp();

    [[nodiscard]] const std::vector<std::shared_ptr<LocalCamera>>& localCameras() const { return cameras_.units(); }
    [[nodiscard]] Archive& archive() { return archive_; }

    [[nodiscard]] const Settings& settings() const override { return settings_; }
    QString change(const std::function<void(Settings&)>& edit) override { return configuration_.change(edit); }
    [[nodiscard]] StationStatus status() const override;
    [[nodiscard]] std::vector<std::shared_ptr<Camera>> cameras() const override;
    [[nodiscard]] std::vector<std::shared_ptr<ServedCamera>> servedCameras() const override;
    Async<> saveRecords() override;
    [[nodiscard]] AuditTrail& auditTrail() override { return trail_; }
    [[nodiscard]] Logins& logins() override { return logins_; }
    [[nodiscard]] const Permissions& permissions() const override { return permissions_; }
    CommandResult requestSnapshots(QStringList cameras) override;
    CommandResult retryUplink(QString uplink) override;
    Async<> setMode(Mode mode, QString by) override { return modes_.setMode(mode, std::move(by)); }
    Async<> setQuiet(double seconds, QString camera, QString by) override {
        return modes_.setQuiet(seconds, std::move(camera), std::move(by));
    }
    Async<> raiseEvent(QString camera, QString text, double seconds) override;

    Async<Deletion> previewDeletion(RetentionRules rules) override { return housekeeping_.preview(std::move(rules)); }
    Async<Deletion> deleteNow() override;
    Async<Deletion> keepHeldFiles() override;
    Async<> startAfresh() override;

    [[nodiscard]] const Lanes& lanes() const override { return history_.lanes(); }
    void sampleLanes() override { history_.sample(); }
    [[nodiscard]] bool canCancelWait(std::uint64_t span) override { return history_.scopeOf(span) != nullptr; }
    CommandResult cancelWait(std::uint64_t span) override;
    [[nodiscard]] WaitRecord waits(Limit limit, const QString& cameraId) const override {
        return waits_.of(limit, cameraId);
    }
    Async<LogEntries> readLogPage(std::optional<qint64> before) override { return log_.load(settings_, before); }
    Async<std::optional<LogPicture>> readLogPicture(qint64 entry) override { return log_.pictures.read(entry); }

    // The next eight functions are defined in local_people.cpp.
    Async<Sharing> share(std::optional<bool> shared) override;
    Async<QString> hashPassword(QString password) override;
    Async<std::vector<Device>> readDevices() override;
    Async<> endLogin(qint64 device) override;
    Async<Pairing> pairPhone(QString user) override;
    Async<AuditEntries> readAuditPage(TimeRange range, std::optional<qint64> before) override;
    Async<std::vector<Card>> readCards(TimeRange range, QStringList cameras) override;
    Async<std::vector<Card>> searchVisits(TimeRange range, QString label, std::optional<Colour> upper,
                                          std::optional<Colour> lower, QStringList cameras) override;
    Async<std::vector<Card>> findSimilar(VisitExample example, TimeRange range, QStringList cameras) override;
    Async<> setSeen(QString camera, QStringList marks, bool seen) override;

    // The functions below are defined in local_requests.cpp.
    Async<RecentLanes> readLanes(TimePoint since) override;
    Async<WaitRecords> readWaits(QString camera) override;
    Async<Health> readHealth(TimeRange range) override;
    Async<Checks> readChecks() override;
    Async<StorageRates> readStorageRates() override;
    Async<QStringList> restore(QString url, Access access, QString passphrase, QString region,
                               Progress progress) override;
    Async<Catalogue> readCataloguePage(TimeRange range, qint64 resolutionMs, int page, QStringList cameras) override;
    Async<std::optional<Catalogue::Event>> findEvent(WallTime from, Direction direction, EventFilter filter,
                                                     QStringList cameras) override;
    Async<std::vector<Visit>> readVisits(TimeRange range, QStringList cameras) override;
    Async<QImage> thumbnail(QString snapshot, QSize size, QRectF part) override;
    [[nodiscard]] std::shared_ptr<Playback> openPlayback() override;
    Async<Exported> exportRange(ExportRequest request, Progress progress) override;
    Async<> setProtected(ProtectedRange range, bool isProtected) override;
    Async<Probe> testCamera(CameraSettings camera, bool subStream, QSize size) override;
    Async<> testUplink(UplinkSettings uplink) override;
    Async<ServerAnswer> testAlert(AlertSettings alert) override;
    Async<ServerAnswer> testHeartbeat(QString url) override;
    Async<> testModel(QString path) override;
    Async<QString> downloadModel(ModelOffer offer, Progress progress) override;
    Async<std::vector<FoundDevice>> findDevices() override;
    Async<std::vector<FoundStation>> findStations() override;
    Async<std::vector<OnvifChannel>> askForStreams(QString address, Access access) override;

private:
    void restartCamera(const QString& id);
    /// Returns the free space, plus the space that recordings take.
    [[nodiscard]] qint64 roomBytes() const { return housekeeping_.use().ours + housekeeping_.use().free; }
    /// Returns for how long the computer has slept since the last call.
    Milliseconds catchUpWithSleep();
    Async<> supervise(TaskGroup& group);
    Async<> serveCommands();
    Async<> snapshot(QStringList names);
    void tellOfModel();
    Async<> reportEachSecond();
    Async<> watchTheClock();
    Async<> keepSavingRecords();
    Async<> tellWhereIndexIs();
    Async<Milliseconds> missedFootage(Message::FootageQuestion question);
    Async<QByteArray> shortVideo(QString cameraId, TimeRange range, qint64 mostBytes);
    void askForPicture(const QString& cameraId);
    Async<> obeyBrokers();
    Async<> obey(event::OrderReceived order);

    Settings settings_;
    Configuration configuration_;
    Archive archive_;
    const Permissions permissions_ = Permissions::ofLocalUser();
    AuditTrail trail_{settings_, archive_, events};
    Logins logins_{settings_, archive_};
    Semaphore hashing_{"an earlier password", 1};
    Housekeeping housekeeping_{archive_, settings_, events, budgets};
    Fetches fetches_{archive_.store(), settings_, budgets};
    TaskHistory history_{events};
    CancellationLog log_{archive_, events, history_};
    Journal journal_{archive_, events};
    WaitStatistics waits_{archive_, events};
    CoverageTracker coverage_{archive_, events, log_};
    TroubleBoard troubles_{settings_, events};
    ModeKeeper modes_{settings_, archive_, events};
    AlertServices alertServices_{archive_,
                                 events,
                                 budgets,
                                 troubles_,
                                 modes_,
                                 std::bind_front(&LocalStation::missedFootage, this),
                                 std::bind_front(&LocalStation::shortVideo, this),
                                 std::bind_front(&LocalStation::askForPicture, this)};
    Heartbeat heartbeat_{settings_, events, budgets};
    ModelPool models_;
    StandingChecks checks_{{settings_, archive_, events, budgets, [this] { return models_.problem(); },
                            [this] { return modes_.problem(); }, [this] { return roomBytes(); }}};
    OutageEnds outageEnds_{events, [this](const QString& cameraId, TimeRange range) {
                               return missedFootage({{cameraId}, range.from, range.to});
                           }};
    LocalCamera::Services cameraServices_;
    Workers<LocalCamera> cameras_{WorkerKind::Camera, "camera"};
    Workers<Uplink> uplinks_{WorkerKind::Uplink, "uplink"};
    Workers<Alert> alerts_{WorkerKind::Alert, "alert"};
    Condition changed_;
    QString apiProblem_;
    QString toldModelProblem_;
    bool toldModelIsBehind_ = false;
    std::optional<WallTime> asleepSince_;
    Milliseconds timeAsleep_ = timeAsleep();
    Channel<QStringList> commands_{"a command", 16};
    Channel<event::OrderReceived> orders_{"a command from a broker", 64};
};

} // namespace watchpost
