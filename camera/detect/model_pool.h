// The few copies of the model that all cameras share. Use it from the runtime's thread.
#pragma once

#include "camera/media/av.h"
#include "camera/model/objects.h"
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
    enum class Priority : std::uint8_t { NewEvent, Recheck, Following };
    /// Following what is already known takes no more than this share of each copy's time.
    static constexpr double shareForFollowing = 0.3;

    /// A turn grants the use of one copy of the model, until the turn is destroyed.
    class Turn {
    public:
        Turn(ModelPool& pool, std::shared_ptr<Copy> copy);
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn();

        /// Runs the model under the detect deadline. A run that fails or is cancelled ends its copy, which is then
        /// loaded again.
        Async<std::vector<Sighting>> detect(FramePtr frame, QRectF crop);

    private:
        ModelPool& pool_;
        std::shared_ptr<Copy> copy_;
    };

    ModelPool(int copies, Budgets& budgets) : size_(copies), budgets_(budgets) {}

    /// An empty path means that there is no model.
    void setModel(const QString& path);
    [[nodiscard]] bool hasModel() const { return !model_.isEmpty(); }
    /// Runs until cancelled.
    Async<> run();
    /// New events go first, and otherwise callers are served in order. Throws at once if no copy can be expected to
    /// work.
    Async<std::unique_ptr<Turn>> takeTurn(Priority priority);
    /// Why the model is not working. The text is empty while the model works.
    [[nodiscard]] const QString& problem() const { return problem_; }

private:
    struct Copy {
        std::shared_ptr<ModelProcess> process; ///< The process is null once it has failed.
        bool taken = false;
        bool hasWorked = false;
        bool hasFailed = false; ///< A run has failed, and was not merely cancelled.
    };

    Async<> keepLoaded(QString model);
    Async<> rest(Duration span);

    int size_;
    Budgets& budgets_;
    QString model_;
    QString problem_;
    int resting_ = 0;
    TimePoint followingAllowedAt_;
    std::vector<std::shared_ptr<Copy>> copies_;
    std::list<Priority> line_;
    Condition changed_;
    Condition modelChanged_;
};

} // namespace watchpost
