// Availability, motion and snapshots for a broker, announced so that Home Assistant finds them by itself.
#pragma once

#include "camera/uplink/target.h"
#include "core/condition.h"

namespace watchpost {

class MqttSession;

class MqttTarget final : public Target {
public:
    MqttTarget(UplinkSettings uplink, const Settings& station);

    Async<> send(Delivery delivery) override;
    Async<> test() override;
    Async<> stayConnected() override;
    void hear(const QString& event, const QJsonObject& fields) override;
    [[nodiscard]] QString problem() const override { return problem_; }

private:
    Async<> serve(std::shared_ptr<MqttSession> session);
    void announce(const QString& camera);
    void setState(const QString& topic, const QByteArray& payload);
    [[nodiscard]] QString topicOf(const QString& camera, const char* leaf) const {
        return base_ + '/' + safeName(camera) + '/' + leaf;
    }

    UplinkSettings uplink_;
    QString station_;
    QString base_;
    Duration connectLimit_;
    std::map<QString, QByteArray> states_; ///< By topic: all that a new connection must say.
    std::shared_ptr<MqttSession> session_; ///< While connected.
    std::map<QString, WallTime> newestSent_;
    Condition changed_;
    QString problem_;
};

} // namespace watchpost
