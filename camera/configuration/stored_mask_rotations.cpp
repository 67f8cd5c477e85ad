#include "camera/configuration/stored_mask_rotations.h"

#include "camera/base/files.h"
#include "core/thread_pool.h"

#include <QFileInfo>

namespace watchpost {

void StoredMaskRotations::read(const QString& configPath) {
    if (configPath.isEmpty())
        return;
    path_ = stateFileOf("masks", QFileInfo(configPath).absoluteFilePath());
    rotations_ = MaskRotations(readJsonIfThere(path_).value_or(QJsonObject()));
    saved_ = rotations_.toJson({});
}

bool StoredMaskRotations::turnWithCameras(Settings& settings) {
    mayDiffer_ = true;
    nextTry_ = {};
    return rotations_.turnWithCameras(settings);
}

Async<> StoredMaskRotations::save(const Settings& settings, Budget& limit) {
    if (!mayDiffer_ || now() < nextTry_)
        co_return;
    const QJsonObject rotations = rotations_.toJson(settings);
    mayDiffer_ = rotations != saved_;
    if (!mayDiffer_)
        co_return;
    auto write = [path = path_, rotations] {
        return writeStateOrWarn(path, rotations, "at which rotation the privacy masks were drawn");
    };
    nextTry_ = now() + backoff_.next();
    const bool isWritten = co_await timeout(limit, onPool("the rotations of the privacy masks", std::move(write)));
    if (!isWritten)
        co_return;
    saved_ = rotations;
    nextTry_ = {};
    backoff_.reset();
}

} // namespace watchpost
