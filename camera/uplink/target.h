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
    /// The target calls this on the runtime's thread with the bytes that have left so far, or with less than 0 while
    /// the file is being read.
    std::function<void(qint64)> onProgress;
    /// While any live parts are under way, this file gives way to them.
    std::shared_ptr<std::atomic<int>> livePartsUnderWay;
};

/// A snapshot is not sent, because a newer snapshot has taken its place, or its camera is gone.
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

    /// Returns once the server has the file, with the file's version if the server is a bucket that keeps versions.
    /// Cancelling the call aborts the request.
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
    /// What is wrong with the connection of `stayConnected`: empty if nothing is, and no value until it is known.
    [[nodiscard]] virtual std::optional<QString> problem() const { return std::nullopt; }
    std::function<void()> onProblemChanged = [] {};
    std::function<void(const event::OrderReceived&)> onOrder = [](const auto&) {};
};

} // namespace watchpost
