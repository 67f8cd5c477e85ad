// An ONVIF device on loopback whose clock is years behind, which checks WS-UsernameToken as the standard says, and
// whose first channel has motors.
#pragma once

#include "camera/model/ptz.h"
#include "camera/onvif/xml.h"
#include "tests/support/onvif_events.h"
#include "tests/support/tcp_server.h"

#include <QUdpSocket>

#include <mutex>

namespace watchpost::test {

class OnvifDevice {
public:
    enum class Age : std::uint8_t { Media1, Media2, Media2InNameOnly };

    explicit OnvifDevice(Age age = Age::Media1, int channels = 1);

    /// Zero once it has been stopped, or the move's own timeout has passed.
    [[nodiscard]] PtzVelocity velocity() const;
    [[nodiscard]] bool turning() const { return velocity() != PtzVelocity(); }
    /// What its motors were told, in order: "move", "stop" or a preset's token.
    [[nodiscard]] QStringList commands() const;

    QUdpSocket discovery;
    int probes = 0;
    std::atomic<Duration> timeToObeyMove;
    std::atomic<int> movesHeard = 0;
    std::atomic<int> stopsToRefuse = 0;
    std::atomic<bool> refusesStreams = false;
    std::atomic<bool> refusesTimeouts = false;
    std::atomic<bool> hasEvents = false;
    /// As Axis has: its second profile is MJPEG of the full size.
    std::atomic<bool> hasOnlyLargeProfiles = false;
    OnvifEvents events;

private:
    void serve(Connection& client);
    [[nodiscard]] QByteArray profiles(bool media2) const;
    QByteArray answer(const QByteArray& path, const XmlElement& request);
    QByteArray steer(const XmlElement& call);
    [[nodiscard]] QByteArray describeMedia(const QByteArray& path, const XmlElement& call) const;

    Age age_;
    int channels_;
    mutable std::mutex mutex_;
    PtzVelocity velocity_;
    TimePoint movesUntil_;
    QStringList commands_;

public:
    TcpServer server{[this](Connection& client) { serve(client); }};
};

} // namespace watchpost::test
