#include "camera/history/camera_names.h"

#include "camera/contract/demo.h"

namespace watchpost {

QString shownName(const QString& id, const Settings& settings) {
    if (const CameraSettings* camera = settings.cameraWithId(id))
        return camera->name;
    if (std::ranges::any_of(DemoControls::names, [&](const char* name) { return id == name; }))
        return {};
    return settings.camera(id) ? id + " (removed)" : id;
}

QString idOfShown(const QString& name, const Settings& settings) {
    if (const CameraSettings* camera = settings.camera(name))
        return camera->id();
    const QString id = name.section(' ', 0, -2);
    return !id.isEmpty() && shownName(id, settings) == name ? id : name;
}

QStringList shownIds(const QStringList& inIndex, const Settings& settings) {
    QStringList ids = settings.cameraIds();
    for (const QString& id : inIndex) {
        if (!settings.cameraWithId(id) && !shownName(id, settings).isEmpty())
            ids << id;
    }
    return ids;
}

} // namespace watchpost
