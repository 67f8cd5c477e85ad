#include "app/analyse.h"

#include "app/options.h"
#include "camera/base/fault.h"
#include "camera/media/demuxer.h"
#include "camera/motion/detector.h"
#include "camera/motion/luma.h"
#include "camera/video/decoder.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTransform>

#include <iostream>

namespace watchpost {

void analyseVideo(const QString& path) try {
    const auto input = openVideoFile(path);
    Demuxer demuxer(*input);
    Decoder decoder;
    LumaReducer reducer;
    MotionDetector detector;
    qint64 number = 0;
    const auto print = [&](const std::vector<FramePtr>& frames) {
        for (const FramePtr& frame : frames) {
            const Motion motion = detector.analyse(reducer.reduce(*frame));
            const QTransform toPixels = QTransform::fromScale(sizeOf(*frame).width(), sizeOf(*frame).height());
            QJsonArray boxes;
            for (const QRectF& share : motion.boxes) {
                const QRect box = toPixels.mapRect(share).toRect();
                boxes.append(QJsonArray{box.x(), box.y(), box.width(), box.height()});
            }
            const QJsonObject line{{"frame", number++}, {"boxes", boxes}, {"motion", motion.confirmed}};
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
