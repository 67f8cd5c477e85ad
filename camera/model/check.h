// Whether one thing that the settings promise can happen.
#pragma once

#include <QString>

#include <vector>

namespace watchpost {

struct Check {
    enum class State : std::uint8_t { Ok, Advice, Failed };
    /// Where the owner mends what is wrong.
    enum class Remedy : std::uint8_t { None, Alert, Alerts, Camera, Storage, Uplinks, Objects, Mode, AcceptView };

    /// The name of the check that the model works.
    static constexpr const char* ofModel = "model";
    [[nodiscard]] static QString nameForAlert(const QString& alert) { return "alert " + alert; }

    [[nodiscard]] bool hasFailed() const { return state == State::Failed; }
    bool operator==(const Check&) const = default;

    QString name;
    State state = State::Ok;
    QString reason; ///< One sentence, without its full stop, that names the alert, camera or uplink.
    Remedy remedy = Remedy::None;
    QString subject;  ///< The name of the alert or the camera that the remedy is for.
    QString cameraId; ///< The camera's id, if the check is about one camera and nothing else.
};

using Checks = std::vector<Check>;

} // namespace watchpost
