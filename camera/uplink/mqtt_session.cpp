#include "camera/uplink/mqtt_session.h"

#include "camera/base/descriptor.h"
#include "camera/uplink/mqtt_client.h"
#include "camera/uplink/target.h"
#include "core/thread_condition.h"

#include <mosquitto.h>
#include <mqtt_protocol.h>

#include <thread>

#include <sys/eventfd.h>

namespace watchpost {
namespace {

constexpr qsizetype mostBytesWaiting = 64 * 1024 * 1024;
constexpr Duration timeForLastWords = 200ms;
constexpr qsizetype longestOrder = 1000;

QString refusalOf(const QString& topic, int reason) {
    return "the broker refused " + topic + ": " + QString(mosquitto_reason_string(reason)).toLower();
}

} // namespace

/// The part of the session that its thread owns.
class MqttSession::Link {
public:
    Link(ThreadChannel<Answer>::Sender answers, ThreadChannel<Order>::Sender orders, QByteArrayList orderPatterns)
        : answers_(std::move(answers)), orders_(std::move(orders)), orderPatterns_(std::move(orderPatterns)) {}

    void run(const UplinkSettings& uplink, const QString& clientId, const QString& willTopic,
             const std::stop_token& stop) {
        answers_.closeAfter(
            [&] { converse({Address::ofUplink(uplink.url).loggedInWith(uplink.access), clientId, willTopic}, stop); });
    }

    void add(std::shared_ptr<Message> message) {
        const std::scoped_lock lock(mutex_);
        queue_.push_back(std::move(message));
        eventfd_write(wake_.get(), 1);
    }

private:
    void converse(MqttClient::Setup setup, const std::stop_token& stop) {
        const std::stop_callback interrupt(stop, [this] { eventfd_write(wake_.get(), 1); });
        MqttClient client(std::move(setup), [this](int packet, int reason) {
            if (const auto sent = sent_.extract(packet))
                answers_.trySend({sent.mapped(), reason});
        });
        for (bool connected = false; !stop.stop_requested();) {
            sendQueued(client);
            client.turn(wake_.get());
            eventfd_t rings = 0;
            eventfd_read(wake_.get(), &rings);
            if (client.connected() && !connected) {
                connected = true;
                client.subscribeToOrders(orderPatterns_, [this](const QByteArray& topic, const QByteArray& payload) {
                    orders_.trySend({topic, QString::fromUtf8(payload.left(longestOrder)).trimmed()});
                });
                answers_.trySend({});
            }
        }
        // Closing with an answer unread would reset the connection, and the broker might drop the last message.
        sendQueued(client);
        eventfd_write(wake_.get(), 1);
        for (const TimePoint end = now() + timeForLastWords; !sent_.empty() && now() < end; pauseUntil(now() + 2ms, {}))
            client.turn(wake_.get());
    }

    void sendQueued(MqttClient& client) {
        if (!client.connected())
            return;
        std::unique_lock lock(mutex_);
        const auto messages = std::exchange(queue_, {});
        lock.unlock();
        for (const auto& message : messages) {
            if (const int packet = client.publish(message->topic.toUtf8(), message->payload); packet != 0)
                sent_[packet] = message;
            else
                answers_.trySend({message, MQTT_RC_PACKET_TOO_LARGE});
        }
    }

    ThreadChannel<Answer>::Sender answers_;
    ThreadChannel<Order>::Sender orders_;
    QByteArrayList orderPatterns_;
    Descriptor wake_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    std::map<int, std::shared_ptr<Message>> sent_; ///< The messages that await an answer, by packet number.
    std::mutex mutex_;
    std::vector<std::shared_ptr<Message>> queue_;
};

MqttSession::MqttSession(const UplinkSettings& uplink, const QString& clientId, const QString& willTopic,
                         const QByteArrayList& orderPatterns)
    : link_(std::make_shared<Link>(answers_.sender(), orders_.sender(), orderPatterns)),
      thread_("the broker", std::bind_front(&Link::run, link_, uplink, clientId, willTopic)) {}

Async<> MqttSession::takeAnswer(std::string_view waitName) {
    Answer answer;
    try {
        answer = (co_await answers_.receive(waitName)).value();
    } catch (const std::exception&) {
        error_ = std::current_exception();
        answered_.notifyAll();
        throw;
    }
    if (Message* message = answer.message.get()) {
        --waiting_;
        bytesWaiting_ -= message->payload.size();
        message->reason = answer.reason;
        if (message->isState && answer.reason >= MQTT_RC_UNSPECIFIED)
            refusedStates_[message->topic] = refusalOf(message->topic, answer.reason);
        else
            refusedStates_.erase(message->topic);
        answered_.notifyAll();
    }
}

Async<> MqttSession::connected() { return takeAnswer("the broker"); }

Async<QString> MqttSession::nextVerdictOnStates(QString known) {
    while (refusedStates_.empty() == known.isEmpty())
        co_await takeAnswer("the broker to hang up");
    co_return refusedStates_.empty() ? QString() : refusedStates_.begin()->second;
}

std::shared_ptr<MqttSession::Message> MqttSession::publish(Message message) {
    if (waiting_ >= mostWaiting || bytesWaiting_ > mostBytesWaiting)
        throw Fault(Fault::Step::Stream, "the broker is not taking messages");
    ++waiting_;
    bytesWaiting_ += message.payload.size();
    auto shared = std::make_shared<Message>(std::move(message));
    link_->add(shared);
    return shared;
}

Async<> MqttSession::send(QString topic, QByteArray payload) {
    const auto message = publish({topic, payload});
    while (!message->reason) {
        if (error_)
            std::rethrow_exception(error_);
        co_await answered_.wait("the broker");
    }
    if (const int reason = *message->reason; reason >= MQTT_RC_UNSPECIFIED)
        throw Refusal(Fault::Step::Path, refusalOf(topic, reason),
                      reason != MQTT_RC_QUOTA_EXCEEDED && reason != MQTT_RC_UNSPECIFIED);
}

void MqttSession::publishState(const QString& topic, const QByteArray& payload) { publish({topic, payload, true}); }

} // namespace watchpost
