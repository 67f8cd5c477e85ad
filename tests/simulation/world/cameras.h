// The simulated cameras: their streams at rtsp://NAME/main and rtsp://NAME/sub, and their ONVIF events at http://NAME/.
#pragma once

#include "camera/net/http.h"
#include "camera/source/source.h"
#include "tests/simulation/audit/truth.h"

namespace watchpost::simulated {

using audit::Fact;
using audit::Period;
using audit::Time;

class World;

class Cameras {
public:
    explicit Cameras(World& world) : world_(world) {}

    [[nodiscard]] static QString hostOf(int camera) { return QString(audit::cameraNames.at(camera)).toLower(); }
    [[nodiscard]] static std::optional<int> at(const QString& host);

    void film(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);
    PlainReply answerOnvif(int camera, const PlainRequest& request, const std::stop_token& stop);

private:
    struct Subscription {
        Time made{};
        std::optional<bool> reportedMotion;
    };

    /// Waits for as long as the camera would leave a caller waiting, and throws if it would refuse.
    void answerCall(int camera, const Address& address, const std::stop_token& stop);
    QByteArray pull(int camera, int subscription, const std::stop_token& stop);

    World& world_;
    std::map<std::pair<int, audit::Stream>, int> clients_;
    std::map<int, Subscription> subscriptions_;
    int subscriptionsMade_ = 0;
};

} // namespace watchpost::simulated
