// Decides whether and when one alert tells of what a camera has seen. It does no input or output. Use it from the
// runtime's thread.
#pragma once

#include "camera/alert/message.h"
#include "camera/base/events.h"
#include "camera/settings/settings.h"

#include <map>

namespace watchpost {

class ActivityRules {
public:
    static constexpr Duration waitForSnapshot = 3s;
    /// Between two messages of a kind from one camera.
    static constexpr Duration shortestGap = 1min;

    /// All three must outlive it.
    ActivityRules(const AlertSettings& alert, const Settings& station, const StationMode& mode)
        : alert_(alert), station_(station), mode_(mode) {}

    /// Returns whether there is something new to say.
    bool hear(const Event& event);
    [[nodiscard]] std::vector<Message> takeDue();
    /// Whether time alone can make a message due.
    [[nodiscard]] bool waiting() const { return !held_.empty(); }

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

    bool takePicture(const event::FileSaved& saved);
    [[nodiscard]] bool isChosen(const QJsonObject& event) const;
    /// Empty if nothing in the event speaks against it.
    [[nodiscard]] QString mismatchOf(const QJsonObject& event) const;
    /// Empty if this is a time to tell.
    [[nodiscard]] QString whyNotNow(const QString& cameraId) const;
    bool consider(const QJsonObject& event, const QString& cameraId);
    bool pace(const Message& message);
    bool hold(const Message& message);

    const AlertSettings& alert_;
    const Settings& station_;
    const StationMode& mode_;
    std::vector<Held> held_;
    std::map<std::pair<QString, QString>, TimePoint> gapEnds_; ///< By camera id and kind of event.
    std::map<QString, QStringList> labelsTold_;                ///< By camera id, in its present gap.
    std::map<QString, Picture> newestPictures_;                ///< By camera id.
};

} // namespace watchpost
