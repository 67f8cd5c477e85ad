// Decides what the panel shows at a moment. The rows depend on nothing but the lanes and that moment, so a past moment
// looks as it did when it was the present.
#pragma once

#include "camera/contract/lanes.h"

namespace watchpost {

/// How well something is doing, which is all that a colour in the panel means.
enum class Tone : std::uint8_t { Neutral, Good, Warning, Trouble };

/// A deadline, or a task that lies between deadlines.
struct DeadlineBox {
    enum class Mark : std::uint8_t { None, FiresNext, Owner, Passed };

    [[nodiscard]] QString inWords() const;
    bool operator==(const DeadlineBox&) const = default;

    std::uint64_t span = 0;
    QString path; ///< The same for each try at the same thing.
    QString name;
    std::optional<Limit> limit;
    int depth = 0; ///< It lies inside the nearest box before it that is less deep.
    Tone tone = Tone::Neutral;
    Mark mark = Mark::None;
    std::uint64_t cancellation = 0; ///< Shared by the owner and the boxes that its cancellation passed through.
    QString wait;
    QString state;
    int moreLikeIt = 0;         ///< How many others of this name it stands for.
    std::optional<double> used; ///< The share of its time that has gone, while it runs.
};

/// One worker, such as a camera or an uplink.
struct Row {
    [[nodiscard]] QString inWords() const;
    bool operator==(const Row&) const = default;

    QString key; ///< Of its lane.
    QString name;
    QString camera;
    Tone tone = Tone::Neutral;
    QString status;
    std::optional<double> nearness; ///< How much of their deadline the slowest of its recent waits took.
    std::uint64_t span = 0;         ///< The wait that matters most now, and its setting.
    std::optional<Limit> limit;
    bool unfolded = false;
    // These three are filled only while it is unfolded.
    QString sentence;
    QString lastCancellation;
    std::vector<DeadlineBox> boxes;
};

struct RowChoice {
    /// How long a cancellation stays in view after it has ended.
    static constexpr Duration linger = 8s;
    /// How far back a row looks for its last cancellation.
    static constexpr Duration lookBack = 1min;

    bool everyTask = false;
    std::map<QString, bool> unfolded; ///< By the lane's key, where the user has chosen.
};

[[nodiscard]] Row rowOf(const Lane& lane, TimePoint time, const RowChoice& choice);
/// The workers that are worth showing: scenes first, then the worst trouble.
[[nodiscard]] std::vector<Row> rowsOf(const Lanes& lanes, TimePoint time, const RowChoice& choice);

} // namespace watchpost
