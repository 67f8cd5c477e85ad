#include "camera/history/wait_statistics.h"

#include "camera/base/roles.h"
#include "core/timeout.h"

namespace watchpost {

void WaitStatistics::follow(const Settings& settings) {
    const auto keep = [](std::map<QString, Records>& records, const auto& configured) {
        std::map<QString, Records> kept;
        for (const auto& one : configured)
            kept[one.id()] = std::move(records[one.id()]);
        records = std::move(kept);
    };
    keep(cameras_, settings.cameras);
    keep(uplinks_, settings.uplinks);
    if (std::exchange(demo_, settings.hasDemo()) && !demo_)
        station_.clear();
}

WaitRecord WaitStatistics::of(Limit limit, const QString& cameraId) const {
    WaitRecord total;
    const auto add = [&](const Records& records) {
        if (records.contains(limit))
            total.merge(records.at(limit));
    };
    for (const auto& [id, records] : cameras_) {
        if (cameraId.isEmpty() || id == cameraId)
            add(records);
    }
    if (cameraId.isEmpty()) {
        add(station_);
        for (const auto& [name, records] : uplinks_)
            add(records);
    }
    return total;
}

void WaitStatistics::scopeLeft(const Timeout& scope) {
    const auto limit = limitOfScope(scope.name());
    if (!limit)
        return;
    Records* records = &station_;
    for (const auto& [kind, owners] : {std::pair{WorkerKind::Camera, &cameras_}, {WorkerKind::Uplink, &uplinks_}}) {
        if (const QString id = ownerOf(*scope.task(), kind); !id.isEmpty()) {
            if (!owners->contains(id))
                return;
            records = &owners->at(id);
        }
    }
    if (scope.expired() && scope.cancellation()->reason.cause == Cause::Deadline)
        (*records)[*limit].addFiring();
    else if (scope.succeeded())
        (*records)[*limit].add(now() - scope.enteredAt());
}

} // namespace watchpost
