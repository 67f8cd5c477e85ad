// What the windows share.
#pragma once

#include "ui/configuration.h"

namespace watchpost {

class DemoServer;
class WaitStatistics;

/// The camera that the wall, the panel and the log all point at.
class Selection {
public:
    [[nodiscard]] const QString& camera() const { return camera_; }
    void select(const QString& camera) {
        if (std::exchange(camera_, camera) != camera)
            onChange();
    }

    Listeners<> onChange;

private:
    QString camera_;
};

struct Context {
    Station& station;
    Configuration& configuration;
    const WaitStatistics& waits;
    DemoServer* demo = nullptr;
    bool demoAskedFor = false;
    Selection selection;
    /// The camera may be empty, for the station's own.
    std::function<void(const QString& camera, std::optional<Limit> limit)> openTimeouts;
};

} // namespace watchpost
