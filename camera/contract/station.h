// What a window may ask of a station. Whatever may be slow is a coroutine, which sets its own deadline and throws what
// went wrong. Use it from the runtime's thread.
#pragma once

#include "camera/base/deletion.h"
#include "camera/base/events.h"
#include "camera/base/progress.h"
#include "camera/contract/camera.h"
#include "camera/contract/findings.h"
#include "camera/contract/footage.h"
#include "camera/contract/health.h"
#include "camera/contract/lanes.h"
#include "camera/contract/log_entry.h"
#include "camera/contract/model_offer.h"
#include "camera/contract/wait_record.h"
#include "camera/settings/budgets.h"
#include "camera/settings/retention_rules.h"

namespace watchpost {

struct UplinkStatus {
    QString name;
    qint64 waiting = 0;
    qint64 parked = 0;
    qint64 sent = 0;
    QString problem;
};

struct AlertStatus {
    QString name;
    qint64 waiting = 0;
    qint64 sent = 0;
    qint64 dropped = 0;
    QString problem;
};

/// Each text is empty while all is well.
struct StationStatus {
    QString dataFolder;
    qint64 bytesUsed = 0;
    qint64 bytesFree = 0;
    QString diskAlarm;
    bool diskMissing = false; ///< That alarm is about a disk that is not mounted.
    QString retentionNote;    ///< What a held deletion will take, when and why.
    QString configMistake;    ///< Why the file's latest edit is not in use.
    QString saveProblem;      ///< Why the latest change is not in the file.
    std::size_t stuckCalls = 0;
    std::vector<UplinkStatus> uplinks; ///< In the order of the settings.
    std::vector<AlertStatus> alerts;
    QString heartbeatProblem;
    QString modelProblem;
    QString apiProblem;
    QString linkProblem;   ///< Why a station in another process cannot be reached.
    QString refusedChange; ///< Why such a station has turned down the latest change, which was then undone.
};

class Station : public QObject, public Footage {
    Q_OBJECT
public:
    [[nodiscard]] virtual const Settings& settings() const = 0;
    /// Checks the change, puts it to work at once, and saves it in the background. Returns what is wrong with it, and
    /// then it is not made.
    [[nodiscard]] virtual QString change(const std::function<void(Settings&)>& edit) = 0;
    [[nodiscard]] virtual StationStatus status() const = 0;
    /// In the order of the settings.
    [[nodiscard]] virtual std::vector<std::shared_ptr<Camera>> cameras() const = 0;
    /// Null if none has that name.
    [[nodiscard]] virtual std::shared_ptr<Camera> camera(const QString& name) const = 0;

    /// Of the named cameras, or of all that are not paused, under one deadline. False if too many are waiting.
    virtual bool requestSnapshots(const QStringList& cameras) = 0;
    virtual void reconnect(const QString& camera) = 0;
    virtual void retryUplink(const QString& uplink) = 0;

    /// What would be deleted at once if the owner agreed to these rules.
    virtual Async<Deletion> previewDeletion(RetentionRules rules) = 0;
    /// Agrees to the settings in use, and to all that is held. Returns what then goes.
    virtual Async<Deletion> deleteNow() = 0;
    /// Protects the files of a held deletion, and returns them.
    virtual Async<Deletion> keepHeldFiles() = 0;
    /// Stops waiting for a disk that is missing, and records where the data folder's path now leads.
    virtual Async<> startAfresh() = 0;

    /// The last minutes of its tasks and scopes. They are good until the runtime next runs.
    [[nodiscard]] virtual const Lanes& lanes() const = 0;
    /// Brings the spans that are running up to date.
    virtual void sampleLanes() = 0;
    [[nodiscard]] virtual bool canCancelWait(std::uint64_t span) = 0;
    virtual void cancelWait(std::uint64_t span) = 0;
    /// For all cameras and uplinks together, if the id is empty.
    [[nodiscard]] virtual WaitRecord waits(Limit limit, const QString& cameraId) const = 0;
    /// By id.
    virtual Async<std::map<qint64, LogEntry>> readLog() = 0;
    virtual Async<Health> readHealth(WallTime from, WallTime to) = 0;
    /// The nearest motion that begins before or after that time.
    virtual Async<std::optional<Catalogue::Event>> findEvent(WallTime from, Direction direction,
                                                             EventFilter filter) = 0;

    /// It takes the path and the deadlines that the camera would.
    virtual Async<Probe> testCamera(CameraSettings camera, QString url, QSize previewSize) = 0;
    virtual Async<> testUplink(UplinkSettings uplink) = 0;
    virtual Async<> testAlert(AlertSettings alert) = 0;
    virtual Async<> testHeartbeat(QString url) = 0;
    virtual Async<> testModel(QString path) = 0;
    /// Returns where it has put the file.
    virtual Async<QString> downloadModel(ModelOffer offer, Progress progress) = 0;
    virtual Async<std::vector<FoundDevice>> findDevices(ProbeTarget target) = 0;
    /// Those that have announced themselves on this station's brokers.
    virtual Async<std::vector<FoundStation>> findStations() = 0;
    /// The address is an ONVIF service's URL, or just a host with an optional port.
    virtual Async<std::vector<OnvifChannel>> askForStreams(QString address, Access access) = 0;

    /// A station in another process passes on only those in `wire::WindowEvents`.
    EventBus events;
    /// They follow the settings, and serve the windows' own waits too.
    Budgets budgets;

signals:
    void settingsChanged();
    /// A new entry of the cancellation log, or a new version of the one with this id.
    void logged(const watchpost::LogEntry& entry);
};

} // namespace watchpost
