// What the windows of one station share.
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

class Stations;

struct Context {
    [[nodiscard]] bool isHome() const { return url.isEmpty(); }
    [[nodiscard]] QString prefix() const { return isHome() ? QString() : name + " / "; }
    /// A camera's name among those of all stations.
    [[nodiscard]] QString titleOf(const QString& camera) const { return camera.isEmpty() ? camera : prefix() + camera; }
    /// The object is deleted when this station leaves the window.
    template <class Object>
    Object* own(Object* object) const {
        QObject::connect(&lifetime, &QObject::destroyed, object, [object] { delete object; });
        return object;
    }

    Station& station;
    Preferences& preferences;
    Stations& stations;
    Speaker& speaker;
    DemoControls* demo = nullptr;
    /// These three are empty for the window's own station.
    QString url;
    QString name;
    std::shared_ptr<Station> remote;
    Selection selection;
    /// The camera may be empty, for the station's own.
    std::function<void(const QString& camera, std::optional<Limit> limit)> openTimeouts;
    std::function<void(qint64 entry)> openLogEntry;
    std::function<void(const QString& camera, WallTime time)> openReview;
    QObject lifetime{nullptr}; ///< Last, so that it goes first.
};

} // namespace watchpost
