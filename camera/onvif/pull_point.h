// One subscription to a device's events. Calls block and throw a `Fault`; any thread.
#pragma once

#include "camera/onvif/soap_client.h"
#include "camera/onvif/topics.h"

#include <atomic>

namespace watchpost {

/// Returns false only if the device lists its topics, and no topic is about activity.
[[nodiscard]] bool mayReportActivity(const SoapClient& client, const std::stop_token& stop);

class PullPoint {
public:
    /// The profile picks one channel of a recorder. With no profile, all that the device reports counts.
    PullPoint(const Address& device, const QString& certificatePin, const QString& profile, Duration lifetime,
              const std::stop_token& stop);

    /// The device answers as soon as it has anything to say, or after `wait`. Only one caller may pull at a time.
    [[nodiscard]] std::vector<CameraReport> pull(std::chrono::seconds wait, const std::stop_token& stop) const;
    /// Asks the device to tell every state again, in the pulls that follow.
    void synchronize(const std::stop_token& stop) const;
    /// Returns for how long the device will keep the subscription.
    Duration renew(Duration lifetime, const std::stop_token& stop) const;
    void unsubscribe(const std::stop_token& stop) const;

    [[nodiscard]] Duration firstLifetime() const { return firstLifetime_; }
    [[nodiscard]] bool listsActivity() const { return listsActivity_; }
    [[nodiscard]] bool hasMotors() const { return hasMotors_; }

private:
    [[nodiscard]] std::vector<CameraReport> pullOnce(std::chrono::seconds wait, const std::stop_token& stop) const;
    void learnChannel(const QString& profile, const std::stop_token& stop);
    [[nodiscard]] SoapClient::Request requestFor(const QString& space, const QString& action,
                                                 const QString& arguments) const;

    SoapClient client_;
    std::shared_ptr<HttpConnection> connection_;
    Address address_;
    /// Tapo serves each subscription on a port of its own, but a device behind NAT may name a port that leads
    /// elsewhere. So this address is used only if the first pull fails at the usual one.
    std::optional<Address> ownAddress_;
    mutable std::atomic<bool> usesOwnAddress_ = false;
    mutable bool hasPulled_ = false;
    QString references_; ///< XML that some devices want back in each call.
    QStringList otherChannels_;
    Duration firstLifetime_{};
    bool listsActivity_ = true;
    bool hasMotors_ = false;
};

} // namespace watchpost
