// The copies of the model that all cameras share. One is always loaded, and others join it while cameras wait. Use it
// from the runtime's thread.
#pragma once

#include "camera/detect/pace.h"
#include "camera/model/objects.h"
#include "camera/motion/moving_frames.h"
#include "camera/settings/budgets.h"
#include "core/async.h"
#include "core/condition.h"

#include <list>

namespace watchpost {

class ModelProcess;

/// Starts the model under its deadline. Throws an error that says what is wrong with the model.
Async<std::shared_ptr<ModelProcess>> loadModel(QString path, Budgets& budgets);

class ModelPool {
    struct Copy;

public:
    /// A `Recheck` is of motion in which nothing has been found so far, such as rain.
    enum class Priority : std::uint8_t { NewEvent, Following, Recheck };

    /// A turn grants the use of one copy of the model, until the turn is destroyed.
    class Turn {
    public:
        Turn(ModelPool& pool, std::shared_ptr<Copy> copy, std::optional<TimePoint> askedAt);
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn();

        /// Runs the model under the detect deadline. A run that fails or is cancelled ends its copy, which is then
        /// loaded again.
        Async<std::vector<Sighting>> detect(MovingFrame frame, QRectF crop);

    private:
        ModelPool& pool_;
        std::shared_ptr<Copy> copy_;
        std::optional<TimePoint> askedAt_; ///< When the turn was asked for, if its delay counts toward the pace.
    };

    ModelPool(int mostCopies, Budgets& budgets) : mostCopies_(mostCopies), budgets_(budgets) {}

    /// An empty path means that there is no model.
    void setModel(const QString& path);
    [[nodiscard]] bool hasModel() const { return !model_.isEmpty(); }
    /// Runs until cancelled.
    Async<> run();
    /// New events go first, and otherwise the caller who has waited longest. Throws at once if no copy can be expected
    /// to work.
    Async<std::unique_ptr<Turn>> takeTurn(Priority priority);
    /// Why the model is not working. The text is empty while the model works.
    [[nodiscard]] const QString& problem() const { return problem_; }
    /// See `Pace::review`.
    const QString& reviewPace() { return pace_.review(now()); }

private:
    struct Copy {
        std::shared_ptr<ModelProcess> process; ///< The process is null once it has failed.
        bool taken = false;
        bool hasWorked = false;
        bool hasFailed = false; ///< A run has failed, and was not merely cancelled.
        TimePoint usedAt = now();
    };
    struct Waiter {
        TimePoint rank; ///< The earliest rank is served first.
        TimePoint since;
    };

    Async<> keepLoaded(QString model);
    Async<> addCopiesWhenNeeded(QString model);
    Async<> keepSpare(QString model);
    Async<> serve(std::shared_ptr<Copy> copy, Duration longestIdle);
    [[nodiscard]] TimePoint whenCopyIsNeeded() const;

    int mostCopies_;
    Budgets& budgets_;
    QString model_;
    QString problem_;
    bool isResting_ = false; ///< The first copy has failed, and waits to be loaded again.
    int spares_ = 0;         ///< How many further copies are loaded or being loaded.
    Pace pace_;
    std::vector<std::shared_ptr<Copy>> copies_;
    std::list<Waiter> line_;
    Condition changed_;
    Condition modelChanged_;
};

} // namespace watchpost
