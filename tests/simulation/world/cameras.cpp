#include "tests/simulation/world/cameras.h"

#include "camera/source/picture_dater.h"
#include "tests/simulation/world/pictures.h"
#include "tests/simulation/world/world.h"
#include "tests/support/onvif_events.h"

#include <QScopeGuard>

extern "C" {
#include <libavcodec/packet.h>
}

namespace watchpost::simulated {
namespace {

using audit::Frame;
using audit::Stream;

constexpr Time timeOnTheWire = 5ms;
constexpr Time timeToConnect = 30ms;
constexpr Time busyAfterVisitor = 3s;
constexpr Time timeToDetect = 300ms;
constexpr Time longestPull = 5s;

/// One connection to one stream. A camera makes a frame in each slot of its frame pause, whoever is connected.
class Connection {
public:
    Connection(World& world, int camera, Stream stream, PacketSink& sink)
        : world_(world), camera_(camera), stream_(stream), sink_(sink), opened_(world.time()),
          pause_(of(Fact::FramePause).spanAt(opened_)), isJpeg_(of(Fact::SendsJpeg).at(opened_) != 0),
          framesInGroup_(isJpeg_ ? 1 : of(Fact::FramesInGroup).at(opened_)),
          track_(isJpeg_ ? Track::of(Track::Picture::Jpeg) : H264Encoder::track()) {}

    void run(const std::stop_token& stop) {
        const auto passOnLast = qScopeGuard([this] { dater_.endBurst(); });
        const bool opensWithBurst = of(Fact::OpensWithBurst).at(opened_) != 0;
        const bool isMain = stream_ == Stream::Main && of(Fact::UsesSubStream).at(opened_) != 0;
        for (qint64 slot = opened_ / pause_ / framesInGroup_ * framesInGroup_; true; ++slot) {
            const Time captured = slot * pause_;
            if (!waitUntil(captured + timeOnTheWire, stop) || !outlastStall(stop))
                return;
            const Period since{opened_, world_.time()};
            if (of(Fact::Unplugged).ever(since) || world_.truth(Fact::Asleep).ever(since))
                waitUntil(audit::endOfTime / 100, stop); // The connection falls silent, and never comes back.
            else if (of(Fact::Rebooting).ever(since) || (isMain && of(Fact::MainStreamDown).ever(since)))
                throw Fault(Fault::Step::Stream, Cameras::hostOf(camera_) + " closed the connection");
            else if (slot % framesInGroup_ == 0 || !isIdleAt(captured))
                send(slot, opensWithBurst || captured >= opened_);
        }
    }

private:
    [[nodiscard]] const audit::Timeline& of(Fact fact) const { return world_.truth(fact, camera_); }

    [[nodiscard]] bool isIdleAt(Time time) const {
        return of(Fact::SlowsWhenIdle).at(time) != 0 && !of(Fact::Visitor).ever({time - busyAfterVisitor, time});
    }

    /// A reader of JPEG looks once more soon after each picture, as the real one does.
    bool waitUntil(Time time, const std::stop_token& stop) {
        const Time look = std::chrono::duration_cast<Time>(PictureDater::lookEvery);
        if (isJpeg_ && time - world_.time() > look && world_.pause(look, stop) && world_.time() < time)
            dater_.noteNoneWaiting(now());
        return world_.pause(time - world_.time(), stop);
    }

    /// TCP sends again only after a while, so a new connection may come first.
    bool outlastStall(const std::stop_token& stop) {
        const auto isHeldUp = [this] {
            const Time time = world_.time();
            const Period lately{std::max(opened_, time - of(Fact::ResendDelay).spanAt(time)), time};
            if (!of(Fact::Stalled).ever(lately))
                return false;
            dater_.noteNoneWaiting(now());
            return true;
        };
        return world_.pauseWhile(isHeldUp, stop);
    }

    /// A frame that the connection does not carry is encoded all the same, since the next is built on it.
    void send(qint64 slot, bool isCarried) {
        const Frame frame{camera_, stream_, slot * pause_};
        const bool isKeyframe = slot % framesInGroup_ == 0;
        Scene scene{.isCovered = of(Fact::Covered).at(frame.captured) != 0,
                    .noise = static_cast<int>(slot % 1'000'003)};
        if (of(Fact::Visitor).at(frame.captured) != 0)
            scene.visitorAt = static_cast<int>(slot % Scene::visitorPlaces);
        const QByteArray bytes =
            isJpeg_ ? jpegOf(scene, frame.mark()) : encoder_.encode(scene, isKeyframe, frame.mark());
        if (!isCarried || world_.hasProcessEnded)
            return;

        Packet packet = Packet::ofPicture(track_, bytes);
        if (isJpeg_) {
            dater_.take(packet, {.firstByte = now()});
            return;
        }
        AvPtr<AVPacket> data(av_packet_clone(packet.data.get()));
        data->flags = isKeyframe ? AV_PKT_FLAG_KEY : 0;
        data->pts = data->dts = (frame.captured - opened_ + 1min).count() * (H264Encoder::ticksPerSecond / 1000);
        packet.data = std::move(data);
        packet.delay = delays_.measure(packet.stamp(), packet.arrival);
        deliver(packet);
    }

