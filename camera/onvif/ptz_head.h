// The motors of one channel of an ONVIF device. Calls block and throw a `Fault`; any thread, and several at once.
#pragma once

#include "camera/model/ptz.h"
#include "camera/onvif/soap_client.h"

#include <atomic>
#include <chrono>

namespace watchpost {

class PtzHead {
public:
    /// If `profile` is empty, the first profile that can be steered is used.
    PtzHead(const Address& device, const QString& certificatePin, const QString& profile, const std::stop_token& stop);

    /// The camera itself ends the move after `timeout`, unless the camera refuses timeouts.
    void move(PtzVelocity velocity, std::chrono::seconds timeout, const std::stop_token& stop) const;
    [[nodiscard]] bool refusesTimeouts() const { return refusesTimeouts_; }
    /// Stops only the motors that this velocity has started, since a camera with no zoom may refuse to stop a zoom.
    void halt(PtzVelocity velocity, const std::stop_token& stop) const;
    [[nodiscard]] std::vector<PtzPreset> presets(const std::stop_token& stop) const;
    void goTo(const QString& preset, const std::stop_token& stop) const;

private:
    XmlElement call(const char* operation, const QString& arguments, const std::stop_token& stop) const;

    SoapClient client_;
    QString profile_;
    mutable std::atomic<bool> refusesTimeouts_ = false;
};

} // namespace watchpost
