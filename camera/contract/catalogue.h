// What there is to review in a range of time.
#pragma once

#include "camera/model/motion_grid.h"
#include "camera/model/protected_range.h"

#include <QStringList>

#include <map>
#include <vector>

namespace watchpost {

struct Catalogue {
    /// One camera has at most this many of each kind of segment: the newest motions and outages, and clips that are
    /// joined until they fit. A page ends with the camera that takes its own total past this.
    static constexpr std::size_t mostSegments = 20'000;
    /// The label of an outage in which Watchpost itself was not running.
    static constexpr const char* notRunning = "not running";

    struct Segment {
        WallTime start = 0;
        WallTime end = 0;
        QString text; ///< The snapshot of a motion, from the data folder, or the reason for an outage.
        QStringList labels;
        MotionGrid grid;
        QString nearMiss;   ///< Why a motion has no label, if the model came near to giving it one.
        QString raisedBy;   ///< The text of a command, or of the camera's own event.
        QStringList alerts; ///< For each alert, whether it told of this, or why not.
    };

    /// What an alert did about something that happened at that time.
    struct Decision {
        WallTime time = 0;
        QString alert;
        QString outcome;
    };

    /// Each in order of time.
    struct Timeline {
        std::vector<Segment> clips;
        std::vector<Segment> motions;
        std::vector<Segment> outages;
        std::vector<Decision> decisions;
    };

    struct Event {
        QString camera;
        bool motion = true; ///< Otherwise an outage.
        Segment segment;
    };

    /// Fills `events` and `labels` from the timelines.
    void listEvents();

    QStringList names;                   ///< Of every camera that there is or was.
    std::map<QString, Timeline> cameras; ///< Those that have anything in the range, by name.
    std::vector<Event> events;           ///< Newest first.
    QStringList labels;
    std::vector<ProtectedRange> protectedRanges; ///< All of them, whatever the range.
    std::optional<int> nextPage;                 ///< If more cameras follow.
};

enum class Direction : std::uint8_t { Back, Forward };

/// Each part that is empty lets all through.
struct EventFilter {
    [[nodiscard]] bool admits(const QString& name, const Catalogue::Segment& motion) const {
        return (camera.isEmpty() || name == camera) && (label.isEmpty() || motion.labels.contains(label)) &&
               (place.empty() || place.meets(motion.grid));
    }

    QString camera;
    QString label;
    MotionGrid place;
};

} // namespace watchpost
