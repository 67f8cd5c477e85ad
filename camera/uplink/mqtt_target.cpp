#include "camera/uplink/mqtt_target.h"

#include "camera/backoff.h"
#include "camera/net/address.h"
#include "camera/uplink/mqtt_session.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/timeout.h"

#include <QCryptographicHash>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QScopeGuard>

namespace watchpost {

MqttTarget::MqttTarget(UplinkSettings uplink, const Settings& station)
    : uplink_(std::move(uplink)), station_(station.stationName()), connectLimit_(station.limits[Limit::Attempt]) {
    const QStringList prefix = Address::ofUplink(uplink_.url).path.split('/', Qt::SkipEmptyParts);
    base_ = (prefix.isEmpty() ? "watchpost" : prefix.join('/')) + '/' + safeName(station_);
    states_[base_ + "/status"] = "online";
    for (const CameraSettings& camera : station.cameras) {
        if (camera.origin != Origin::Demo)
            announce(camera.name);
    }
}

void MqttTarget::announce(const QString& camera) {
    // Home Assistant's ids are ASCII, and must not collide between stations.
    const QString id =
        "watchpost_" +
        QCryptographicHash::hash(topicOf(camera, "").toUtf8(), QCryptographicHash::Sha256).toHex().left(16);
    const auto entity = [&](const QString& component, const QString& name, QJsonObject config) {
        config["name"] = name;
        config["unique_id"] = id + '_' + name.toLower();
        config["availability"] =
            QJsonArray{QJsonObject{{"topic", base_ + "/status"}}, QJsonObject{{"topic", topicOf(camera, "status")}}};
        config["availability_mode"] = "all";
        config["device"] = QJsonObject{
            {"identifiers", QJsonArray{id}}, {"name", station_ + ' ' + camera}, {"manufacturer", "Watchpost"}};
        states_[QString("homeassistant/%1/%2/%3/config").arg(component, id, name.toLower())] =
            QJsonDocument(config).toJson(QJsonDocument::Compact);
    };
    entity("binary_sensor", "Motion", {{"device_class", "motion"}, {"state_topic", topicOf(camera, "motion")}});
    entity("camera", "Snapshot", {{"topic", topicOf(camera, "snapshot")}});
    states_[topicOf(camera, "status")] = "offline";
    states_[topicOf(camera, "motion")] = "OFF";
}

void MqttTarget::hear(const QString& event, const QJsonObject& fields) {
    if (!event.startsWith("camera.") && !event.startsWith("motion."))
        return;
    // The statistics repeat the state each second, which also tells a target that started late.
    const QString camera = fields["camera"].toString();
    if (event.startsWith("camera."))
        setState(topicOf(camera, "status"), fields["live"].toBool(event == "camera.live") ? "online" : "offline");
    if (event.startsWith("motion.") || fields.contains("motion"))
        setState(topicOf(camera, "motion"), fields["motion"].toBool(event == "motion.start") ? "ON" : "OFF");
}

void MqttTarget::setState(const QString& topic, const QByteArray& payload) {
    if (!states_.contains(topic) || states_[topic] == payload)
        return;
    try {
        if (session_)
            session_->publish(topic, payload);
        states_[topic] = payload;
    } catch (const Fault& fault) {
        problem_ = fault.what(); // The next statistics try again.
    }
}

Async<> MqttTarget::stayConnected() {
    Backoff backoff(500ms, 15s);
    while (true) {
        const TimePoint start = now();
        const Result<> ending = co_await attempt([this]() -> Async<> {
            const auto session = std::make_shared<MqttSession>(uplink_, base_ + "/status");
            co_await finally(serve(session), session->close());
        });
        problem_ = explain(ending.error());
        changed_.notifyAll();
        if (now() - start > 1min)
            backoff.reset();
        co_await sleep(backoff.next(), "the next try");
    }
}

Async<> MqttTarget::serve(std::shared_ptr<MqttSession> session) {
    co_await timeout("broker", connectLimit_, session->connected());
    for (const auto& [topic, payload] : states_)
        session->publish(topic, payload);
    session_ = session;
    const auto forget = qScopeGuard([this] { session_.reset(); });
    problem_.clear();
    changed_.notifyAll();
    co_await session->ended();
}

Async<> MqttTarget::send(Delivery delivery) {
    // The topic holds one picture, and an older one must not replace it.
    if (delivery.file.start < newestSent_[delivery.file.camera])
        co_return;
    const QByteArray jpeg = co_await onThread("the snapshot", [path = delivery.localPath] {
        QFile file(path);
        if (!file.open(QIODevice::ReadOnly))
            throw Refusal(Fault::Step::Disk, "cannot read " + path + ": " + file.errorString(), !file.exists());
        return file.readAll();
    });
    while (!session_) {
        if (!problem_.isEmpty())
            throw Fault(Fault::Step::Connection, problem_);
        co_await changed_.wait("the broker");
    }
    const auto session = session_;
    co_await session->acknowledged(session->publish(topicOf(delivery.file.camera, "snapshot"), jpeg));
    newestSent_[delivery.file.camera] = delivery.file.start;
}

Async<> MqttTarget::test() {
    MqttSession session(uplink_, {});
    co_await finally(session.connected(), session.close());
}

} // namespace watchpost
