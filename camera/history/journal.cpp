#include "camera/history/journal.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr std::size_t mostUnsaved = 10'000;

} // namespace

Journal::Journal(Archive& archive, const EventBus& events) : archive_(archive) {
    events.on<event::MotionStarted>(this, [this](const auto& motion) {
        open_.try_emplace(motion.camera.id,
                          Open{{motion.camera.id, wallTimeNow() - toMilliseconds(motion.ago)}, now() - motion.ago});
    });
    events.on<event::MotionEnded>(this, [this](const auto& motion) {
        if (const auto ended = open_.extract(motion.camera.id); ended && closed_.size() < mostUnsaved)
            closed_.push_back(latest_[motion.camera.id] = ended.mapped().until(now() - motion.ago));
    });
    events.on<event::ObjectStarted>(this, [this](const auto& object) { addLabel(object.camera.id, object.label); });
    events.on<event::MotionSpread>(this, [this](const auto& spread) {
        if (open_.contains(spread.camera.id))
            open_[spread.camera.id].stored.grid.add(spread.grid);
    });
}

/// A busy model may label an event after its end.
void Journal::addLabel(const QString& cameraId, const QString& label) {
    const bool open = open_.contains(cameraId);
    if (!open && !latest_.contains(cameraId))
        return;
    StoredMotion& motion = open ? open_[cameraId].stored : latest_[cameraId];
    if (!motion.labels.contains(label))
        motion.labels << label;
    if (!open && closed_.size() < mostUnsaved)
        closed_.push_back(motion);
}

StoredMotion Journal::Open::until(TimePoint end) const {
    StoredMotion whole = stored;
    whole.end = stored.start + toMilliseconds(end - since);
    return whole;
}

Async<> Journal::save() {
    std::vector<StoredMotion> all = std::exchange(closed_, {});
    auto keepUnsaved =
        qScopeGuard([this, unsaved = all] { closed_.insert(closed_.begin(), unsaved.begin(), unsaved.end()); });
    for (const auto& [key, going] : open_)
        all.push_back(going.until(now()));
    if (all.empty())
        co_return;
    co_await archive_.use([all](Store& store) { records::saveMotions(store.index, all); });
    keepUnsaved.dismiss();
}

} // namespace watchpost
