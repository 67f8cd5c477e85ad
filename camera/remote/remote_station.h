// The contract, fulfilled by a station in another process. What must be known at once is a copy that the station's
// stream keeps fresh, and the rest are requests. All times are on this machine's clocks. Use it from the runtime's
// thread, and own it through a shared pointer.
#pragma once

#include "camera/remote/clock_shift.h"
#include "camera/remote/remote_camera.h"
#include "core/channel.h"
#include "core/thread.h"
#include "core/timeout.h"

#include <QScopeGuard>

#include <set>

namespace watchpost {

class RemoteStation final : public Station, public std::enable_shared_from_this<RemoteStation> {
public:
    /// The window's own station decides how long to wait for this one. With none, this one's settings do.
    RemoteStation(std::shared_ptr<ApiClient> client, std::shared_ptr<DecodeSlots> decodeSlots, Budgets* windowBudgets);

    /// Until cancelled. It connects again by itself.
    Async<> run();
    [[nodiscard]] bool linked() const { return linked_; }

    [[nodiscard]] const Settings& settings() const override { return settings_; }
    /// It shows at once. If the station then turns it down, it is undone, and the status says why.
    QString change(const std::function<void(Settings&)>& edit) override;
    [[nodiscard]] StationStatus status() const override;
    [[nodiscard]] std::vector<std::shared_ptr<Camera>> cameras() const override {
        return {cameras_.begin(), cameras_.end()};
    }
    [[nodiscard]] std::shared_ptr<Camera> camera(const QString& name) const override;
    bool requestSnapshots(const QStringList& cameras) override;
    void reconnect(const QString& camera) override;
    void retryUplink(const QString& uplink) override;

    // These are in remote_deadlines.cpp. They give what has come so far, and have newer fetched.
    [[nodiscard]] const Lanes& lanes() const override { return lanes_; }
    void sampleLanes() override;
    [[nodiscard]] bool canCancelWait(std::uint64_t span) override;
    void cancelWait(std::uint64_t span) override;
    [[nodiscard]] WaitRecord waits(Limit limit, const QString& cameraId) const override;

    // These are in remote_requests.cpp.
    Async<std::map<qint64, LogEntry>> readLog() override;
    Async<Health> readHealth(WallTime from, WallTime to) override;
    Async<std::shared_ptr<const Catalogue>> readCatalogue(TimeRange range, qint64 resolution) override;
    Async<std::optional<Catalogue::Event>> findEvent(WallTime from, Direction direction, EventFilter filter) override;
    Async<QImage> thumbnail(QString snapshot, QSize size) override;
    [[nodiscard]] std::shared_ptr<Playback> openPlayback() override;
    Async<Exported> exportRange(ExportRequest request, Progress progress) override;
    Async<> setProtected(ProtectedRange range, bool isProtected) override;
    Async<Deletion> previewDeletion(RetentionRules rules) override;
    Async<Deletion> deleteNow() override;
    Async<Deletion> keepHeldFiles() override;
    Async<> startAfresh() override;
    Async<Probe> testCamera(CameraSettings camera, QString url, QSize previewSize) override;
    Async<> testUplink(UplinkSettings uplink) override;
    Async<> testAlert(AlertSettings alert) override;
    Async<> testHeartbeat(QString url) override;
    Async<> testModel(QString path) override;
    Async<QString> downloadModel(ModelOffer offer, Progress progress) override;
    Async<std::vector<FoundDevice>> findDevices(ProbeTarget target) override;
    Async<std::vector<FoundStation>> findStations() override;
    Async<std::vector<OnvifChannel>> askForStreams(QString address, Access access) override;

private:
    class RemotePlayback;
    struct Line {
        QJsonObject json;
        TimePoint arrival;
    };
    struct Waits {
        std::map<QString, WaitRecord> records; ///< By the deadline's key.
        TimePoint fetched;
    };

    /// Runs blocking work under that deadline. It fails as soon as the station is known to be gone.
    template <class Work>
    Async<std::invoke_result_t<Work, ApiClient&, std::stop_token>> withClient(Work work, Limit limit) {
        const auto self = shared_from_this();
        requireLink();
        Timeout scope(patience_[limit]);
        calls_.insert(&scope);
        const auto forget = qScopeGuard([&] { calls_.erase(&scope); });
        try {
            co_return co_await scope.run(
                onThread("the station", [client = services_.client, work](const std::stop_token& stop) {
                    return work(*client, stop);
                }));
        } catch (const TimeoutError&) {
            requireLink();
            throw;
        }
    }
    template <class T>
    Async<T> ask(ApiRequest request, Limit limit = Limit::Request) {
        return withClient(
            [request, decoder = wire::Decoder(shift_.steady())](ApiClient& client, const std::stop_token& stop) {
                return decoder.as<T>(client.fetch(request, stop));
            },
            limit);
    }
    /// For its cameras, which may outlive it.
    static Async<QJsonValue> fetchIfThere(std::weak_ptr<RemoteStation> station, ApiRequest request, Limit limit);
    Async<> post(QString route, QJsonObject arguments);
    void requireLink() const;

    Async<> keepLinked();
    Async<> followStream();
    void takeLine(const Line& line);
    void takeSettings(wire::SharedSettings shared);
    void showSettings(Settings settings);
    void loseLink(const QString& reason, TimePoint nextTry);
    Async<> keepStreaming(TaskGroup& group);
    bool command(QString route, QJsonObject arguments);
    Async<> sendCommands();
    Async<> keepFetchingLanes();
    Async<> keepFetchingWaits();

    Budgets& patience_;
    RemoteCamera::Services services_;
    ClockShift shift_;
    bool linked_ = false;
    QString linkProblem_;
    std::set<Timeout*> calls_;

    wire::SharedSettings confirmed_;
    Settings settings_; ///< With the changes that are on their way.
    int changesOnTheirWay_ = 0;
    Condition changeArrived_;
    Channel<ApiRequest> commands_{"a command", 16};
    QString refusal_;
    TimePoint refusedAt_;
    StationStatus status_;
    std::vector<std::shared_ptr<RemoteCamera>> cameras_;

    Lanes lanes_;
    TimePoint lanesFetched_;
    bool lanesWanted_ = false;
    std::map<QString, Waits> waits_; ///< By camera id.
    mutable std::set<QString> waitsWanted_;
    mutable Condition wanted_;
};

/// A dialog marks a password that is typed for this desktop's keyring, which another station cannot read.
void keepOutOfKeyring(Access& access);

} // namespace watchpost
