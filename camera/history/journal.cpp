#include "camera/history/journal.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr std::size_t mostUnsaved = 10'000;

} // namespace

Journal::Journal(Archive& archive, const EventBus& events) : archive_(archive) {
    events.on<event::MotionStarted>(this, [this](const auto& motion) { open(motion.camera, Kind::Motion, ""); });
    events.on<event::MotionEnded>(this, [this](const auto& motion) { close(motion.camera, Kind::Motion); });
    events.on<event::CameraLost>(this, [this](const auto& loss) { open(loss.camera, Kind::Outage, loss.reason); });
    events.on<event::CameraLive, event::CameraStopped>(this,
                                                       [this](const auto& end) { close(end.camera, Kind::Outage); });
}

StoredEvent Journal::Open::untilNow() const {
    StoredEvent whole = stored;
    whole.end = stored.start + toMilliseconds(now() - since);
    return whole;
}

void Journal::open(const CameraRef& camera, Kind kind, const QString& detail) {
    open_.try_emplace({camera.id, kind}, Open{{camera.id, kind, wallTimeNow(), 0, detail}});
}

void Journal::close(const CameraRef& camera, Kind kind) {
    if (const auto ended = open_.extract({camera.id, kind}); ended && closed_.size() < mostUnsaved)
        closed_.push_back(ended.mapped().untilNow());
}

Async<> Journal::save() {
    std::vector<StoredEvent> all = std::exchange(closed_, {});
    auto keepUnsaved =
        qScopeGuard([this, unsaved = all] { closed_.insert(closed_.begin(), unsaved.begin(), unsaved.end()); });
    for (const auto& [key, going] : open_)
        all.push_back(going.untilNow());
    if (all.empty())
        co_return;
    co_await archive_.use([all](Store& store) { records::saveEvents(store.index, all); });
    keepUnsaved.dismiss();
}

} // namespace watchpost
