#include "camera/uplink/mqtt_target.h"

#include "camera/base/address.h"
#include "camera/base/backoff.h"
#include "camera/base/words.h"
#include "camera/uplink/announcements.h"
#include "camera/uplink/mqtt_session.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"
#include "core/thread_pool.h"

#include <QCryptographicHash>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QScopeGuard>
#include <QSysInfo>

namespace watchpost {

namespace {

QString idOf(const QString& text) {
    return QCryptographicHash::hash(text.toUtf8(), QCryptographicHash::Sha256).toHex().left(16);
}

/// With no model, only a camera's own detector gives labels, and it knows only "person" and "car".
QStringList labelsOf(const CameraSettings& camera, const Settings& station) {
    QStringList labels = camera.objects;
    if (station.model.isEmpty())
        labels.removeIf(
            [&](const QString& label) { return !camera.usesOwnEvents() || (label != "person" && label != "car"); });
    return labels;
}

} // namespace

MqttTarget::MqttTarget(UplinkSettings uplink, const Settings& station, const QString& dataFolder)
    : uplink_(std::move(uplink)), station_(station.stationName()) {
    base_ = topicPrefixOf(uplink_) + '/' + safeName(station_);
    states_[base_ + "/status"] = "online";

    // The client id is the same each time, so that a new connection ends the old one and its will. Any other client
    // with this id would end ours, so a station's brokers are told apart by their place in the list. Every broker takes
    // 23 letters and digits.
    const auto place = std::ranges::find(station.uplinks, uplink_.name, &UplinkSettings::name);
    const auto rank =
        std::count_if(station.uplinks.begin(), place, [](const UplinkSettings& other) { return other.isBroker(); });
    clientId_ = "wp" + idOf(QStringList{QSysInfo::machineUniqueId(), QSysInfo::machineHostName(), dataFolder, base_,
                                        QString::number(rank)}
                                .join('\n'));
    MqttTarget::follow(station);
    if (uplink_.commands)
        announceCommands();
}

void MqttTarget::follow(const Settings& station) {
    budgets_.set(station.limits);
    if (station.api || states_.contains(base_ + "/api"))
        setState(base_ + "/api", announcementOf(station));
    const QStringList before = std::exchange(cameras_, {});
    for (const CameraSettings& camera : station.cameras) {
        if (camera.origin != Origin::Demo)
            announce(camera, labelsOf(camera, station), !station.model.isEmpty());
    }
    for (const QString& camera : before)
        withdraw(camera);
}

/// Home Assistant's ids are ASCII, and must not collide between stations.
QString MqttTarget::deviceOf(const QString& camera) const { return "watchpost_" + idOf(topicOf(camera, "")); }

QString MqttTarget::discoveryTopicOf(const QString& camera, const char* component, const QString& entity) const {
    return QString("homeassistant/%1/%2/%3/config").arg(component, deviceOf(camera), safeName(entity).toLower());
}

void MqttTarget::announce(const CameraSettings& camera, const QStringList& labels, bool counts) {
    const QString& id = cameras_.emplace_back(camera.id());
    const auto entity = [&](const char* component, const QString& name, QJsonObject config, QString key = {}) {
        key = key.isEmpty() ? name : key;
        config["name"] = name;
        config["unique_id"] = deviceOf(id) + '_' + safeName(key).toLower();
        config["availability"] =
            QJsonArray{QJsonObject{{"topic", base_ + "/status"}}, QJsonObject{{"topic", topicOf(id, "status")}}};
        config["availability_mode"] = "all";
        config["device"] = QJsonObject{{"identifiers", QJsonArray{deviceOf(id)}},
                                       {"name", station_ + ' ' + camera.name},
                                       {"manufacturer", "Watchpost"}};
        setState(discoveryTopicOf(id, component, key), QJsonDocument(config).toJson(QJsonDocument::Compact));
    };
    entity("binary_sensor", "Motion", {{"device_class", "motion"}, {"state_topic", topicOf(id, "motion")}});
    entity("camera", "Snapshot", {{"topic", topicOf(id, "snapshot")}});
    const QStringList before = std::exchange(labels_[id], labels);
    for (const QString& label : before) {
        if (!labels.contains(label))
            withdrawLabel(id, label);
    }
    for (const QString& label : labels) {
        entity("binary_sensor", capitalised(label),
               {{"device_class", "occupancy"}, {"state_topic", topicOfLabel(id, label)}});
        if (const QString topic = topicOfLabel(id, label); !states_.contains(topic) || states_[topic].isEmpty())
            setState(topic, "OFF");
    }
    std::set<QString> countTopics;
    const auto count = [&](const char* group, const QString& name, const QString& title) {
        const QString topic = topicOfCount(id, group, name);
        entity("sensor", title, {{"state_class", "measurement"}, {"state_topic", topic}}, idOf(topic));
        countTopics.insert(topic);
        if (!states_.contains(topic) || states_[topic].isEmpty())
            setState(topic, "0");
    };
    for (const QString& label : counts ? labels : QStringList())
        count("counts/", label, capitalised(label) + " count");
    for (const PlaceSettings& place : camera.places) {
        if (!place.isLine() && counts && !labels.isEmpty())
            count("areas/", place.name, "In " + place.name);
    }
    keepOnlyCounts(id, std::move(countTopics));
    // If the camera was withdrawn, a reconnect must not clear its picture again.
    states_.erase(topicOf(id, "snapshot"));
}

void MqttTarget::announceCommands() {
    const auto entity = [this](const char* component, const char* key, QJsonObject config) {
        config["unique_id"] = deviceOf({}) + '_' + key;
        config["availability_topic"] = base_ + "/status";
        config["device"] =
            QJsonObject{{"identifiers", QJsonArray{deviceOf({})}}, {"name", station_}, {"manufacturer", "Watchpost"}};
        setState(discoveryTopicOf({}, component, key), QJsonDocument(config).toJson(QJsonDocument::Compact));
    };
    entity("select", "mode",
           {{"name", "Mode"},
            {"options", QJsonArray::fromStringList(wordsOf<Mode>())},
            {"state_topic", base_ + "/mode"},
            {"command_topic", base_ + "/mode/set"}});
    entity("button", "quiet",
           {{"name", "Quiet for an hour"}, {"command_topic", base_ + "/quiet/set"}, {"payload_press", "3600"}});
}

void MqttTarget::withdrawCommands() {
    uplink_.commands = false;
    for (const QString& topic : {discoveryTopicOf({}, "select", "mode"), discoveryTopicOf({}, "button", "quiet"),
                                 QString(base_ + "/mode"), QString(base_ + "/quiet")})
        setState(topic, {});
}

Async<> MqttTarget::passOnOrders(std::shared_ptr<MqttSession> session) {
    using Kind = event::OrderReceived::Kind;
    const QString by = "MQTT (" + uplink_.name + ')';
    while (const auto order = co_await session->nextOrder()) {
        if (order->payload.isEmpty() || !uplink_.commands) // An empty message only clears a retained message.
            continue;
        if (order->topic == base_ + "/mode/set")
            onOrder({Kind::Mode, by, {}, order->payload});
        else if (order->topic == base_ + "/quiet/set")
            onOrder({Kind::Quiet, by, {}, order->payload});
        for (const QString& camera : std::as_const(cameras_)) {
            if (order->topic == topicOf(camera, "trigger"))
                onOrder({Kind::Trigger, by, camera, order->payload});
            else if (order->topic == topicOf(camera, "quiet/set"))
                onOrder({Kind::Quiet, by, camera, order->payload});
        }
    }
}

void MqttTarget::keepOnlyCounts(const QString& cameraId, std::set<QString> topics) {
    for (const QString& topic : countTopics_[cameraId]) {
        if (!topics.contains(topic)) {
            setState(discoveryTopicOf(cameraId, "sensor", idOf(topic)), {});
            setState(topic, {});
        }
    }
    countTopics_[cameraId] = std::move(topics);
}

void MqttTarget::setCounts(const event::Counted& counted) {
    std::map<QString, int> counts;
    for (const QString& label : counted.labels)
        ++counts[topicOfCount(counted.camera.id, "counts/", label)];
    for (const QString& area : counted.areas)
        ++counts[topicOfCount(counted.camera.id, "areas/", area)];
    for (const QString& topic : countTopics_[counted.camera.id])
        setState(topic, QByteArray::number(counts[topic]));
}

/// An empty message clears a retained topic.
void MqttTarget::withdraw(const QString& cameraId) {
    if (cameras_.contains(cameraId))
        return;
    if (const QString status = topicOf(cameraId, "status"); !states_.contains(status) || !states_[status].isEmpty())
        setState(status, "offline"); // This tells the clients that are listening now.
    setState(discoveryTopicOf(cameraId, "binary_sensor", "Motion"), {});
    setState(discoveryTopicOf(cameraId, "camera", "Snapshot"), {});
    for (const char* leaf : {"status", "motion", "snapshot"})
        setState(topicOf(cameraId, leaf), {});
    // A camera that was removed between two runs is taken to have had the usual labels.
    for (const QString& label : labels_.contains(cameraId) ? labels_[cameraId] : usualLabels()) {
        withdrawLabel(cameraId, label);
        countTopics_[cameraId].insert(topicOfCount(cameraId, "counts/", label));
    }
    keepOnlyCounts(cameraId, {});
}

void MqttTarget::withdrawLabel(const QString& cameraId, const QString& label) {
    setState(discoveryTopicOf(cameraId, "binary_sensor", label), {});
    setState(topicOfLabel(cameraId, label), {});
}

void MqttTarget::hear(const Event& event) {
    std::visit(
        [this]<class Type>(const Type& one) {
            if constexpr (std::same_as<Type, event::CameraStats>) {
                // The statistics repeat the state, which tells a target that started late.
                setSwitch(one.camera, "status", one.live ? "online" : "offline");
                setSwitch(one.camera, "motion", one.motion ? "ON" : "OFF");
            } else if constexpr (std::same_as<Type, event::CameraLive>) {
                setSwitch(one.camera, "status", "online");
            } else if constexpr (std::same_as<Type, event::CameraLost> || std::same_as<Type, event::CameraStopped>) {
                setSwitch(one.camera, "status", "offline");
            } else if constexpr (std::derived_from<Type, Activity>) {
                setActivity(one);
            } else if constexpr (std::same_as<Type, event::Counted>) {
                setCounts(one);
            } else if constexpr (std::same_as<Type, event::ModeReported>) {
                setMode(one.state);
            }
        },
        event);
}

void MqttTarget::setActivity(const Activity& activity) {
    if (activity.source == Activity::Source::Motion)
        setSwitch(activity.camera, "motion", activity.to ? "OFF" : "ON");
    else if (activity.source == Activity::Source::Object)
        setLabel(activity.camera, activity.label, !activity.to);
}

void MqttTarget::setMode(const StationMode& state) {
    if (!uplink_.commands)
        return;
    setState(base_ + "/mode", state.word().toUtf8());
    setState(base_ + "/quiet", state.quietUntil() ? "ON" : "OFF");
}

void MqttTarget::setLabel(const CameraRef& camera, const QString& label, bool seen) {
    if (cameras_.contains(camera.id) && labels_[camera.id].contains(label))
        setState(topicOfLabel(camera.id, label), seen ? "ON" : "OFF");
}

void MqttTarget::setSwitch(const CameraRef& camera, const char* leaf, const char* payload) {
    if (cameras_.contains(camera.id))
        setState(topicOf(camera.id, leaf), payload);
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
            const QByteArray base = base_.toUtf8();
            const QByteArrayList orders{base + "/+/set", base + "/+/trigger", base + "/+/quiet/set"};
            const auto session = std::make_shared<MqttSession>(uplink_, clientId_, base_ + "/status",
                                                               uplink_.commands ? orders : QByteArrayList());
            co_await finally(serve(session), session->close());
        });
        setProblem(ending.errorAs<TimeoutError>()
                       ? "the broker gave no answer within " + formatDuration(budgets_[Limit::Broker].limit())
                       : explain(ending.error()));
        if (now() - start > 1min)
            backoff.reset();
        co_await sleep(backoff.next(), "the next try");
    }
}

