// One connection to a broker, on a thread of its own. Use it from the runtime's thread.
#pragma once

#include "camera/settings/settings.h"
#include "core/thread.h"

namespace watchpost {

class MqttSession {
public:
    /// See MqttClient::Setup.
    MqttSession(const UplinkSettings& uplink, const QString& clientId, const QString& willTopic);

    /// These throw what ended the connection.
    Async<> connected();
    /// Until the broker refuses a state, with the reason, or takes every one that it had refused, with none.
    Async<QString> nextVerdictOnStates(QString known);
    /// Until the broker has it. Throws a `Refusal` if it will not.
    Async<> send(QString topic, QByteArray payload);

    /// Does not wait. Throws a `Fault` if too many are waiting.
    void publishState(const QString& topic, const QByteArray& payload);
    /// What has been published still goes out.
    Async<> close() { return thread_.stop(); }

private:
    class Link;

    Async<> until(std::string_view waitName, std::function<bool()> holds);

    Doorbell bell_;
    std::shared_ptr<Link> link_;
    Thread thread_;
};

} // namespace watchpost
