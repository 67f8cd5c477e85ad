// What a window may ask of one camera. Use it from the runtime's thread.
#pragma once

#include "camera/contract/call_rows.h"
#include "camera/media/screen.h"
#include "camera/model/coverage.h"
#include "camera/model/ptz.h"
#include "camera/settings/settings.h"

#include <QObject>

namespace watchpost {

class SoundQueue;

/// The grid shows the watched stream, which is the sub-stream if there is one, and the camera's state is that stream's.
/// Beside a sub-stream, the main stream runs only while it is recorded or enlarged.
enum class StreamKind : std::uint8_t { Watched, Main };

struct FeedStatus {
    enum class State : std::uint8_t { Stopped, Connecting, Live, Lost };

    /// The connection is good as far as its deadlines can tell.
    [[nodiscard]] bool live() const { return state == State::Live; }
    [[nodiscard]] bool isFresh(Duration staleAfter) const {
        constexpr Duration timeToReport = 400ms; // A remote station tells its state four times a second.
        return live() && now() - newestCaptured < staleAfter + timeToReport;
    }

    State state = State::Stopped;
    QString reason; ///< Why the stream was lost, until it is live again.
    TimePoint nextTry;
    TimePoint lostAt;               ///< When the stream last failed.
    std::uint64_t cancellation = 0; ///< The request of the deadline behind the last failure, if there was one.
    TimePoint liveSince;
    OutageKind trouble = OutageKind::None; ///< The kind of outage that `reason` describes.
    TimePoint lastFrame;      ///< When the last frame came, or when the stream started if no frame has come.
    TimePoint newestCaptured; ///< When the newest frame that has arrived was captured.
};

struct CameraActivity {
    double framesPerSecond = 0;
    bool shedding = false; ///< This computer had to drop frames in the last second.
    bool recording = false;
    QString recordingProblem; ///< Why the camera is not recorded as it should be.
    bool hasSound = false;
    bool soundRefused = false;    ///< The camera offers sound, and then does not give it.
    QString blindness;            ///< Why the camera cannot see; empty if it can.
    bool expectsDarkness = false; ///< The camera's blindness is expected, and is no trouble.
    bool offSchedule = false;     ///< The camera would record, were it not for its schedule.
    bool lacksMotors = false;     ///< The camera's ONVIF device has said that it has no motors.
    QString eventsProblem;        ///< Why the camera's own events are not coming.
    bool losesPackets = false;
    QStringList unknownTopics; ///< The ONVIF topics that the camera has reported, and that we do not know.
    bool mayBeFrozen = false; ///< The picture does not change at all, which is no trouble, but is not known to be live.
};

class Camera : public QObject {
    Q_OBJECT
public:
    [[nodiscard]] virtual const CameraSettings& settings() const = 0;
    [[nodiscard]] const QString& name() const { return settings().name; }
    [[nodiscard]] bool hasSubStream() const { return !settings().subUrl.isEmpty(); }

    [[nodiscard]] virtual const FeedStatus& status(StreamKind stream) const = 0;
    /// A picture older than this is not live. The age follows from the camera's usual rate, and no deadline changes it.
    [[nodiscard]] virtual Duration staleAfter(StreamKind stream) const = 0;
    /// Whether the camera is connected, and its newest frame is fresh. Only such a camera may be shown as "live".
    [[nodiscard]] bool isFresh() const { return status(StreamKind::Watched).isFresh(staleAfter(StreamKind::Watched)); }
    [[nodiscard]] virtual Screen& screen(StreamKind stream) const = 0;
    [[nodiscard]] virtual CameraActivity activity() const = 0;
    /// What moved in the newest frame during an event, in fractions of the picture.
    [[nodiscard]] virtual std::vector<QRectF> motionBoxes() const = 0;
    [[nodiscard]] virtual std::vector<Detection> objects() const = 0;
    virtual void setEnlarged(bool enlarged) = 0;
    /// Sends the camera's sound, if it has any, to this queue. A null queue means that nobody listens.
    virtual void setListener(std::shared_ptr<SoundQueue> listener) = 0;

    [[nodiscard]] virtual bool canBeSteered() const {
        return !settings().onvifUrl.isEmpty() && !activity().lacksMotors;
    }
    /// Turns the camera until the call is cancelled, fails, meets the move deadline, or gives way to a newer command,
    /// in which case the call returns. However the call ends, the camera is told to stop. The caller keeps the camera
    /// alive, as for any call.
    virtual Async<> move(PtzVelocity velocity) = 0;

#include "camera/contract/calls/as_methods.inc"
#include "camera/contract/calls/camera.inc"

signals:
    void statusChanged();
    void frameArrived(watchpost::StreamKind stream);
    /// A tile emits this signal when it has painted the picture that was captured at this time.
    void shown(watchpost::TimePoint captured);
};

} // namespace watchpost
