// Keeps, with each entry of the log, its worker's lane in the seconds around it.
#pragma once

#include "camera/history/task_history.h"
#include "camera/storage/archive.h"

namespace watchpost {

class LogPictures {
public:
    LogPictures(Archive& archive, TaskHistory& history) : archive_(archive), history_(history) {}

    /// The picture is taken a few seconds later, so that it shows what followed. It replaces the saved picture
    /// of an earlier repeat.
    void plan(qint64 entry, const QString& laneKey, TimePoint moment);
    /// Saves the pictures that are due, or with `all` every planned picture.
    Async<> save(bool all);
    Async<std::optional<LogPicture>> read(qint64 entry);

private:
    struct Planned {
        QString laneKey;
        TimePoint moment;
    };

    [[nodiscard]] std::optional<LogPicture> take(const Planned& planned) const;

    Archive& archive_;
    TaskHistory& history_;
    std::map<qint64, Planned> planned_; ///< The key is the entry's id.
};

} // namespace watchpost
