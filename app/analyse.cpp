#include "app/analyse.h"

#include "app/options.h"
#include "camera/base/fault.h"
#include "camera/detect/model_process.h"
#include "camera/media/demuxer.h"
#include "camera/motion/detector.h"
#include "camera/motion/luma.h"
#include "camera/trigger/motion_events.h"
#include "camera/trigger/object_events.h"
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

/// Looks when and where a live camera's `ObjectEvents` would, if the model took no time.
class ObjectsInVideo {
public:
    explicit ObjectsInVideo(const QString& model) : model_(model, std::stop_token()) {}

    void take(const FramePtr& frame, const Motion& motion, TimePoint time) {
        frames_.note(frame, time, motion);
        tracker_.noteBlobs(frames_.takeBlobs(), time);
        if (motion.confirmed && !isMoving(time))
            tracker_.noteNewEvent();
        movedAt_ = motion.confirmed ? time : movedAt_;
        if (!isMoving(time) && !tracker_.hasTracks()) {
            tracker_.endEvent();
            return;
        }
        while (const std::optional<MovingFrame> next = frameToLookAt(motion, time)) {
            const QRectF crop = tracker_.cropFor(*next, shownSizeOf(*frame));
            tracker_.take({*next, crop, model_.find(*next, crop, {})}, camera_);
            oldestFrame_ = next->captured + 1ms;
        }
    }

    void describe(QJsonObject& line, const AVFrame& frame, TimePoint time) const {
        QJsonArray objects;
        for (const Detection& one : tracker_.objects(time)) {
            QJsonObject object{{"label", one.label},
                               {"score", qRound(one.score * 100) / 100.0},
                               {"box", inPixels(one.box & wholePicture, frame)},
                               {"track", one.track}};
            if (const Colours colours = tracker_.coloursOf(one.track); !colours.isEmpty())
                object["colours"] = colours.toJson();
            objects << object;
        }
        line["objects"] = objects;
        if (tracker_.unnamed().since(time))
            line["doubt"] = true;
    }

private:
    [[nodiscard]] bool isMoving(TimePoint time) const {
        return movedAt_ && time - *movedAt_ < MotionEvents::shortestStillness;
    }

    [[nodiscard]] std::optional<MovingFrame> frameToLookAt(const Motion& motion, TimePoint time) const {
        const TimePoint from =
            std::max({tracker_.nextLook(motion.boxes, time), time - ObjectEvents::leadOfEvent, oldestFrame_});
        return frames_.find(from, tracker_.choiceOfFrame(), tracker_.hasTracks());
    }

    const CameraSettings camera_;
    ModelProcess model_;
    MovingFrames frames_;
    Tracker tracker_;
    std::optional<TimePoint> movedAt_;
    TimePoint oldestFrame_;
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
            if (objects) {
                const TimePoint time(std::chrono::duration_cast<Duration>(std::chrono::duration<double>(seconds)));
                objects->take(frame, motion, time);
                objects->describe(line, *frame, time);
            }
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
