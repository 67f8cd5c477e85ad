#include "camera/remote/remote_camera.h"

#include "camera/media/packet_framing.h"
#include "camera/video/stream.h"
#include "core/finally.h"
#include "core/gather.h"
#include "core/sleep.h"
#include "core/task_group.h"

namespace watchpost {
namespace {

Async<> keepMoving(std::shared_ptr<StationLink> link, ApiRequest renewal, Task<> move) {
    constexpr Duration renewEvery = 400ms;
    while (!move.done()) {
        co_await sleep(renewEvery, "the next sign of life");
        // If the renewal fails, the move ends and says why.
        static_cast<void>(co_await attempt(link->fetch<void>(renewal, Limit::Remote)));
    }
}

void readPackets(const std::shared_ptr<ApiClient>& client, const std::shared_ptr<std::atomic<Duration>>& clockShift,
                 const ApiRequest& request, PacketSink& sink, const std::stop_token& stop) {
    PacketDecoder decoder;
    client->receive(
        request,
        [&](QByteArrayView bytes, qint64) {
            for (const Packet& packet : decoder.decode(bytes, now(), *clockShift))
                sink.take(packet);
        },
        stop);
}

} // namespace

RemoteCamera::RemoteCamera(CameraSettings settings, std::shared_ptr<StationLink> link, Services services)
    : settings_(std::move(settings)), link_(std::move(link)), target_{settings_.id()}, services_(std::move(services)),
      outlets_{std::make_shared<Outlet>(services_.decodeSlots), std::make_shared<Outlet>(services_.decodeSlots)} {}

void RemoteCamera::takeState(wire::CameraState state) {
    for (std::size_t index = 0; index < state.streams.size(); ++index) {
        if (state.streams[index].live())
            state.streams[index].reason = streamProblems_[index];
        else
            streamProblems_[index].clear();
    }
    const bool same = std::ranges::equal(state.streams, state_.streams, [](const FeedStatus& a, const FeedStatus& b) {
        return a.state == b.state && a.reason == b.reason;
    });
    state_ = std::move(state);
    routeSound();
    if (!same)
        emit statusChanged();
}

void RemoteCamera::noteLinkLost(const QString& reason, TimePoint nextTry) {
    const FeedStatus lost{.state = FeedStatus::State::Lost, .reason = reason, .nextTry = nextTry, .lostAt = now()};
    takeState({.streams = {lost, lost}, .staleAfter = state_.staleAfter});
}

void RemoteCamera::setEnlarged(bool enlarged) {
    enlarged_ = enlarged;
    services_.viewsChanged->notifyAll();
}

void RemoteCamera::setListener(std::shared_ptr<SoundQueue> listener) {
    listener_ = std::move(listener);
    routeSound();
}

/// Many cameras have sound only on their main stream.
void RemoteCamera::routeSound() {
    outlets_[0]->setListener(listener_);
    outlets_[1]->setListener(outlets_[0]->latest.hasSound ? nullptr : listener_);
}

bool RemoteCamera::wants(StreamKind stream) const {
    return status(StreamKind::Watched).live() && screen(stream).watched() &&
           (stream == StreamKind::Watched || (enlarged_ && hasSubStream()));
}

void RemoteCamera::startStreams(TaskGroup& group) {
    for (const StreamKind kind : {StreamKind::Watched, StreamKind::Main}) {
        if (Task<>& task = streams_[indexOf(kind)]; task.done() && wants(kind))
            task = group.spawn((kind == StreamKind::Main ? "main stream of \"" : "video of \"") + name() + '"',
                               watch(shared_from_this(), kind));
    }
}

/// A picture that stops coming turns its tile stale by its age alone. This deadline only decides when to ask again.
Async<> RemoteCamera::watch(std::shared_ptr<RemoteCamera> /*self*/, StreamKind kind) {
    QString& problem = streamProblems_[indexOf(kind)];
    const Result<> ending = co_await attempt([&]() -> Async<> {
        const ApiRequest request =
            getting(cameraRoute("cameras/{id}/packets", settings_.id()), {{"stream", wire::encode(kind)}});
        Stream stream({std::bind_front(&readPackets, link_->client, services_.clockShift, request)},
                      outlets_[indexOf(kind)]);
        co_await finally(
            [&]() -> Async<> {
                const Budget& patience = link_->patience[Limit::RemoteVideo];
                while (wants(kind)) {
                    co_await timeout(patience.name(), patience.limit() + staleAfter(kind), stream.nextVideo());
                    problem.clear();
                    emit frameArrived(kind);
                }
            },
            stream.close(link_->patience[Limit::Cleanup]));
    });
    if (ending.ok())
        co_return;
    const bool again = !problem.isEmpty();
    problem = "its video does not reach this computer: " + explain(ending.error());
    co_await sleep(again ? 3s : 500ms, "the next try");
}

/// Cancelling hangs up on the station, which then stops the camera.
Async<> RemoteCamera::move(PtzVelocity velocity) {
    const ApiRequest start =
        posting(cameraRoute("cameras/{id}/move", settings_.id()), {{"velocity", wire::encode(velocity)}});
    const ApiRequest renewal = posting(cameraRoute("cameras/{id}/keep-moving", settings_.id()));
    const Task<> moving = spawn("move", link_->fetch<void>(start, Limit::Move));
    co_await gather(std::vector{moving, spawn("signs of life", keepMoving(link_, renewal, moving))});
}

} // namespace watchpost