    void deliver(const Packet& packet) {
        if (world_.hasProcessEnded)
            return;
        const Frame frame =
            Frame::markedIn({reinterpret_cast<const char*>(packet.data->data), static_cast<std::size_t>(packet.size())})
                .value();
        hasSentKeyframe_ |= packet.keyframe();
        if (hasSentKeyframe_)
            world_.truth.delivered.try_emplace(frame, world_.time());
        if (packet.delay > 3s && of(Fact::Stalled).at(frame.captured) != 0)
            world_.verdict.reach("a stalled connection delivers its backlog");
        sink_.take(packet);
    }

    World& world_;
    int camera_;
    Stream stream_;
    PacketSink& sink_;
    Time opened_;
    Time pause_;
    bool isJpeg_;
    qint64 framesInGroup_;
    std::shared_ptr<const Track> track_;
    H264Encoder encoder_;
    // Each real reader dates its packets with one of these two.
    DelayMeter delays_;
    PictureDater dater_{std::bind_front(&Connection::deliver, this)};
    bool hasSentKeyframe_ = false;
};

} // namespace

std::optional<int> Cameras::at(const QString& host) {
    for (int camera = 0; camera < audit::cameraCount; ++camera) {
        if (host == hostOf(camera))
            return camera;
    }
    return std::nullopt;
}

void Cameras::answerCall(int camera, const Address& address, const std::stop_token& stop) {
    if (!world_.pause(timeToConnect, stop) ||
        !world_.pauseWhile([&] { return world_.holds(Fact::Stalled, camera); }, stop))
        throw Stopped();
    if (world_.holds(Fact::Unplugged, camera) || world_.hasProcessEnded)
        throwCannotConnect(address, EHOSTUNREACH);
    if (world_.holds(Fact::Rebooting, camera))
        throwCannotConnect(address, ECONNREFUSED);
}

void Cameras::film(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop) {
    const int camera = at(request.address.host).value();
    const Stream stream = request.address.path == "/sub" ? Stream::Sub : Stream::Main;
    answerCall(camera, request.address, stop);
    int& clients = clients_[{camera, stream}];
    const bool isDown = stream == Stream::Main && world_.holds(Fact::UsesSubStream, camera) &&
                        world_.holds(Fact::MainStreamDown, camera);
    if (isDown || (clients > 0 && world_.holds(Fact::ServesOneClient, camera)))
        throwCannotConnect(request.address, ECONNREFUSED);
    ++clients;
    const auto leave = qScopeGuard([&clients] { --clients; });
    sink.connected();
    Connection(world_, camera, stream, sink).run(stop);
}

QByteArray Cameras::pull(int camera, int subscription, const std::stop_token& stop) {
    const auto seesMotion = [&] {
        const Time seen = world_.time() - timeToDetect;
        return world_.truth(Fact::Visitor, camera).at(seen) != 0 && !world_.holds(Fact::Covered, camera) &&
               !world_.holds(Fact::EventsDeaf, camera);
    };
    std::optional<bool>& reported = subscriptions_.at(subscription).reportedMotion;
    const auto isHeld = [&, end = world_.time() + longestPull] {
        return (reported == seesMotion() && world_.time() < end) || world_.holds(Fact::Stalled, camera) ||
               world_.holds(Fact::Unplugged, camera);
    };
    if (!world_.pauseWhile(isHeld, stop))
        throw Stopped();
    const std::optional<bool> before = std::exchange(reported, seesMotion());
    return before == reported
               ? QByteArray()
               : test::notification(test::OnvifEvents::motionTopic, {"IsMotion", *reported ? "true" : "false"},
                                    before ? "Changed" : "Initialized");
}

PlainReply Cameras::answerOnvif(int camera, const PlainRequest& request, const std::stop_token& stop) {
    answerCall(camera, request.address, stop);
    const QByteArray device = "http://" + hostOf(camera).toUtf8();
    const int number = request.address.path.section('/', -1).toInt();
    const auto isForgotten = [&] {
        const Period since{subscriptions_.at(number).made, world_.time()};
        return world_.truth.anyOf(std::array{Fact::Rebooting, Fact::EventsDown}, since, camera);
    };
    if (world_.holds(Fact::EventsDown, camera) || (number > 0 && isForgotten()))
        return {500};

    QByteArray inner = "<Done/>";
    if (request.body.contains("<GetServices")) {
        inner.clear();
        for (const QByteArray service : {"media", "events"})
            inner += "<Service><Namespace>http://www.onvif.org/ver10/" + service + "/wsdl</Namespace><XAddr>" + device +
                     "/service</XAddr></Service>";
    } else if (request.body.contains("<CreatePullPointSubscription")) {
        subscriptions_[++subscriptionsMade_] = {world_.time()};
        inner = "<SubscriptionReference><Address>" + device + "/pull/" + QByteArray::number(subscriptionsMade_) +
                "</Address></SubscriptionReference>";
    } else if (request.body.contains("<SetSynchronizationPoint")) {
        subscriptions_.at(number).reportedMotion.reset();
    } else if (request.body.contains("<PullMessages")) {
        inner = "<PullMessagesResponse>" + pull(camera, number, stop) + "</PullMessagesResponse>";
    }
    return {200, {}, "<Envelope><Body>" + inner + "</Body></Envelope>"};
}

} // namespace watchpost::simulated
