#include "camera/uplink/mqtt_session.h"

#include "camera/base/descriptor.h"
#include "camera/uplink/mqtt_client.h"
#include "camera/uplink/target.h"

#include <mosquitto.h>
#include <mqtt_protocol.h>

#include <mutex>
#include <thread>

#include <sys/eventfd.h>

namespace watchpost {
namespace {

using Step = Fault::Step;

constexpr std::size_t mostWaiting = 2048;
constexpr qsizetype mostBytesWaiting = 64 * 1024 * 1024;
constexpr int unanswered = -1;
constexpr Duration timeForLastWords = 200ms;

struct Message {
    QByteArray topic;
    QByteArray payload;
    bool isState = false;
    std::atomic<int> reason = unanswered;
};

QString refusalOf(const Message& message) {
    return "the broker refused " + QString::fromUtf8(message.topic) + ": " +
           QString(mosquitto_reason_string(message.reason)).toLower();
}

} // namespace

/// What the thread owns.
class MqttSession::Link {
public:
    explicit Link(Doorbell::Ringer ring) : ring_(std::move(ring)) {}

    void run(const UplinkSettings& uplink, const QString& clientId, const QString& willTopic,
             const std::stop_token& stop) {
        try {
            converse({Address::ofUplink(uplink.url).loggedInWith(uplink.access), clientId, willTopic}, stop);
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            error_ = std::current_exception();
        }
        ring_();
    }

    std::shared_ptr<const Message> add(const QString& topic, const QByteArray& payload, bool isState) {
        const std::scoped_lock lock(mutex_);
        if (waiting_ >= mostWaiting || bytesWaiting_ > mostBytesWaiting)
            throw Fault(Step::Stream, "the broker is not taking messages");
        ++waiting_;
        bytesWaiting_ += payload.size();
        eventfd_write(wake_.get(), 1);
        return queue_.emplace_back(std::make_shared<Message>(topic.toUtf8(), payload, isState));
    }

    /// Empty if it has taken them all.
    QString refusalOfStates() {
        const std::scoped_lock lock(mutex_);
        return refusedStates_.empty() ? QString() : refusedStates_.begin()->second;
    }

    void throwIfEnded() {
        const std::scoped_lock lock(mutex_);
        if (error_)
            std::rethrow_exception(error_);
    }

    std::atomic<bool> connected = false;

private:
    void converse(MqttClient::Setup setup, const std::stop_token& stop) {
        const std::stop_callback interrupt(stop, [this] { eventfd_write(wake_.get(), 1); });
        MqttClient client(std::move(setup), [this](int packet, int reason) {
            if (const auto sent = sent_.extract(packet))
                noteAnswer(*sent.mapped(), reason);
        });
        while (!stop.stop_requested()) {
            eventfd_t rings = 0;
            eventfd_read(wake_.get(), &rings);
            sendQueued(client);
            if (!stop.stop_requested())
                client.turn(wake_.get());
            if (client.connected() && !connected.exchange(true))
                ring_();
        }
        // Closing with an answer unread would reset the connection, and the broker might drop the last message.
        sendQueued(client);
        eventfd_write(wake_.get(), 1);
        for (const TimePoint end = std::chrono::steady_clock::now() + timeForLastWords;
             !sent_.empty() && std::chrono::steady_clock::now() < end; std::this_thread::sleep_for(2ms))
            client.turn(wake_.get());
    }

    void sendQueued(MqttClient& client) {
        if (!client.connected())
            return;
        std::unique_lock lock(mutex_);
        const auto messages = std::exchange(queue_, {});
        lock.unlock();
        for (const auto& message : messages) {
            if (const int packet = client.publish(message->topic, message->payload); packet != 0)
                sent_[packet] = message;
            else
                noteAnswer(*message, MQTT_RC_PACKET_TOO_LARGE);
        }
    }

    void noteAnswer(Message& message, int reason) {
        const std::scoped_lock lock(mutex_);
        --waiting_;
        bytesWaiting_ -= message.payload.size();
        message.reason = reason;
        if (message.isState && reason >= MQTT_RC_UNSPECIFIED)
            refusedStates_[message.topic] = refusalOf(message);
        else
            refusedStates_.erase(message.topic);
        ring_();
    }

    Doorbell::Ringer ring_;
    Descriptor wake_{eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    std::map<int, std::shared_ptr<Message>> sent_; ///< By packet number.
    std::mutex mutex_;
    std::vector<std::shared_ptr<Message>> queue_;
    std::size_t waiting_ = 0;
    qsizetype bytesWaiting_ = 0;
    std::map<QByteArray, QString> refusedStates_;
    std::exception_ptr error_;
};

MqttSession::MqttSession(const UplinkSettings& uplink, const QString& clientId, const QString& willTopic)
    : link_(std::make_shared<Link>(bell_.ringer())),
      thread_("the broker", std::bind_front(&Link::run, link_, uplink, clientId, willTopic)) {}

Async<> MqttSession::until(std::string_view waitName, std::function<bool()> holds) {
    while (!holds()) {
        link_->throwIfEnded();
        co_await bell_.wait(waitName);
    }
}

Async<> MqttSession::connected() {
    return until("the broker", [this] { return link_->connected.load(); });
}

Async<QString> MqttSession::nextVerdictOnStates(QString known) {
    co_await until("the broker to hang up", [&] { return link_->refusalOfStates().isEmpty() != known.isEmpty(); });
    co_return link_->refusalOfStates();
}

Async<> MqttSession::send(QString topic, QByteArray payload) {
    const auto message = link_->add(topic, payload, false);
    co_await until("the broker", [&] { return message->reason != unanswered; });
    if (message->reason >= MQTT_RC_UNSPECIFIED)
        throw Refusal(Step::Path, refusalOf(*message),
                      message->reason != MQTT_RC_QUOTA_EXCEEDED && message->reason != MQTT_RC_UNSPECIFIED);
}

void MqttSession::publishState(const QString& topic, const QByteArray& payload) { link_->add(topic, payload, true); }

} // namespace watchpost
