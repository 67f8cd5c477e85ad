#include "camera/settings/references.h"

#include "camera/model/shapes.h"

namespace watchpost {
namespace {

bool watchesPlace(const AlertSettings& alert, const Settings& settings, const QString& place,
                  const QString& butCameraId) {
    return std::ranges::any_of(settings.cameras, [&](const CameraSettings& camera) {
        return camera.id() != butCameraId && alert.watches(camera) && camera.place(place);
    });
}

} // namespace

void followRenamedPlaces(Settings& settings, const QString& cameraId, const QMap<QString, QString>& newNames) {
    for (AlertSettings& alert : settings.alerts) {
        if (alert.cameras && !alert.cameras->contains(cameraId))
            continue;
        QStringList places;
        for (const QString& place : std::as_const(alert.places)) {
            if (watchesPlace(alert, settings, place, cameraId))
                places << place;
            places << newNames.value(place, place);
        }
        places.removeDuplicates();
        alert.places = places;
    }
}

void removeCamera(Settings& settings, const QString& cameraId) {
    const CameraSettings* camera = settings.cameraWithId(cameraId);
    if (!camera)
        return;
    for (AlertSettings& alert : settings.alerts) {
        QStringList places = alert.places;
        places.removeIf([&](const QString& place) {
            return camera->place(place) && !watchesPlace(alert, settings, place, cameraId);
        });
        if (!places.isEmpty())
            alert.places = places;
        if (alert.cameras)
            alert.cameras->removeAll(cameraId);
    }
    std::erase_if(settings.cameras, [&](const CameraSettings& one) { return one.id() == cameraId; });
    takeRemovedCamerasFromUsers(settings);
}

void takeRemovedCamerasFromUsers(Settings& settings) {
    for (UserSettings& user : settings.users) {
        if (user.cameras)
            user.cameras->removeIf([&](const QString& id) { return !settings.cameraWithId(id); });
    }
}

void removeUser(Settings& settings, const QString& name) {
    std::erase_if(settings.users, [&](const UserSettings& one) { return one.name == name; });
    closeApiIfNobodyCanLogIn(settings);
}

void closeApiIfNobodyCanLogIn(Settings& settings) {
    if (settings.api && !settings.api->hasPassword() && settings.users.empty())
        settings.api.reset();
}

} // namespace watchpost
