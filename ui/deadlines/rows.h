// Decides what the panel shows at a moment: which workers are calm, which unfold, and in what order.
#pragma once

#include "camera/contract/lanes.h"

namespace watchpost {

struct Row {
    [[nodiscard]] bool isWorker() const { return depth == 0; }
    /// The same from one sample to the next.
    [[nodiscard]] QString key() const { return lane->key + path; }

    const Lane* lane = nullptr;
    QString path;
    QString name;
    int depth = 0;
    int rowsBelow = 0; ///< How many of the following rows lie inside it.
    bool trouble = false;
    bool unfolded = false;
    std::vector<std::pair<std::uint64_t, const Span*>> spans; ///< Those in view, oldest first.
};

struct RowChoice {
    /// How far back the axis reaches, which is also how long an ended scope lingers.
    static constexpr Duration past = 14s;

    TimePoint time;
    bool everyTask = false;
    std::map<QString, bool> unfolded; ///< By the lane's key, where the user has chosen.
    QStringList lostCameras;
};

/// The rows point into the lanes, and are good until the runtime next runs.
[[nodiscard]] std::vector<Row> rowsOf(const Lanes& lanes, const RowChoice& choice);

/// The earliest deadline of the scopes around the span.
[[nodiscard]] std::optional<TimePoint> outerDeadline(const Lane& lane, const Span& span);

} // namespace watchpost
