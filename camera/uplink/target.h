// One kind of server that files go to. Use it from the runtime's thread.
#pragma once

#include "camera/base/fault.h"
#include "camera/model/events.h"
#include "camera/settings/settings.h"
#include "camera/storage/stored_file.h"
#include "core/async.h"

#include <atomic>
#include <functional>

namespace watchpost {

struct Delivery {
    StoredFile file;
    QString localPath;
    /// Called on the runtime's thread with the bytes that have left so far, or less than 0 while it reads the file.
    std::function<void(qint64)> onProgress;
    /// While there are any, this file gives way.
    std::shared_ptr<std::atomic<int>> livePartsUnderWay;
};

/// A newer file has taken its place, or its camera is gone, so this one is not sent.
class Superseded final : public Refusal {
public:
    Superseded() : Refusal(Step::Path, "the snapshot is no longer wanted", true) {}
};

class Target {
public:
    /// The data folder tells this station from another of the same name.
    static std::unique_ptr<Target> of(const UplinkSettings& uplink, const Settings& station,
                                      const QString& dataFolder = {});
    virtual ~Target() = default;

    /// Returns once the server has the file, with the version if it is a bucket that keeps them. Cancelling it aborts
    /// the request.
    virtual Async<QString> send(Delivery delivery) = 0;
    /// Proves that the address and the login work.
    virtual Async<> test() = 0;

    /// Runs beside the deliveries until cancelled, for a target that keeps a connection.
    virtual Async<> stayConnected() { co_return; }
    /// Takes a change of the settings that needs no new connection.
    virtual void follow(const Settings& /*station*/) {}
    virtual void hear(const Event& /*event*/) {}
    /// Takes away what an earlier run left on the server for a camera that is gone.
    virtual void withdraw(const QString& /*cameraId*/) {}
    virtual void withdrawCommands() {}
    /// What is wrong with that connection: empty if nothing is, and no value until it is known.
    [[nodiscard]] virtual std::optional<QString> problem() const { return std::nullopt; }
    std::function<void()> onProblemChanged = [] {};
    std::function<void(const event::OrderReceived&)> onOrder = [](const auto&) {};
};

} // namespace watchpost
