// One connection to a broker, on a thread of its own. Use it from the runtime's thread.
#pragma once

#include "camera/settings/settings.h"
#include "core/thread.h"
#include "core/thread_channel.h"

namespace watchpost {

class MqttSession {
public:
    struct Order {
        QString topic;
        QString payload;
    };

    /// For `clientId` and `willTopic`, see MqttClient::Setup. The session listens for orders on the topics that fit the
    /// patterns.
    MqttSession(const UplinkSettings& uplink, const QString& clientId, const QString& willTopic,
                const QByteArrayList& orderPatterns = {});

    Async<std::optional<Order>> nextOrder() { return orders_.receive(); }

    /// `connected`, `nextVerdictOnStates` and `send` throw what ended the connection. One of the first two must be
    /// running for `send` to hear anything.
    Async<> connected();
    /// Waits until the broker refuses a state, and returns the reason, or until the broker takes every state that it
    /// had refused, and returns an empty text.
    Async<QString> nextVerdictOnStates(QString known);
    /// Waits until the broker has the message. Throws a `Refusal` if the broker will not take it.
    Async<> send(QString topic, QByteArray payload);

    /// Publishes a state without waiting. Throws a `Fault` if too many messages are waiting.
    void publishState(const QString& topic, const QByteArray& payload);
    /// Ends the connection. What has been published still goes out.
    Async<> close() { return thread_.stop(); }

private:
    class Link;

    struct Message {
        QString topic;
        QByteArray payload;
        bool isState = false;
        std::optional<int> reason; ///< MQTT 5's code, once the broker has answered.
    };
    struct Answer {
        std::shared_ptr<Message> message; ///< Null for the answer to our CONNECT.
        int reason = 0;
    };
    static constexpr std::size_t mostWaiting = 4096;

    std::shared_ptr<Message> publish(Message message);
    Async<> takeAnswer(std::string_view waitName);

    ThreadChannel<Answer> answers_{"the broker", mostWaiting + 1};
    ThreadChannel<Order> orders_{"a command", 64};
    Condition answered_;
    std::exception_ptr error_;
    std::size_t waiting_ = 0;
    qsizetype bytesWaiting_ = 0;
    std::map<QString, QString> refusedStates_; ///< Why the broker has refused each state, by topic.
    std::shared_ptr<Link> link_;
    Thread thread_;
};

} // namespace watchpost
