// Keeps the lists of alerts and users true when a dialog renames or removes what they name.
#pragma once

#include "camera/settings/settings.h"

#include <QMap>

namespace watchpost {

/// Call once the camera has its new places. `newNames` has each renamed place's new name, by its old name. An old name
/// stays in an alert's list if another of the alert's cameras still has it.
void followRenamedPlaces(Settings& settings, const QString& cameraId, const QMap<QString, QString>& newNames);

/// Removes the camera, and takes it and its places out of every list. A list of places keeps its last entry,
/// since an empty one would mean all places.
void removeCamera(Settings& settings, const QString& cameraId);

/// A later camera may get the id of a removed one, and must not be given to anybody by that alone.
void takeRemovedCamerasFromUsers(Settings& settings);

void removeUser(Settings& settings, const QString& name);
void closeApiIfNobodyCanLogIn(Settings& settings);

} // namespace watchpost
