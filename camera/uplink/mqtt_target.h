// Sends availability, motion and snapshots to a broker, announced so that Home Assistant finds them by itself.
#pragma once

#include "camera/settings/budgets.h"
#include "camera/uplink/target.h"
#include "core/condition.h"

#include <set>

namespace watchpost {

class MqttSession;

class MqttTarget final : public Target {
public:
    MqttTarget(UplinkSettings uplink, const Settings& station, const QString& dataFolder);

    Async<QString> send(Delivery delivery) override;
    Async<> test() override;
    Async<> stayConnected() override;
    void follow(const Settings& station) override;
    void hear(const Event& event) override;
    void withdraw(const QString& cameraId) override;
    void withdrawCommands() override;
    [[nodiscard]] std::optional<QString> problem() const override { return problem_; }

private:
    Async<> serve(std::shared_ptr<MqttSession> session);
    Async<> passOnOrders(std::shared_ptr<MqttSession> session);
    void announceCommands();
    void announce(const CameraSettings& camera, const QStringList& labels, bool counts);
    /// Withdraws the camera's counts whose topics are not in `topics`.
    void keepOnlyCounts(const QString& cameraId, std::set<QString> topics);
    void setActivity(const Activity& activity);
    void setCounts(const event::Counted& counted);
    void withdrawLabel(const QString& cameraId, const QString& label);
    [[nodiscard]] QString deviceOf(const QString& camera) const;
    [[nodiscard]] QString discoveryTopicOf(const QString& camera, const char* component, const QString& entity) const;
    void setMode(const StationMode& state);
    void setLabel(const CameraRef& camera, const QString& label, bool seen);
    void setSwitch(const CameraRef& camera, const char* leaf, const char* payload);
    void setProblem(const QString& problem);
    void setState(const QString& topic, const QByteArray& payload);
    [[nodiscard]] QString topicOf(const QString& camera, const char* leaf) const {
        return base_ + '/' + safeName(camera) + '/' + leaf;
    }

    [[nodiscard]] QString topicOfLabel(const QString& camera, const QString& label) const {
        return topicOf(camera, "objects/") + safeName(label);
    }
    [[nodiscard]] QString topicOfCount(const QString& camera, const char* group, const QString& name) const {
        return topicOf(camera, group) + safeName(name);
    }

    UplinkSettings uplink_;
    QString station_;
    QString base_;
    QString clientId_;
    Budgets budgets_;
    QStringList cameras_;                              ///< The ids of the announced cameras.
    std::map<QString, QStringList> labels_;            ///< The key is the camera's id.
    std::map<QString, std::set<QString>> countTopics_; ///< The key is the camera's id.
    /// The state of each topic, which a new connection must publish. A camera's states are missing until the camera has
    /// been heard from.
    std::map<QString, QByteArray> states_;
    std::shared_ptr<MqttSession> session_; ///< The session is null unless the broker is connected.

    /// When each camera's newest sent snapshot was made, on the archive's clock.
    std::map<QString, qint64> newestSent_;
    Condition changed_;
    std::optional<QString> problem_;
};

} // namespace watchpost
