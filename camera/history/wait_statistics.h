// How long each kind of wait has really taken since the start, for each camera and uplink.
#pragma once

#include "camera/contract/wait_record.h"
#include "camera/settings/settings.h"
#include "core/runtime.h"

namespace watchpost {

class WaitStatistics final : private ScopedObserver {
public:
    /// Forgets the cameras and uplinks that are gone, and everything when the demo ends.
    void follow(const Settings& settings);
    /// For all together, if the id is empty.
    [[nodiscard]] WaitRecord of(Limit limit, const QString& cameraId) const;

private:
    using Records = std::map<Limit, WaitRecord>;

    void scopeLeft(const Timeout& scope) override;

    Records station_;
    std::map<QString, Records> cameras_;
    std::map<QString, Records> uplinks_;
    bool demo_ = false;
};

} // namespace watchpost
