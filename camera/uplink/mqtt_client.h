// libmosquitto's client, driven by poll(), since its own loop uses select() and fails from descriptor 1,024. It speaks
// MQTT 5, which tells of a refused message, and 3.1.1 to a broker that does not. Calls block and throw a `Fault`; use
// each object on one thread.
#pragma once

#include "camera/base/address.h"

#include <QByteArrayList>
#include <functional>
#include <memory>

struct mosquitto;

namespace watchpost {

class MqttClient {
public:
    /// A station that is back within this time, as after an edit, is never seen offline.
    static constexpr int willDelaySeconds = 3;

    struct Setup {
        Address address;
        QString clientId; ///< If the id is empty, a random id is used.

        /// If this topic is given, the broker sets it to "offline" when the connection ends, however it ends.
        QString willTopic;
    };

    /// `onAnswer` gets each message's packet number and MQTT 5 reason code.
    MqttClient(Setup setup, std::function<void(int, int)> onAnswer);

    /// Waits a moment for the network or for the descriptor to be readable, and does what there is to do.
    void turn(int wakeDescriptor);
    [[nodiscard]] bool connected() const { return answer_ == 0; }
    /// Publishes a retained message, to be delivered at least once. Returns the packet number, or 0 for a message that
    /// is larger than the broker takes.
    int publish(const QByteArray& topic, const QByteArray& payload);
    /// Call `subscribe` or `subscribeToOrders` once the client is connected, and never both. `take` gets the payloads.
    void subscribe(const QByteArray& pattern, std::function<void(const QByteArray&)> take);
    /// `take` gets only what is published from now on, and nothing that is retained.
    void subscribeToOrders(const QByteArrayList& patterns,
                           std::function<void(const QByteArray& topic, const QByteArray& payload)> take);

private:
    void dial();
    void check(int code) const;

    Setup setup_;
    std::function<void(int, int)> onAnswer_;
    std::function<void(const QByteArray&)> onMessage_;
    std::function<void(const QByteArray&, const QByteArray&)> onOrder_;
    std::unique_ptr<mosquitto, void (*)(mosquitto*)> client_;
    bool version5_ = true;
    bool subscribed_ = false;
    int answer_ = -1; ///< The broker's answer to our CONNECT; -1 until it has come.
};

} // namespace watchpost
