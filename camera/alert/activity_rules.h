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
    /// Between two messages of a kind from one camera.
    static constexpr Duration shortestGap = 1min;

    /// All four arguments must outlive the rules.
    ActivityRules(const AlertSettings& alert, const Settings& station, const StationMode& mode,
                  const Activities& activities)
        : alert_(alert), station_(station), mode_(mode), activities_(activities) {}

    /// Returns whether there is something new to say.
    bool hear(const Event& event);
    [[nodiscard]] std::vector<Message> takeDue();
    /// When time alone makes the next message due; `TimePoint::max()` if it never will.
    [[nodiscard]] TimePoint nextDue() const;

    /// Gets each message that the alert is set to tell of, and will not.
    std::function<void(const Message&, const QString& why)> onPassedOver = [](const auto&, const auto&) {};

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
    };

    [[nodiscard]] bool watches(const QString& cameraId) const;
    /// The event by which this alert would tell of an activity's beginning, or nothing if the alert is not set to.
    [[nodiscard]] std::optional<QJsonObject> eventOf(const Activity& activity) const;
    bool considerBeginning(const Activity& activity);
    /// Considers what goes on but could not be told when it began.
    bool reconsider();
    bool takePicture(const event::FileSaved& saved);
    [[nodiscard]] bool isChosen(const QJsonObject& event) const;
    /// Empty if nothing in the event speaks against it.
    [[nodiscard]] QString mismatchOf(const QJsonObject& event) const;
    /// Empty if this is a time to tell.
    [[nodiscard]] QString whyNotNow(const QString& cameraId) const;
    /// Returns whether the message will be sent.
    bool consider(const QJsonObject& event, const QString& cameraId, const QString& picture = {});
    bool pace(const Message& message);
    bool hold(const Message& message);

    const AlertSettings& alert_;
    const Settings& station_;
    const StationMode& mode_;
    const Activities& activities_;
    /// By activity id: from when it may be considered again. One that is not here is considered as soon as alerts are
    /// on.
    std::map<qint64, TimePoint> considered_;
    std::vector<Held> held_;
    std::map<std::pair<QString, QString>, TimePoint> gapEnds_; ///< By camera id and kind of event.
    std::map<QString, QStringList> labelsTold_;                ///< By camera id, in its present gap.
    std::map<QString, Picture> newestPictures_;                ///< By camera id.
};

} // namespace watchpost
