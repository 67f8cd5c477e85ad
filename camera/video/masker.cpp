#include "camera/video/masker.h"

#include "camera/video/mask_painter.h"
#include "camera/video/packet_queue.h"

namespace watchpost {
namespace {

/// Encoding is most of the work, so it is the first to go. Decoding goes only when that is not enough.
constexpr Duration lagThatSkipsEncoding = 200ms;
constexpr Duration lagThatSkipsDecoding = 1s;
/// While frames are only decoded, one is still encoded this often, which leaves no hole in the recording.
constexpr Duration longestWithoutFrame = 500ms;
constexpr Duration timeForBurst = 2s;
constexpr Duration timeToFinish = 5s;

} // namespace

bool Masker::isBehind(const Packet& packet, Duration tolerated) const {
    return newestArrival_ > patientUntil_ && newestArrival_ - packet.arrival > tolerated;
}

void Masker::push(const Packet& packet) {
    const std::scoped_lock lock(mutex_);
    newestArrival_ = packet.arrival;
    if (!patientUntil_ || (packet.track->video && packet.late()))
        patientUntil_ =
            std::max(patientUntil_.value_or(packet.arrival), packet.arrival + timeForBurst + (packet.delay / 2));
    const bool isFull = packets_.size() >= PacketQueue::mostPackets || bytes_ >= PacketQueue::mostBytes;
    if (isFull || (packet.keyframe() && !packets_.empty() && isBehind(packets_.front(), lagThatSkipsDecoding))) {
        listeners_.noteLeftOut({packets_.front().captured() - longestWithoutFrame, packet.captured()});
        std::erase_if(packets_, [isFull](const Packet& old) { return old.track->video || isFull; });
        bytes_ = 0;
        awaitsKeyframe_ = true;
    }
    const bool endsSkip = awaitsKeyframe_ && packet.track->video && packet.keyframe();
    awaitsKeyframe_ &= !endsSkip;
    if (awaitsKeyframe_ && packet.track->video) {
        listeners_.noteLeftOut({packet.captured() - longestWithoutFrame, packet.captured()});
        return;
    }
    packets_.push_back(packet);
    packets_.back().followsSkip = endsSkip;
    bytes_ += packet.size();
    changed_.notifyAll();
}

std::optional<Packet> Masker::pop(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    isWorking_ = false;
    changed_.notifyAll();
    if (!changed_.wait(lock, stop, [this] { return !packets_.empty(); }) || stop.stop_requested())
        return std::nullopt;
    isWorking_ = true;
    Packet packet = std::move(packets_.front());
    packets_.pop_front();
    bytes_ = std::max<qsizetype>(bytes_ - packet.size(), 0);
    return packet;
}

void Masker::finish(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    changed_.waitUntil(lock, stop, now() + timeToFinish, [this] { return packets_.empty() && !isWorking_; });
}

Duration Masker::lag() const {
    const std::scoped_lock lock(mutex_);
    return packets_.empty() ? Duration() : now() - packets_.front().arrival;
}

void Masker::run(const std::stop_token& stop) {
    MaskPainter painter(privacy_);
    std::optional<TimePoint> passedTo;
    bool isRecovering = false; // After a skip, a rolling refresh gives no frame until it is whole.
    const auto mustSkip = [&](const Packet& packet, TimePoint captured) {
        const std::scoped_lock lock(mutex_);
        return passedTo && captured - *passedTo < longestWithoutFrame && isBehind(packet, lagThatSkipsEncoding);
    };
    while (const std::optional<Packet> packet = pop(stop)) {
        if (!packet->track->video) {
            if (passedTo)
                listeners_.pass(*packet);
            continue;
        }
        const std::vector<MaskPainter::Decoded> frames = painter.decode(*packet);
        isRecovering |= packet->followsSkip;
        if (isRecovering)
            listeners_.noteLeftOut({packet->captured() - longestWithoutFrame, packet->captured()});
        isRecovering &= frames.empty();
        for (const MaskPainter::Decoded& decoded : frames) {
            const TimePoint captured = decoded.source.captured();
            if (mustSkip(*packet, captured)) {
                listeners_.noteLeftOut({*passedTo, *passedTo + longestWithoutFrame});
                continue;
            }
            for (const Packet& masked : painter.paint(decoded)) {
                listeners_.pass(masked);
                passedTo = captured;
            }
        }
    }
}

} // namespace watchpost
