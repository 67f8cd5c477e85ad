#include "camera/video/decode_loop.h"

#include "camera/video/packet_queue.h"

namespace watchpost {
namespace {

/// While frames are queueing, display is the first work to go, but not all of it.
constexpr Duration lagThatShedsDisplay = 250ms;
constexpr Duration longestDisplayPause = 250ms;
/// A decoder that is catching up would replace each picture before it was painted, so it waits, for this long at most.
constexpr Duration timeToPaint = 100ms;
/// From this width, motion detection averages so many pixels that it cannot see what rough decoding does.
constexpr int roughFromWidth = 640;

} // namespace

bool DecodeLoop::handle(const Packet& packet, bool behind, const std::stop_token& stop) {
    const bool overlong = group_.size() >= PacketQueue::mostPackets || groupBytes_ >= PacketQueue::mostBytes;
    if (overlong && !packet.keyframe()) {
        const DecodeSlots::Slot slot(*outlet_.decodeSlots, stop);
        catchUp(true, stop);
    }
    if (overlong || packet.keyframe()) {
        finishBatch(stop);
        if (packet.keyframe() && (packet.followsSkip || decoded_ < group_.size()))
            takeHeldFrames();
        group_.clear();
        groupBytes_ = 0;
        decoded_ = looked_ = 0;
        rough_ = false;
    }
    keyframeSeen_ |= packet.keyframe();
    group_.push_back(packet);
    groupBytes_ += packet.size();

    owed_ |= watcher_ && watcher_->wants(packet);
    const bool displayed = outlet_.framesAskedFor > 0 || outlet_.screen.watched();
    if (!owed_ && !displayed)
        return keyframeSeen_;
    if (!displayed && usable_ && !packet.keyframe() && packet.arrival - lastDecoded_ < batchSpan)
        return true;
    const bool showing = !(behind && packet.late()) && awaitScreen(packet.arrival, behind, stop);
    const DecodeSlots::Slot slot(*outlet_.decodeSlots, stop);
    catchUp(displayed, stop);
    if (usable_ && showing) {
        lastShown_ = std::chrono::steady_clock::now();
        outlet_.screen.render(renderer_);
    }
    return usable_;
}

void DecodeLoop::finishBatch(const std::stop_token& stop) {
    if (!owed_)
        return;
    const DecodeSlots::Slot slot(*outlet_.decodeSlots, stop);
    catchUp(false, stop);
}

void DecodeLoop::catchUp(bool displayed, const std::stop_token& stop) {
    if (displayed && std::exchange(rough_, false)) { // Nobody is shown a rough picture: start again from the keyframe.
        decoder_.drain();
        decoded_ = 0;
    }
    owed_ = false;
    for (; decoded_ < group_.size() && !stop.stop_requested(); ++decoded_) {
        const Packet& packet = group_[decoded_];
        rough_ |= !displayed && large_ && !packet.keyframe() && group_.front().keyframe();
        const auto frames = decoder_.decode(packet, rough_ ? Decoder::Quality::Rough : Decoder::Quality::Exact);
        lastDecoded_ = packet.arrival;
        lastCaptured_ = packet.captured();
        use(frames, decoded_ >= looked_);
        looked_ = std::max(looked_, decoded_ + 1);
        usable_ = !frames.empty();
    }
}

/// Frames that wait for reordering would otherwise come out after the skip, and pass for new.
void DecodeLoop::takeHeldFrames() {
    if (decoder_.reorders())
        use(decoder_.drain(), true);
}

void DecodeLoop::use(const std::vector<FramePtr>& frames, bool firstTime) {
    for (const FramePtr& frame : frames) {
        large_ = sizeOf(*frame).width() >= roughFromWidth;
        if (!rough_)
            outlet_.screen.keep(frame, lastCaptured_);
        outlet_.decoded += firstTime ? 1 : 0;
        if (watcher_ && firstTime)
            watcher_->look(*frame, lastDecoded_);
    }
}

bool DecodeLoop::awaitScreen(TimePoint arrival, bool behind, const std::stop_token& stop) {
    const TimePoint now = std::chrono::steady_clock::now();
    if (behind && now - arrival > lagThatShedsDisplay && now - lastShown_ < longestDisplayPause) {
        outlet_.noteShed(outlet_.screen.watched() ? 1 : 0);
        return false;
    }
    outlet_.screen.waitUntilTaken(std::min(lastShown_ + timeToPaint, arrival + lagThatShedsDisplay), stop);
    return true;
}

} // namespace watchpost
