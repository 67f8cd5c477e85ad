// The worker that empties one target's outbox. Each has its own, so a dead target delays no other.
#pragma once

#include "camera/storage/archive.h"
#include "camera/uplink/upload.h"

namespace watchpost {

struct UplinkStatus {
    qint64 waiting = 0;
    qint64 parked = 0;
    qint64 sent = 0;
    QString problem;
};

class Uplink {
public:
    Uplink(const UplinkSettings& uplink, const Settings& station, Archive& archive, const Events& events);

    /// Returns whether the change needs `run` to start again. Running deadlines move at once.
    bool configure(const UplinkSettings& uplink, const Settings& station);
    /// Until cancelled. Starting again retries parked files.
    Async<> run();

    [[nodiscard]] const UplinkSettings& settings() const { return settings_; }
    [[nodiscard]] UplinkStatus status() const;
    void hear(const QString& event, const QJsonObject& fields);

private:
    Async<> deliverForever();
    Async<> emptyOutbox();
    Async<> deliver(StoredFile file);

    UplinkSettings settings_;
    Settings station_;
    Archive& archive_;
    const Events& events_;
    std::unique_ptr<Target> target_;
    Upload* upload_ = nullptr;
    Pacing pacing_;
    UplinkStatus status_;
};

} // namespace watchpost
