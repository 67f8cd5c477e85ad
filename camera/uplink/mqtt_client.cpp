#include "camera/uplink/mqtt_client.h"

#include "camera/base/fault.h"

#include <mosquitto.h>
#include <mqtt_protocol.h>

#include <array>

#include <poll.h>

namespace watchpost {
namespace {

using Step = Fault::Step;

constexpr int keepAliveSeconds = 15;
constexpr int idleMilliseconds = 1000;
/// During a TLS handshake libmosquitto does not tell truly whether it waits to write, so it is simply asked again.
constexpr int connectingMilliseconds = 20;

struct Properties {
    explicit Properties(int identifier) {
        mosquitto_property_add_int32(&list, identifier, MqttClient::willDelaySeconds);
    }
    Properties(const Properties&) = delete;
    Properties& operator=(const Properties&) = delete;
    ~Properties() { mosquitto_property_free_all(&list); }
    mosquitto_property* list = nullptr;
};

} // namespace

MqttClient::MqttClient(Setup setup, std::function<void(int, int)> onAnswer)
    : setup_(std::move(setup)), onAnswer_(std::move(onAnswer)), client_(nullptr, mosquitto_destroy) {
    [[maybe_unused]] static const int started = mosquitto_lib_init();
    dial();
}

void MqttClient::dial() {
    const Address& address = setup_.address;
    const bool resumable = version5_ && !setup_.clientId.isEmpty();
    answer_ = -1;
    client_.reset(
        mosquitto_new(setup_.clientId.isEmpty() ? nullptr : setup_.clientId.toUtf8().constData(), !resumable, this));
    mosquitto* client = client_.get();
    check(mosquitto_int_option(client, MOSQ_OPT_PROTOCOL_VERSION, version5_ ? MQTT_PROTOCOL_V5 : MQTT_PROTOCOL_V311));
    mosquitto_connect_callback_set(
        client, [](mosquitto*, void* self, int code) { static_cast<MqttClient*>(self)->answer_ = code; });
    mosquitto_publish_v5_callback_set(client,
                                      [](mosquitto*, void* self, int packet, int reason, const mosquitto_property*) {
                                          static_cast<MqttClient*>(self)->onAnswer_(packet, reason);
                                      });
    if (!setup_.willTopic.isEmpty()) {
        Properties delay(MQTT_PROP_WILL_DELAY_INTERVAL);
        check(mosquitto_will_set_v5(client, setup_.willTopic.toUtf8().constData(), 7, "offline", 1, true,
                                    resumable ? delay.list : nullptr));
        if (resumable)
            delay.list = nullptr; // The client owns the list now.
    }
    if (!address.username.isEmpty())
        check(mosquitto_username_pw_set(client, address.username.toUtf8().constData(),
                                        address.password.toUtf8().constData()));
    const bool secure = address.scheme == "mqtts";
    if (secure)
        check(mosquitto_int_option(client, MOSQ_OPT_TLS_USE_OS_CERTS, 1));

    const QByteArray host = QString(address.host).remove('[').remove(']').toUtf8();
    const int port = address.port > 0 ? address.port : (secure ? 8883 : 1883);
    // Only the blocking call takes properties. It keeps them for the next call, even when it has no host to dial.
    if (const Properties expiry(MQTT_PROP_SESSION_EXPIRY_INTERVAL); resumable)
        mosquitto_connect_bind_v5(client, nullptr, port, keepAliveSeconds, nullptr, expiry.list);
    check(mosquitto_connect_async(client, host.constData(), port, keepAliveSeconds));
}

void MqttClient::check(int code) const {
    // libmosquitto 2.0.21 does not tell a refused connection from a failure of TLS.
    if (code == MOSQ_ERR_TLS && answer_ < 0)
        throw Fault(Step::Connection, "the broker refused the connection, or TLS failed; check port and certificate");
    if (answer_ == CONNACK_REFUSED_BAD_USERNAME_PASSWORD || answer_ == CONNACK_REFUSED_NOT_AUTHORIZED ||
        answer_ == MQTT_RC_BAD_USERNAME_OR_PASSWORD || answer_ == MQTT_RC_NOT_AUTHORIZED)
        throw Fault(Step::Login, "the broker rejected the login");
    if (answer_ > 0)
        throw Fault(Step::Connection, "the broker: " + QString(version5_ ? mosquitto_reason_string(answer_)
                                                                         : mosquitto_connack_string(answer_)));
    if (code != MOSQ_ERR_SUCCESS)
        throw Fault(Step::Connection, "the broker: " + QString(mosquitto_strerror(code)));
}

void MqttClient::turn(int wakeDescriptor) {
    mosquitto* client = client_.get();
    const bool writing = connected() && mosquitto_want_write(client);
    std::array<pollfd, 2> waits{
        {{mosquitto_socket(client), static_cast<short>(POLLIN | POLLRDHUP | (writing ? POLLOUT : 0)), 0},
         {wakeDescriptor, POLLIN, 0}}};
    poll(waits.data(), waits.size(), connected() ? idleMilliseconds : connectingMilliseconds);

    int code = mosquitto_loop_read(client, 1);
    for (const auto step : {+[](mosquitto* one) { return mosquitto_loop_write(one, 1); }, mosquitto_loop_misc})
        code = code == MOSQ_ERR_SUCCESS ? step(client) : code;

    // An older broker refuses the version, or just hangs up.
    const bool tooNew =
        answer_ == MQTT_RC_UNSUPPORTED_PROTOCOL_VERSION || answer_ == CONNACK_REFUSED_PROTOCOL_VERSION ||
        (answer_ < 0 && (code == MOSQ_ERR_CONN_LOST || code == MOSQ_ERR_PROTOCOL || code == MOSQ_ERR_MALFORMED_PACKET));
    if (tooNew && version5_) {
        version5_ = false;
        dial();
        return;
    }
    check(code);
    // libmosquitto takes a TLS connection that has failed for one that is still being made.
    if (!connected() && (waits[0].revents & (POLLERR | POLLHUP | POLLRDHUP)) != 0)
        throw Fault(Step::Connection, "the broker refused or closed the connection");
}

int MqttClient::publish(const QByteArray& topic, const QByteArray& payload) {
    int packet = 0;
    const int code = mosquitto_publish(client_.get(), &packet, topic.constData(), static_cast<int>(payload.size()),
                                       payload.constData(), 1, true);
    if (code == MOSQ_ERR_OVERSIZE_PACKET)
        return 0;
    check(code);
    return packet;
}

void MqttClient::subscribe(const QByteArray& pattern, std::function<void(const QByteArray&)> take) {
    onMessage_ = std::move(take);
    mosquitto_message_callback_set(client_.get(), [](mosquitto*, void* self, const mosquitto_message* message) {
        static_cast<MqttClient*>(self)->onMessage_({static_cast<const char*>(message->payload), message->payloadlen});
    });
    check(mosquitto_subscribe(client_.get(), nullptr, pattern.constData(), 0));
}

void MqttClient::subscribeToOrders(const QByteArrayList& patterns,
                                   std::function<void(const QByteArray&, const QByteArray&)> take) {
    onOrder_ = std::move(take);
    // What comes before the broker has answered was kept for us from an earlier connection.
    mosquitto_subscribe_callback_set(client_.get(), [](mosquitto*, void* self, int, int, const int*) {
        static_cast<MqttClient*>(self)->subscribed_ = true;
    });
    mosquitto_message_callback_set(client_.get(), [](mosquitto*, void* self, const mosquitto_message* message) {
        if (const auto* client = static_cast<MqttClient*>(self); client->subscribed_ && !message->retain)
            client->onOrder_(message->topic, {static_cast<const char*>(message->payload), message->payloadlen});
    });
    const int options = version5_ ? MQTT_SUB_OPT_RETAIN_AS_PUBLISHED | MQTT_SUB_OPT_SEND_RETAIN_NEVER : 0;
    for (const QByteArray& pattern : patterns) // Orders come at most once, so that the broker repeats none.
        check(mosquitto_subscribe_v5(client_.get(), nullptr, pattern.constData(), 0, options, nullptr));
}

} // namespace watchpost