Async<> MqttTarget::serve(std::shared_ptr<MqttSession> session) {
    co_await timeout(budgets_[Limit::Broker], session->connected());
    for (const auto& [topic, payload] : states_)
        session->publishState(topic, payload);
    session_ = session;
    const auto forget = qScopeGuard([this] { session_.reset(); });
    try {
        co_await taskGroup("session", [&](TaskGroup& group) -> Async<> {
            group.spawn("commands", passOnOrders(session));
            for (setProblem({}); true;)
                setProblem(co_await session->nextVerdictOnStates(problem_.value_or(QString())));
        });
    } catch (const Cancelled& cancelled) {
        if (cancelled.request().reason.cause != Cause::User) // Only after an edit is the broker's will waited for.
            setState(base_ + "/status", "offline");
        throw;
    }
}

Async<QString> MqttTarget::send(Delivery delivery) {
    // The topic holds one picture, and an older one must not replace it.
    if (delivery.file.made < newestSent_[delivery.file.camera] || !cameras_.contains(delivery.file.camera))
        throw Superseded();
    const QByteArray jpeg = co_await onPool("the snapshot", [path = delivery.localPath] {
        QFile file(path);
        QByteArray bytes = file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
        if (file.error() != QFile::NoError)
            throw Refusal(Fault::Step::Disk, "cannot read " + path + ": " + file.errorString(), !file.exists());
        return bytes;
    });
    while (!session_) {
        if (!problem_.value_or("").isEmpty())
            throw Fault(Fault::Step::Connection, *problem_);
        co_await changed_.wait("the broker");
    }
    if (!cameras_.contains(delivery.file.camera))
        throw Superseded();
    const auto session = session_;
    co_await session->send(topicOf(delivery.file.camera, "snapshot"), jpeg);
    newestSent_[delivery.file.camera] = delivery.file.made;
    co_return QString();
}

Async<> MqttTarget::test() {
    MqttSession session(uplink_, {}, {});
    co_await finally(session.connected(), session.close());
}

} // namespace watchpost
