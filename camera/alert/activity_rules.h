// Decides whether and when one alert tells of what a camera has seen. It does no input or output. Use it from the
// runtime's thread.
#pragma once

#include "camera/alert/message.h"
#include "camera/model/events.h"
#include "camera/settings/settings.h"

#include <map>

namespace watchpost {

class ActivityRules {
public:
    static constexpr Duration waitForSnapshot = 3s;
    /// The shortest time between two messages of one kind from one camera.
    static constexpr Duration shortestGap = 1min;

    /// All four arguments must outlive the rules.
    ActivityRules(const AlertSettings& alert, const Settings& station, const StationMode& mode,
                  const Activities& activities)
        : alert_(alert), station_(station), mode_(mode), activities_(activities) {}

    /// Returns whether there is something new to say.
    bool hear(const Event& event);
    /// Call when the alert's settings have changed, since it may now want what it has passed over.
    void considerAllAgain() { considered_.clear(); }
    [[nodiscard]] std::vector<Message> takeDue();
    /// When time alone makes the next message due; `TimePoint::max()` if it never will.
    [[nodiscard]] TimePoint nextDue() const;

    /// This callback gets each message that the alert is set to tell of, and will not.
    std::function<void(const Message&, const QString& why)> onPassedOver = [](const auto&, const auto&) {};
    /// Asks for a snapshot of the camera, for a message about something that has been going on for a while.
    std::function<void(const QString& cameraId)> onWantsPicture = [](const auto&) {};

private:
    struct Held {
        enum class Awaits : std::uint8_t { Picture, Label, EndOfGap };

        Message message;
        TimePoint until;
        Awaits awaits = Awaits::Picture;
    };

    struct Picture {
        QString path;
        TimePoint taken;
        std::vector<Detection> objects;
    };

    [[nodiscard]] bool watches(const QString& cameraId) const;
    /// The event by which this alert would tell of an activity's beginning, or nothing if the alert is not set to.
    [[nodiscard]] std::optional<QJsonObject> eventOf(const Activity& activity) const;
    /// `isLate` says that the activity began earlier, when it could not be told of.
    bool considerBeginning(const Activity& activity, bool isLate);
    /// Considers the activities that are still going on, but could not be told of when they began.
    bool reconsider();
    bool takePicture(const event::FileSaved& saved);
    [[nodiscard]] bool isChosen(const QJsonObject& event) const;
    /// Returns why the event does not fit the alert's labels or places, or an empty text if it fits.
    [[nodiscard]] QString mismatchOf(const QJsonObject& event) const;
    /// Returns why the alert may not tell of this camera now, or an empty text if it may.
    [[nodiscard]] QString whyNotNow(const QString& cameraId) const;
    /// Returns whether the message will be sent.
    bool consider(const QJsonObject& event, const QString& cameraId);
    bool pace(const Message& message);
    bool hold(const Message& message);

    const AlertSettings& alert_;
    const Settings& station_;
    const StationMode& mode_;
    const Activities& activities_;
    /// When each activity may be considered again, by activity id. An activity that is not here is considered as soon
    /// as alerts are on.
    std::map<qint64, TimePoint> considered_;
    std::vector<Held> held_;
    std::map<std::pair<QString, QString>, TimePoint> gapEnds_; ///< The key is the camera's id and the kind of event.

    /// The labels that were told of in each camera's present gap, by camera id.
    std::map<QString, QStringList> labelsTold_;
    std::map<QString, Picture> newestPictures_; ///< The key is the camera's id.
};

} // namespace watchpost
