#include "app/analyse.h"

#include "app/options.h"
#include "camera/base/fault.h"
#include "camera/detect/model_process.h"
#include "camera/media/demuxer.h"
#include "camera/motion/detector.h"
#include "camera/motion/luma.h"
#include "camera/track/object_rules.h"
#include "camera/video/decoder.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTransform>

#include <iostream>

namespace watchpost {

namespace {

QJsonArray inPixels(const QRectF& share, const AVFrame& frame) {
    const QRect box = QTransform::fromScale(sizeOf(frame).width(), sizeOf(frame).height()).mapRect(share).toRect();
    return {box.x(), box.y(), box.width(), box.height()};
}

QJsonArray objectsIn(const AVFrame& frame, const Motion& motion, ModelProcess& model) {
    QJsonArray objects;
    if (motion.boxes.empty())
        return objects;
    for (const Detection& one : movingObjects(model.find(frame, {}), motion.boxes, usualLabels(), {}))
        objects << QJsonObject{
            {"label", one.label}, {"score", qRound(one.score * 100) / 100.0}, {"box", inPixels(one.box, frame)}};
    return objects;
}

} // namespace

void analyseVideo(const QString& path, const QString& model) try {
    std::optional<ModelProcess> process;
    if (!model.isEmpty())
        process.emplace(model, std::stop_token());
    const auto input = openVideoFile(path);
    Demuxer demuxer(*input);
    Decoder decoder;
    LumaReducer reducer;
    MotionDetector detector;
    qint64 number = 0;
    const auto print = [&](const std::vector<FramePtr>& frames) {
        for (const FramePtr& frame : frames) {
            const Motion motion = detector.analyse(reducer.reduce(*frame));
            QJsonArray boxes;
            for (const QRectF& share : motion.boxes)
                boxes.append(inPixels(share, *frame));
            QJsonObject line{{"frame", number++}, {"boxes", boxes}, {"motion", motion.confirmed}};
            if (process)
                line["objects"] = objectsIn(*frame, motion, *process);
            std::cout << QJsonDocument(line).toJson(QJsonDocument::Compact).constData() << '\n';
        }
    };
    while (const auto packet = demuxer.next()) {
        if (packet->track->video)
            print(decoder.decode(*packet));
    }
    print(decoder.drain());
    if (!std::cout.flush())
        throw std::runtime_error("cannot write to standard output");
} catch (const Fault& fault) {
    throw UsageError(fault.what());
}

} // namespace watchpost
