// What the windows share.
#pragma once

#include "camera/contract/demo.h"
#include "camera/contract/station.h"
#include "ui/preferences.h"
#include "ui/speaker.h"

namespace watchpost {

/// The camera that the wall, the panel and the log all point at.
class Selection final : public QObject {
    Q_OBJECT
public:
    [[nodiscard]] const QString& camera() const { return camera_; }
    void select(const QString& camera) {
        if (std::exchange(camera_, camera) != camera)
            emit changed();
    }

signals:
    void changed();

private:
    QString camera_;
};

struct Context {
    Station& station;
    Preferences& preferences;
    DemoControls* demo = nullptr;
    Selection selection;
    Speaker speaker;
    /// The camera may be empty, for the station's own.
    std::function<void(const QString& camera, std::optional<Limit> limit)> openTimeouts;
    std::function<void(qint64 entry)> openLogEntry;
    std::function<void(const QString& camera, WallTime time)> openReview;
};

} // namespace watchpost
