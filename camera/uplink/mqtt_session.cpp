#include "camera/uplink/mqtt_session.h"

#include "camera/fault.h"
#include "camera/net/address.h"

#include <mosquitto.h>

#include <mutex>
#include <set>

namespace watchpost {
namespace {

using Step = Fault::Step;

constexpr int keepAliveSeconds = 15;
constexpr int pollMilliseconds = 50;
constexpr std::size_t mostWaiting = 2048;
constexpr qsizetype mostBytesWaiting = 64 * 1024 * 1024;

} // namespace

/// What the thread owns.
class MqttSession::Link {
public:
    explicit Link(Doorbell::Ringer ring) : ring_(std::move(ring)) {}

    void run(const UplinkSettings& uplink, const QString& willTopic, const std::stop_token& stop) {
        try {
            converse(uplink, willTopic, stop);
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            error_ = std::current_exception();
        }
        ring_();
    }

    qint64 add(const QString& topic, const QByteArray& payload) {
        const std::scoped_lock lock(mutex_);
        if (unacknowledged_.size() >= mostWaiting || bytesWaiting_ > mostBytesWaiting)
            throw Fault(Step::Stream, "the broker is not taking messages");
        queue_.push_back({++lastMessage_, topic.toUtf8(), payload});
        bytesWaiting_ += unacknowledged_[lastMessage_] = payload.size();
        return lastMessage_;
    }

    bool isAcknowledged(qint64 message) {
        const std::scoped_lock lock(mutex_);
        return !unacknowledged_.contains(message);
    }

    void throwIfEnded() {
        const std::scoped_lock lock(mutex_);
        if (error_)
            std::rethrow_exception(error_);
    }

    /// -1 until the broker has answered, and 0 if it let us in.
    std::atomic<int> answer = -1;

private:
    struct Message {
        qint64 id;
        QByteArray topic;
        QByteArray payload;
    };

    void check(int code) const {
        constexpr int badLogin = 4;
        constexpr int notAuthorised = 5;
        if (answer == badLogin || answer == notAuthorised)
            throw Fault(Step::Login, "the broker rejected the login");
        if (code != MOSQ_ERR_SUCCESS)
            throw Fault(Step::Connection, "the broker: " + QString(answer > 0 ? mosquitto_connack_string(answer)
                                                                              : mosquitto_strerror(code)));
    }

    void converse(const UplinkSettings& uplink, const QString& willTopic, const std::stop_token& stop) {
        [[maybe_unused]] static const int started = mosquitto_lib_init();
        const Address address = Address::ofUplink(uplink.url).loggedInWith(uplink.access);
        const bool secure = address.scheme == "mqtts";
        // Leaving with no DISCONNECT is what has the broker publish the will.
        const std::unique_ptr<mosquitto, void (*)(mosquitto*)> client(mosquitto_new(nullptr, true, this),
                                                                      mosquitto_destroy);
        mosquitto_connect_callback_set(client.get(), [](mosquitto*, void* self, int code) {
            static_cast<Link*>(self)->answer = code;
            static_cast<Link*>(self)->ring_();
        });
        mosquitto_publish_callback_set(client.get(), [](mosquitto*, void* self, int packet) {
            static_cast<Link*>(self)->noteAcknowledged(packet);
        });
        if (!willTopic.isEmpty())
            check(mosquitto_will_set(client.get(), willTopic.toUtf8().constData(), 7, "offline", 1, true));
        if (!address.username.isEmpty())
            check(mosquitto_username_pw_set(client.get(), address.username.toUtf8().constData(),
                                            address.password.toUtf8().constData()));
        if (secure)
            check(mosquitto_int_option(client.get(), MOSQ_OPT_TLS_USE_OS_CERTS, 1));
        const int standardPort = secure ? 8883 : 1883;
        check(mosquitto_connect_async(client.get(), QString(address.host).remove('[').remove(']').toUtf8().constData(),
                                      address.port < 0 ? standardPort : address.port, keepAliveSeconds));
        for (bool last = false; !last;) {
            last = stop.stop_requested();
            if (answer == 0)
                sendQueued(client.get());
            check(mosquitto_loop(client.get(), last ? 0 : pollMilliseconds, 1));
        }
    }

    void sendQueued(mosquitto* client) {
        std::unique_lock lock(mutex_);
        const std::vector<Message> messages = std::exchange(queue_, {});
        lock.unlock();
        for (const Message& message : messages) {
            int packet = 0;
            check(mosquitto_publish(client, &packet, message.topic.constData(),
                                    static_cast<int>(message.payload.size()), message.payload.constData(), 1, true));
            messageByPacket_[packet] = message.id;
        }
    }

    void noteAcknowledged(int packet) {
        const std::scoped_lock lock(mutex_);
        if (const auto sent = messageByPacket_.extract(packet))
            bytesWaiting_ -= unacknowledged_.extract(sent.mapped()).mapped();
        ring_();
    }

    Doorbell::Ringer ring_;
    std::map<int, qint64> messageByPacket_;
    std::mutex mutex_;
    std::vector<Message> queue_;
    std::map<qint64, qsizetype> unacknowledged_;
    qsizetype bytesWaiting_ = 0;
    qint64 lastMessage_ = 0;
    std::exception_ptr error_;
};

MqttSession::MqttSession(const UplinkSettings& uplink, const QString& willTopic)
    : link_(std::make_shared<Link>(bell_.ringer())),
      thread_("the broker", std::bind_front(&Link::run, link_, uplink, willTopic)) {}

Async<> MqttSession::until(std::string_view waitName, std::function<bool()> holds) {
    while (!holds()) {
        link_->throwIfEnded();
        co_await bell_.wait(waitName);
    }
}

Async<> MqttSession::connected() {
    return until("the broker", [this] { return link_->answer == 0; });
}

Async<> MqttSession::ended() {
    return until("the broker to hang up", [] { return false; });
}

Async<> MqttSession::acknowledged(qint64 message) {
    return until("the broker", [this, message] { return link_->isAcknowledged(message); });
}

qint64 MqttSession::publish(const QString& topic, const QByteArray& payload) { return link_->add(topic, payload); }

} // namespace watchpost
