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
        QString text; ///< For a motion, the path of its snapshot from the data folder; for an outage, its reason.
        QStringList labels;
        MotionGrid grid;
        QString nearMiss;   ///< Why a motion has no label, if the model came near to giving it one.
        QString raisedBy;   ///< The text of a command, or of the camera's own event.
        QStringList alerts; ///< For each alert, whether it told of this motion, or why not.
    };

    /// What an alert did about something that happened at `time`.
    struct Decision {
        WallTime time = 0;
        QString alert;
        QString outcome;
    };

    /// One camera's segments and decisions. Each list is in order of time.
    struct Timeline {
        std::vector<Segment> clips;
        std::vector<Segment> motions;
        std::vector<Segment> outages;
        std::vector<Decision> decisions;
    };

    struct Event {
        QString camera;
        bool motion = true; ///< The event is a motion, or else an outage.
        Segment segment;
    };

    /// Fills `events` and `labels` from the timelines.
    void listEvents();

    QStringList names;                   ///< The names of all cameras that there are or were.
    std::map<QString, Timeline> cameras; ///< The cameras that have anything in the range, by name.
    std::vector<Event> events;           ///< The newest event comes first.
    QStringList labels;
    std::vector<ProtectedRange> protectedRanges; ///< All protected ranges, whatever the catalogue's range.
    std::optional<int> nextPage;                 ///< The number of the next page, if more cameras follow.
};

enum class Direction : std::uint8_t { Back, Forward };

/// Selects events. A field that is empty lets every event through.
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
