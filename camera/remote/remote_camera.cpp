#include "camera/remote/remote_camera.h"

#include "camera/media/packet_framing.h"
#include "camera/video/stream.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

namespace watchpost {
namespace {

void readPackets(const std::shared_ptr<ApiClient>& client, const ApiRequest& request, PacketSink& sink,
                 const std::stop_token& stop) {
    PacketDecoder decoder;
    client->receive(
        request,
        [&](QByteArrayView bytes, qint64) {
            for (const Packet& packet : decoder.decode(bytes, std::chrono::steady_clock::now()))
                sink.take(packet);
        },
        stop);
}

} // namespace

RemoteCamera::RemoteCamera(CameraSettings settings, Services services)
    : settings_(std::move(settings)), services_(std::move(services)),
      outlets_{std::make_shared<Outlet>(services_.decodeSlots), std::make_shared<Outlet>(services_.decodeSlots)} {}

void RemoteCamera::takeState(wire::CameraState state) {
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
    outlets_[1]->setListener(outlets_[0]->hasSound ? nullptr : listener_);
}

bool RemoteCamera::wants(StreamKind stream) const {
    return status(StreamKind::Watched).live() && screen(stream).watched() &&
           (stream == StreamKind::Watched || (enlarged_ && hasSubStream()));
}

void RemoteCamera::startStreams(TaskGroup& group, Budgets& budgets) {
    for (const StreamKind kind : {StreamKind::Watched, StreamKind::Main}) {
        if (Task<>& task = streams_[indexOf(kind)]; task.done() && wants(kind))
            task = group.spawn((kind == StreamKind::Main ? "main stream of \"" : "video of \"") + name() + '"',
                               watch(shared_from_this(), kind, budgets));
    }
}

/// A picture that stops coming turns its tile stale by its age alone. This deadline only decides when to ask again.
Async<> RemoteCamera::watch(std::shared_ptr<RemoteCamera> /*self*/, StreamKind kind, Budgets& budgets) {
    const Result<> ending = co_await attempt([&]() -> Async<> {
        const ApiRequest request{
            ApiRequest::Method::Get, cameraRoute(settings_.id(), "packets"), {{"stream", wire::encode(kind)}}};
        Stream stream(std::bind_front(&readPackets, services_.client, request), outlets_[indexOf(kind)]);
        co_await finally(
            [&]() -> Async<> {
                const Budget& patience = budgets[Limit::RemoteVideo];
                while (wants(kind)) {
                    co_await timeout(patience.name(), patience.limit() + staleAfter(kind), stream.nextVideo());
                    emit frameArrived(kind);
                }
            },
            stream.close(budgets[Limit::Cleanup]));
    });
    if (!ending.ok())
        co_await sleep(500ms, "the next try");
}

} // namespace watchpost
