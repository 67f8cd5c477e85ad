#include "app/analyse.h"

#include "app/options.h"
#include "camera/base/fault.h"
#include "camera/detect/model_process.h"
#include "camera/media/demuxer.h"
#include "camera/motion/detector.h"
#include "camera/motion/luma.h"
#include "camera/track/tracker.h"
#include "camera/video/decoder.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTransform>

#include <iostream>
#include <set>

namespace watchpost {

namespace {

QJsonArray inPixels(const QRectF& share, const AVFrame& frame) {
    const QRect box = QTransform::fromScale(sizeOf(frame).width(), sizeOf(frame).height()).mapRect(share).toRect();
    return {box.x(), box.y(), box.width(), box.height()};
}

class ObjectsInVideo {
public:
    explicit ObjectsInVideo(const QString& model) : model_(model, std::stop_token()) {}

    QJsonArray next(const AVFrame& frame, const Motion& motion, TimePoint time) {
        constexpr Duration rounding = 5ms;
        const bool isDue = !lookedAt_ || time + rounding >= *lookedAt_ + tracker_.pause(motion.boxes, time);
        if (motion.boxes.empty() && !tracker_.hasTracks()) {
            if (time - movedAt_ > endOfEvent)
                tracker_.clear();
        } else if (isDue) {
            const QRectF crop = tracker_.cropFor(motion.boxes, shownSizeOf(frame), time);
            tracker_.take({time, crop, motion.boxes, model_.find(frame, crop, {})}, usualLabels(), {});
            lookedAt_ = time;
        }
        movedAt_ = motion.boxes.empty() ? movedAt_ : time;
        QJsonArray objects;
        for (const Detection& one : tracker_.objects(time))
            objects << QJsonObject{{"label", one.label},
                                   {"score", qRound(one.score * 100) / 100.0},
                                   {"box", inPixels(one.box & wholePicture, frame)},
                                   {"track", one.track}};
        return objects;
    }

private:
    static constexpr Duration endOfEvent = 2s;

    ModelProcess model_;
    Tracker tracker_;
    std::optional<TimePoint> lookedAt_;
    TimePoint movedAt_;
};

} // namespace

void analyseVideo(const QString& path, const QString& model) try {
    std::optional<ObjectsInVideo> objects;
    if (!model.isEmpty())
        objects.emplace(model);
    const auto input = openVideoFile(path);
    Demuxer demuxer(*input);
    Decoder decoder;
    LumaReducer reducer;
    MotionDetector detector;
    qint64 number = 0;
    double seconds = 0;
    std::multiset<double>
        stamps; // The times of the packets still in the decoder, which gives the earliest frame first.
    const auto print = [&](const std::vector<FramePtr>& frames) {
        for (const FramePtr& frame : frames) {
            seconds = stamps.empty() ? seconds : stamps.extract(stamps.begin()).value();
            const Motion motion = detector.analyse(reducer.reduce(*frame));
            QJsonArray boxes;
            for (const QRectF& share : motion.boxes)
                boxes.append(inPixels(share, *frame));
            QJsonObject line{{"frame", number++}, {"boxes", boxes}, {"motion", motion.confirmed}};
            if (objects)
                line["objects"] = objects->next(
                    *frame, motion,
                    TimePoint(std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds))));
            std::cout << QJsonDocument(line).toJson(QJsonDocument::Compact).constData() << '\n';
        }
    };
    while (const auto packet = demuxer.next()) {
        if (!packet->track->video)
            continue;
        constexpr double secondsPerFrameWithoutStamps = 0.1;
        stamps.insert(packet->stamp().value_or(seconds + secondsPerFrameWithoutStamps));
        print(decoder.decode(*packet));
    }
    print(decoder.drain());
    if (!std::cout.flush())
        throw std::runtime_error("cannot write to standard output");
} catch (const Fault& fault) {
    throw UsageError(fault.what());
}

} // namespace watchpost
