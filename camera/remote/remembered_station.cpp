#include "camera/remote/remembered_station.h"

#include "camera/base/files.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace watchpost {

Settings recallStation(const QString& url) {
    const QJsonObject json = readJsonIfThere(stateFileOf("station", url)).value_or(QJsonObject());
    Settings settings{json["name"].toString()};
    for (const QJsonValue camera : json["cameras"].toArray())
        settings.cameras.push_back({.name = camera["name"].toString(), .ownId = camera["id"].toString()});
    return settings;
}

void rememberStation(const QString& url, const Settings& settings) {
    QJsonArray cameras;
    for (const CameraSettings& camera : settings.cameras)
        cameras << QJsonObject{{"name", camera.name}, {"id", camera.ownId}};
    const QJsonObject json{{"version", 1}, {"name", settings.station}, {"cameras", cameras}};
    const QString path = stateFileOf("station", url);
    if (readJsonIfThere(path) != json) {
        makeFolderOf(path);
        writeAtomically(path, QJsonDocument(json).toJson());
    }
}

} // namespace watchpost
