#include "camera/uplink/mqtt_target.h"

#include "camera/base/address.h"
#include "camera/base/backoff.h"
#include "camera/uplink/mqtt_session.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/timeout.h"

#include <QCryptographicHash>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QScopeGuard>
#include <QSysInfo>

namespace watchpost {

namespace {

QString idOf(const QString& text) {
    return QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Sha256).toHex().left(16);
}

} // namespace

MqttTarget::MqttTarget(UplinkSettings uplink, const Settings& station, const QString& dataFolder)
    : uplink_(std::move(uplink)), station_(station.stationName()) {
    const Address address = Address::ofUplink(uplink_.url);
    const QStringList prefix = address.path.split('/', Qt::SkipEmptyParts);
    base_ = (prefix.isEmpty() ? "watchpost" : prefix.join('/')) + '/' + safeName(station_);
    states_[base_ + "/status"] = "online";

    // The same each time, so that a new connection ends the old one and its will. Any other client with this id would
    // end ours, so a station's brokers are told apart by their place in the list. Every broker takes 23 letters and
    // digits.
    const auto place = std::ranges::find(station.uplinks, uplink_.name, &UplinkSettings::name);
    const auto rank =
        std::count_if(station.uplinks.begin(), place, [](const UplinkSettings& other) { return other.isBroker(); });
    clientId_ = "wp" + idOf(QStringList{QSysInfo::machineUniqueId(), QSysInfo::machineHostName(), dataFolder, base_,
                                        QString::number(rank)}
                                .join('\n'));
    MqttTarget::follow(station);
}

void MqttTarget::follow(const Settings& station) {
    connectLimit_ = station.limits[Limit::Attempt];
    QStringList gone = std::exchange(cameras_, {});
    for (const CameraSettings& camera : station.cameras) {
        if (camera.origin != Origin::Demo && !gone.removeOne(cameras_.emplace_back(camera.name)))
            announce(camera.name);
    }
    for (const QString& camera : std::as_const(gone)) {
        setState(topicOf(camera, "status"), "offline");
        setState(topicOf(camera, "motion"), "OFF");
    }
}

void MqttTarget::announce(const QString& camera) {
    // Home Assistant's ids are ASCII, and must not collide between stations.
    const QString id = "watchpost_" + idOf(topicOf(camera, ""));
    const auto entity = [&](const QString& component, const QString& name, QJsonObject config) {
        config["name"] = name;
        config["unique_id"] = id + '_' + name.toLower();
        config["availability"] =
            QJsonArray{QJsonObject{{"topic", base_ + "/status"}}, QJsonObject{{"topic", topicOf(camera, "status")}}};
        config["availability_mode"] = "all";
        config["device"] = QJsonObject{
            {"identifiers", QJsonArray{id}}, {"name", station_ + ' ' + camera}, {"manufacturer", "Watchpost"}};
        setState(QString("homeassistant/%1/%2/%3/config").arg(component, id, name.toLower()),
                 QJsonDocument(config).toJson(QJsonDocument::Compact));
    };
    entity("binary_sensor", "Motion", {{"device_class", "motion"}, {"state_topic", topicOf(camera, "motion")}});
    entity("camera", "Snapshot", {{"topic", topicOf(camera, "snapshot")}});
}

void MqttTarget::hear(const QString& event, const QJsonObject& fields) {
    const QString camera = fields["camera"].toString();
    if (!cameras_.contains(camera))
        return;
    // The statistics repeat the state each second, which also tells a target that started late.
    if (event.startsWith("camera."))
        setState(topicOf(camera, "status"), fields["live"].toBool(event == "camera.live") ? "online" : "offline");
    if (event.startsWith("motion.") || fields.contains("motion"))
        setState(topicOf(camera, "motion"), fields["motion"].toBool(event == "motion.start") ? "ON" : "OFF");
}

void MqttTarget::setState(const QString& topic, const QByteArray& payload) {
    if (states_.contains(topic) && states_[topic] == payload)
        return;
    try {
        if (session_)
            session_->publishState(topic, payload);
        states_[topic] = payload;
    } catch (const Fault&) {
        return; // The next statistics try again, and a broker that takes nothing is given up by the keep-alive.
    }
}

void MqttTarget::setProblem(const QString& problem) {
    problem_ = problem;
    changed_.notifyAll();
    onProblemChanged();
}

Async<> MqttTarget::stayConnected() {
    Backoff backoff(500ms, 15s);
    while (true) {
        const TimePoint start = now();
        const Result<> ending = co_await attempt([this]() -> Async<> {
            const auto session = std::make_shared<MqttSession>(uplink_, clientId_, base_ + "/status");
            co_await finally(serve(session), session->close());
        });
        setProblem(ending.errorAs<TimeoutError>() ? "the broker gave no answer within " + spoken(connectLimit_)
                                                  : explain(ending.error()));
        if (now() - start > 1min)
            backoff.reset();
        co_await sleep(backoff.next(), "the next try");
    }
}

Async<> MqttTarget::serve(std::shared_ptr<MqttSession> session) {
    co_await timeout("broker", connectLimit_, session->connected());
    for (const auto& [topic, payload] : states_)
        session->publishState(topic, payload);
    session_ = session;
    const auto forget = qScopeGuard([this] { session_.reset(); });
    try {
        for (setProblem({}); true;)
            setProblem(co_await session->nextVerdictOnStates(*problem_));
    } catch (const Cancelled& cancelled) {
        if (cancelled.request().reason.cause != Cause::User) // It is no edit, so the will need not be waited for.
            setState(base_ + "/status", "offline");
        throw;
    }
}

Async<> MqttTarget::send(Delivery delivery) {
    // The topic holds one picture, and an older one must not replace it.
    if (delivery.file.made < newestSent_[delivery.file.camera])
        throw Superseded();
    const QByteArray jpeg = co_await onThread("the snapshot", [path = delivery.localPath] {
        QFile file(path);
        if (!file.open(QIODevice::ReadOnly))
            throw Refusal(Fault::Step::Disk, "cannot read " + path + ": " + file.errorString(), !file.exists());
        return file.readAll();
    });
    while (!session_) {
        if (!problem_.value_or("").isEmpty())
            throw Fault(Fault::Step::Connection, *problem_);
        co_await changed_.wait("the broker");
    }
    const auto session = session_;
    co_await session->send(topicOf(delivery.file.camera, "snapshot"), jpeg);
    newestSent_[delivery.file.camera] = delivery.file.made;
}

Async<> MqttTarget::test() {
    MqttSession session(uplink_, {}, {});
    co_await finally(session.connected(), session.close());
}

} // namespace watchpost
