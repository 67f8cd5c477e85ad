#include "camera/remote/remote_station.h"

#include "camera/base/backoff.h"
#include "camera/base/event_json.h"
#include "camera/settings/config_file.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"
#include "core/thread_channel.h"

namespace watchpost {
namespace {

constexpr const char* settingsRoute = "/settings";

template <class... Types>
void publishEvent(EventBus& events, const QJsonObject& line, const wire::Decoder& decoder,
                  const std::tuple<Types...>& /*types*/) {
    const auto publishIfNamed = [&]<class Type>(Type event) {
        if (line["event"] != eventName(event))
            return;
        if constexpr (wire::Record<Type>)
            event = decoder.as<Type>(line["fields"]);
        events.publish(event);
    };
    (publishIfNamed(Types()), ...);
}

/// A window finds an entry's state by its place in the settings, which may be ahead of the station's report.
template <class Status, class Entry>
std::vector<Status> inOrderOf(const std::vector<Entry>& entries, const std::vector<Status>& reported) {
    std::vector<Status> ordered;
    for (const Entry& entry : entries) {
        const auto found = std::ranges::find(reported, entry.name, &Status::name);
        ordered.push_back(found != reported.end() ? *found : Status{entry.name});
    }
    return ordered;
}

} // namespace

void keepOutOfKeyring(Access& access) {
    if (!access.password.isEmpty())
        access.keyringId.clear();
}

RemoteStation::RemoteStation(std::shared_ptr<ApiClient> client, std::shared_ptr<DecodeSlots> decodeSlots,
                             Budgets* windowBudgets)
    : patience_(windowBudgets ? *windowBudgets : budgets),
      services_{std::move(client), std::move(decodeSlots), std::make_shared<Condition>(),
                std::make_shared<std::atomic<Duration>>()} {}

Async<> RemoteStation::run() {
    const auto self = shared_from_this();
    services_.request = std::bind_front(&RemoteStation::fetchIfThere, weak_from_this());
    const auto tellOfEnd = qScopeGuard([this] { loseLink("it is no longer followed", now()); });
    co_await taskGroup("station", [this](TaskGroup& group) {
        group.spawn("commands", sendCommands());
        group.spawn("deadlines", keepFetchingLanes());
        group.spawn("statistics", keepFetchingWaits());
        group.spawn("streams", keepStreaming(group));
        return keepLinked();
    });
}

Async<> RemoteStation::keepLinked() {
    constexpr Duration afterWrongPassword = 30s;
    for (Backoff backoff(500ms, 5s); true;) {
        const Result<> ending = co_await attempt(followStream());
        if (linked_)
            backoff.reset();
        const auto fault = ending.errorAs<Fault>();
        const auto expired = ending.errorAs<TimeoutError>();
        const TimePoint nextTry =
            now() + (fault && fault->step() == Fault::Step::Login ? afterWrongPassword : backoff.next());
        loseLink(
            expired ? QString("no answer for %1 (%2 deadline)").arg(spoken(expired->budget()), expired->scope().c_str())
                    : explain(ending.error()),
            nextTry);
        co_await sleepUntil(nextTry, "the next try");
    }
}

Async<> RemoteStation::followStream() {
    ThreadChannel<Line> lines("a sign of life", 8192);
    Thread reader(
        "the station's stream", [client = services_.client, out = lines.sender()](const std::stop_token& stop) {
            constexpr qsizetype longestLine = 16 * 1024 * 1024;
            QByteArray pending;
            const auto take = [&](QByteArrayView bytes, qint64) {
                const TimePoint arrival = std::chrono::steady_clock::now();
                bool room = pending.append(bytes).size() < longestLine;
                for (qsizetype end = 0; room && (end = pending.indexOf('\n')) >= 0; pending.remove(0, end + 1))
                    room = out.trySend({wire::fromText(pending.first(end)).toObject(), arrival});
                if (!room)
                    throw Fault(Fault::Step::Stream, "it sends more than this computer can follow");
            };
            out.closeAfter([&] { client->receive(getting("/state"), take, stop); });
        });
    shift_.forgetSteady();
    confirmed_.revision = -1;
    co_await finally(
        [&]() -> Async<> {
            while (const auto line =
                       co_await timeout(patience_[linked_ ? Limit::Remote : Limit::Link], lines.receive()))
                takeLine(*line);
            throw Fault(Fault::Step::Stream, "it closed the connection");
        },
        reader.stop());
}

void RemoteStation::takeLine(const Line& line) {
    const QJsonValue report = line.json["state"];
    if (report.isObject())
        shift_.note(wire::Decoder().as<TimePoint>(report["now"]), wire::Decoder().as<WallTime>(report["wall_time"]),
                    line.arrival);
    *services_.clockShift = shift_.steady();
    const wire::Decoder decoder(shift_.steady());
    if (line.json.contains("settings")) {
        linked_ = true;
        linkProblem_.clear();
        takeSettings(decoder.as<wire::SharedSettings>(line.json["settings"]));
    }
    if (!linked_)
        throw Fault(Fault::Step::Path, "this address does not answer as a Watchpost station");
    if (report.isObject()) {
        const auto state = decoder.as<wire::StationState>(report);
        status_ = state.status;
        for (const auto& one : cameras_) {
            if (const auto found = std::ranges::find(state.cameras, one->settings().id(), &wire::CameraState::id);
                found != state.cameras.end())
                one->takeState(*found);
        }
        services_.viewsChanged->notifyAll();
    } else if (line.json.contains("logged")) {
        auto entry = decoder.as<LogEntry>(line.json["logged"]);
        entry.time += shift_.wall();
        entry.firstTime += shift_.wall();
        emit logged(entry);
    } else {
        publishEvent(events, line.json, decoder, wire::WindowEvents());
    }
}

void RemoteStation::takeSettings(wire::SharedSettings shared) {
    if (shared.revision >= confirmed_.revision)
        confirmed_ = std::move(shared);
    if (changesOnTheirWay_ == 0)
        showSettings(confirmed_.settings);
}

void RemoteStation::showSettings(Settings settings) {
    if (settings == settings_)
        return;
    settings_ = std::move(settings);
    budgets.set(settings_.limits);
    auto earlier = std::exchange(cameras_, {});
    for (const CameraSettings& wanted : settings_.cameras) {
        const auto kept = std::ranges::find_if(earlier, [&](const auto& one) {
            return one && one->settings().id() == wanted.id() && one->name() == wanted.name;
        });
        cameras_.push_back(kept != earlier.end() ? std::exchange(*kept, nullptr)
                                                 : std::make_shared<RemoteCamera>(wanted, services_));
        cameras_.back()->configure(wanted);
    }
    for (const auto& gone : earlier) {
        if (gone)
            gone->takeState({});
    }
    emit settingsChanged();
}

void RemoteStation::loseLink(const QString& reason, TimePoint nextTry) {
    linked_ = false;
    linkProblem_ = reason;
    status_ = {.dataFolder = status_.dataFolder};
    lanes_.clear();
    lanesFetched_ = {};
    for (Timeout* call : calls_)
        call->expireNow(Cause::Failure);
    const QString why = "its station cannot be reached: " + reason;
    for (const auto& one : cameras_) {
        if (one->status(StreamKind::Watched).live() && nextTry > now())
            events.publish(event::CameraLost{{one->settings().id(), one->name()}, why, nextTry - now()});
        one->noteLinkLost(why, nextTry);
    }
}

void RemoteStation::requireLink() const {
    if (!linked_)
        throw Unreachable(Fault::Step::Connection,
                          "the station cannot be reached: " +
                              (linkProblem_.isEmpty() ? "it has not answered yet" : linkProblem_));
}

Async<> RemoteStation::keepStreaming(TaskGroup& group) {
    while (group.open()) {
        for (const auto& one : cameras_)
            one->startStreams(group, patience_);
        co_await services_.viewsChanged->wait("a tile on show");
    }
}

StationStatus RemoteStation::status() const {
    constexpr Duration refusalShownFor = 30s;
    StationStatus status = status_;
    status.uplinks = inOrderOf(settings_.uplinks, status.uplinks);
    status.alerts = inOrderOf(settings_.alerts, status.alerts);
    status.linkProblem = linkProblem_;
    status.refusedChange = now() - refusedAt_ < refusalShownFor ? refusal_ : QString();
    return status;
}

std::shared_ptr<Camera> RemoteStation::camera(const QString& name) const {
    const auto found = std::ranges::find(cameras_, name, &Camera::name);
    return found != cameras_.end() ? *found : nullptr;
}

QString RemoteStation::change(const std::function<void(Settings&)>& edit) try {
    requireLink();
    if (confirmed_.rights == Rights::Read)
        throw Fault(Fault::Step::Login, "this password only allows looking");
    Settings edited = settings_;
    edit(edited);
    for (Access* login : edited.logins())
        keepOutOfKeyring(*login);
    if (const QString mistake = mistakeIn(edited); !mistake.isEmpty())
        throw Fault(Fault::Step::Address, mistake);
    // Most of what the station would refuse can be told here, while the dialog is still open.
    static_cast<void>(unmasked(edited, settings_, confirmed_.rights, ModelOffer().pathIn(status_.dataFolder)));
    if (!command(settingsRoute, {{"before", wire::encode(settings_)}, {"after", wire::encode(edited)}}))
        throw Fault(Fault::Step::Connection, "the station has not yet taken the earlier changes");
    ++changesOnTheirWay_;
    showSettings(std::move(edited));
    return {};
} catch (const Fault& fault) {
    return fault.what();
}

bool RemoteStation::requestSnapshots(const QStringList& cameras) {
    return command("/snapshots", {{"cameras", wire::encode(cameras)}});
}

void RemoteStation::reconnect(const QString& camera) {
    if (const CameraSettings* found = settings_.camera(camera))
        command(cameraRoute(found->id(), "reconnect"), {});
}

void RemoteStation::retryUplink(const QString& uplink) { command("/retry-uplink", {{"uplink", uplink}}); }

bool RemoteStation::command(QString route, QJsonObject arguments) {
    refusal_.clear();
    return commands_.trySend(posting(std::move(route), std::move(arguments)));
}

Async<> RemoteStation::sendCommands() {
    while (const std::optional<ApiRequest> request = co_await commands_.receive()) {
        const auto reply = co_await attempt(ask<wire::SharedSettings>(*request));
        if (!reply.ok()) {
            refusal_ = explain(reply.error());
            refusedAt_ = now();
        }
        if (request->route == settingsRoute) {
            --changesOnTheirWay_;
            takeSettings(reply.ok() ? reply.value() : confirmed_);
            changeArrived_.notifyAll();
        }
    }
}

} // namespace watchpost
