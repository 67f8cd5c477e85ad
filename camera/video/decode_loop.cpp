#include "camera/video/decode_loop.h"

#include "camera/video/packet_queue.h"

namespace watchpost {
namespace {

/// While frames are queueing, display is the first work to go, but some frames are still shown.
constexpr Duration lagThatShedsDisplay = 250ms;
constexpr Duration longestDisplayPause = 250ms;
/// A decoder that is catching up would replace each picture before it was painted, so it waits, for this long at most.
constexpr Duration timeToPaint = 100ms;
/// From this width, motion detection averages so many pixels that it cannot see what rough decoding does.
constexpr int roughFromWidth = 640;
constexpr Duration longestRefresh = 10s;

} // namespace

bool DecodeLoop::handle(const Packet& packet, bool behind, const std::stop_token& stop) {
    const bool usable = take(packet, behind, stop);
    if (usable)
        lastUsable_ = packet.arrival;
    // The camera is not to blame for the refresh that follows a skip by our queue.
    return usable || (packet.rollingRefresh && lastUsable_ && packet.arrival - *lastUsable_ < longestRefresh);
}

void DecodeLoop::endGroupBefore(const Packet& packet, const std::stop_token& stop) {
    const bool overlong = group_.size() >= PacketQueue::mostPackets || groupBytes_ >= PacketQueue::mostBytes;
    if (!overlong && !packet.keyframe())
        return;
    if (!packet.keyframe()) {
        const DecodeSlots::Slot slot(*outlet_.decodeSlots, stop);
        catchUp(true, stop);
    }
    finishBatch(stop);
    if (packet.keyframe() && (packet.followsSkip || decoded_ < group_.size())) {
        takeHeldFrames();
        if (packet.rollingRefresh)
            decoder_.drain(); // The decoder then gives no picture until the refresh is whole.
    }
    group_.clear();
    groupBytes_ = 0;
    decoded_ = wanted_ = analysed_ = 0;
}

bool DecodeLoop::take(const Packet& packet, bool behind, const std::stop_token& stop) {
    endGroupBefore(packet, stop);
    if (packet.keyframe() && state_ == State::AwaitingKeyframe)
        state_ = State::NoPicture;
    group_.push_back(packet);
    groupBytes_ += packet.size();

    if (watcher_ && (packet.rollingRefresh || watcher_->wants(packet)))
        wanted_ = group_.size();
    const bool displayed = outlet_.demand.framesAskedFor > 0 || outlet_.screen.watched();
    if (!batching() && !displayed)
        return state_ != State::AwaitingKeyframe;
    if (!displayed && state_ == State::Flowing && !packet.keyframe() &&
        packet.arrival - lastDecoded_.arrival < batchSpan)
        return true;
    const bool showing = !(behind && packet.late()) && awaitScreen(packet.arrival, behind, stop);
    const DecodeSlots::Slot slot(*outlet_.decodeSlots, stop);
    catchUp(displayed, stop);
    if (state_ == State::Flowing && showing) {
        lastShown_ = now();
        outlet_.screen.render(renderer_);
    }
    return state_ == State::Flowing;
}

void DecodeLoop::finishBatch(const std::stop_token& stop) {
    if (!batching())
        return;
    const DecodeSlots::Slot slot(*outlet_.decodeSlots, stop);
    catchUp(false, stop);
}

void DecodeLoop::catchUp(bool displayed, const std::stop_token& stop) {
    // Nobody is shown a rough picture: start again from the keyframe.
    if (displayed && decoder_.quality() == Decoder::Quality::Rough && decoded_ > 0 && group_.front().keyframe()) {
        decoder_.drain();
        decoded_ = 0;
    }
    for (; decoded_ < group_.size() && !stop.stop_requested(); ++decoded_) {
        const Packet& packet = group_[decoded_];
        const bool rough = !displayed && !outlet_.demand.keepsMovingFrames && width_ >= roughFromWidth &&
                           !packet.keyframe() && group_.front().keyframe() && !packet.rollingRefresh;
        const auto frames = decoder_.decode(packet, rough ? Decoder::Quality::Rough : Decoder::Quality::Exact);
        lastDecoded_ = packet;
        use(frames, decoded_ >= analysed_);
        analysed_ = std::max(analysed_, decoded_ + 1);
        if (!frames.empty() || state_ == State::Flowing)
            state_ = frames.empty() ? State::NoPicture : State::Flowing;
    }
}

/// Frames that wait for reordering would otherwise come out after the skip, and pass for new.
void DecodeLoop::takeHeldFrames() {
    if (decoder_.reorders())
        use(decoder_.drain(), true);
}

void DecodeLoop::use(const std::vector<FramePtr>& frames, bool firstTime) {
    for (const FramePtr& frame : frames) {
        width_ = sizeOf(*frame).width();
        if (decoder_.quality() == Decoder::Quality::Exact)
            outlet_.screen.keep(frame, lastDecoded_.captured());
        outlet_.counts.decoded += firstTime ? 1 : 0;
        if (watcher_ && firstTime)
            watcher_->look(frame, lastDecoded_);
    }
}

bool DecodeLoop::awaitScreen(TimePoint arrival, bool behind, const std::stop_token& stop) {
    const TimePoint now = watchpost::now();
    if (behind && now - arrival > lagThatShedsDisplay && now - lastShown_ < longestDisplayPause) {
        outlet_.noteShed(outlet_.screen.watched() ? 1 : 0, now);
        return false;
    }
    outlet_.screen.waitUntilTaken(std::min(lastShown_ + timeToPaint, arrival + lagThatShedsDisplay), stop);
    return true;
}

} // namespace watchpost
