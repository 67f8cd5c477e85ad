// Keeps checking that each thing which the settings promise can happen, and tells when that changes. Use it from the
// runtime's thread.
#pragma once

#include "camera/check/archive_checks.h"
#include "camera/storage/archive.h"
#include "core/condition.h"

#include <deque>

namespace watchpost {

class StandingChecks final : public QObject {
public:
    struct Sources {
        const Settings& settings;
        Archive& archive;
        EventBus& events;
        Budgets& budgets;
        /// Each text about a problem is empty while all is well.
        std::function<QString()> modelProblem;
        std::function<QString()> modeProblem;
        std::function<qint64()> roomBytes;
    };

    explicit StandingChecks(Sources sources);

    void updateFromSettings();
    /// Runs until cancelled.
    Async<> run();

    /// A check that has not been unmet for long enough to fail counts as advice.
    [[nodiscard]] const Checks& all() const { return checks_; }
    [[nodiscard]] Checks failed() const;

private:
    /// A check, and for how long it must be unmet before it fails.
    struct Finding {
        Check check;
        Duration patience{};
    };

    Async<> keepReviewing();
    Async<> keepReadingArchive();
    [[nodiscard]] std::vector<Finding> findAll() const;
    [[nodiscard]] Check checkModel() const;
    [[nodiscard]] Check checkMask(const CameraSettings& camera) const;
    void review();
    [[nodiscard]] bool hasFailed(const QString& name) const;

    Sources sources_;
    Checks ofSettings_;
    std::optional<ArchiveFacts> archive_;
    bool wantsArchive_ = false;
    QString model_;
    std::deque<TimePoint> lateLooks_; ///< The latest times at which the model was too slow for an event.
    std::map<QString, Intervals>
        maskingBehind_; ///< For each camera's id, the recent times in which frames were left out.
    std::map<QString, TimePoint> unmetSince_;
    Checks checks_;
    QStringList undecided_;
    Condition changed_;
};

} // namespace watchpost
