// One connection to a broker, through libmosquitto on a thread of its own. Use it from the runtime's thread.
#pragma once

#include "camera/settings/settings.h"
#include "core/thread.h"

namespace watchpost {

class MqttSession {
public:
    /// If `willTopic` is given, the broker sets it to "offline" when this ends, however it ends.
    MqttSession(const UplinkSettings& uplink, const QString& willTopic);

    /// These throw what ended the connection.
    Async<> connected();
    Async<> ended();
    Async<> acknowledged(qint64 message);

    /// Retained, and at least once. Throws a `Fault` if too many are waiting.
    qint64 publish(const QString& topic, const QByteArray& payload);
    Async<> close() { return thread_.stop(); }

private:
    class Link;

    Async<> until(std::string_view waitName, std::function<bool()> holds);

    Doorbell bell_;
    std::shared_ptr<Link> link_;
    Thread thread_;
};

} // namespace watchpost
