#include "camera/recording/clip_cutter.h"

#include "camera/base/fault.h"
#include "camera/recording/splice.h"
#include "camera/storage/reconcile.h"

namespace watchpost {
namespace {

constexpr Duration openingSpan = 300ms;
/// A slow decoder gives a backlog up only at a keyframe, and its motion is passed on once a second.
constexpr Duration timeToDecide = 5s;
constexpr Duration restAfterTrouble = 3s;
constexpr Duration longestWaitForLabel = 20s;

} // namespace

void ClipCutter::take(const Packet& packet) {
    // An opening that was held back for long overlaps the earlier connection for as long.
    if (opening_ && !opening_->empty() && packet.arrival > opening_->front().arrival + openingSpan &&
        (!lastFrame_ || packet.arrival > lastFrame_->arrival + openingSpan))
        finishOpening();
    if (opening_)
        opening_->push_back(packet);
    else
        keepingTrouble([&] { handle(packet); });
}

void ClipCutter::finishOpening() {
    std::vector<Packet> packets = std::exchange(opening_, std::nullopt).value_or(std::vector<Packet>());
    if (packets.empty())
        return;
    backdate(packets);
    if (std::exchange(ended_, false)) {
        if (lastFrame_ && packets.front().arrival < lastFrame_->arrival + openingSpan)
            removeRepeatedGroups(packets, *lastFrame_);
    } else if (lastFrame_ && !removeOverlap(packets, *lastFrame_)) {
        endClip();
    }
    for (const Packet& packet : packets)
        keepingTrouble([&] { handle(packet); });
}

void ClipCutter::splice() {
    if (opening_ && lastFrame_ && !ended_ && endsBy(*opening_, *lastFrame_, openingSpan))
        opening_->clear();
    finishOpening();
    opening_.emplace();
}

void ClipCutter::cut() {
    splice();
    endClip();
    ended_ = true;
}

void ClipCutter::endClip() {
    if (!clip_ && lastFrame_ && lastFrame_->arrival < undecidedUntil_ && !preRoll_.packets().empty())
        undecided_ = std::move(preRoll_);
    preRoll_ = {};
    keepingTrouble([this] { closeClip(); });
}

void ClipCutter::decide(TimePoint now) {
    if (undecided_.packets().empty())
        return;
    if (!clip_ && undecided_.packets().front().captured() <= plan_.until) {
        const PreRoll wanted = std::exchange(undecided_, {});
        for (const Packet& held : wanted.packets())
            record(held);
        closeClip();
    } else if (now > undecided_.packets().back().arrival + timeToDecide) {
        undecided_ = {};
    }
}

void ClipCutter::flush(TimePoint now) {
    if (opening_ && !opening_->empty() && now > opening_->back().arrival + openingSpan)
        finishOpening();
    keepingTrouble([&] { decide(now); });
    if (clip_)
        keepingTrouble([&] {
            clip_->writer->flush(now);
            store_.noteProgress(clip_->file);
        });
}

void ClipCutter::keepingTrouble(const std::function<void()>& step) {
    try {
        step();
    } catch (const std::exception&) {
        restUntil_ = std::chrono::steady_clock::now() + restAfterTrouble;
        // What was written stays; reconciling takes it in once the disk is well.
        if (clip_) {
            clip_->writer.reset();
            removeIfEmpty(store_.pathOf(clip_->file));
            store_.release(clip_->file);
            clip_.reset();
        }
        news_.trouble = explain(std::current_exception());
    }
}

void ClipCutter::handle(const Packet& packet) {
    decide(packet.arrival);
    if (packet.track->video)
        lastFrame_ = packet;
    // The detector has yet to see a burst. Until it has had the time, no clip ends and no pre-roll is let go.
    if (packet.late())
        undecidedUntil_ = std::max<TimePoint>(undecidedUntil_, packet.arrival + timeToDecide + packet.delay / 2);
    const bool undecided = packet.arrival < undecidedUntil_;
    const bool wanted = (packet.captured() <= plan_.until || (clip_ && undecided)) && packet.arrival >= restUntil_;
    if (!wanted)
        closeClip();
    // It is kept while recording too: a clip that follows at once needs its keyframe and its pre-roll.
    const TimePoint eventStart = std::clamp<TimePoint>(plan_.undecidedEvent.value_or(packet.captured()),
                                                       packet.captured() - longestWaitForLabel, packet.captured());
    const bool starting = wanted && !clip_;
    preRoll_.add(packet, undecided || starting ? TimePoint::min() : eventStart - plan_.storage.preRoll - detectionLag);
    if (clip_) {
        record(packet);
    } else if (wanted) {
        for (const Packet& held : preRoll_.packets())
            record(held);
    }
    if (clip_ && plan_.until == TimePoint::max())
        preRoll_ = {};
}

void ClipCutter::record(const Packet& packet) {
    if (packet.keyframe()) {
        const VideoFormat format = VideoFormat::of(packet);
        if (clip_ && !format.size.isEmpty() &&
            (!format.continues(clip_->format) || packet.captured() - clip_->start >= plan_.storage.clipLength))
            closeClip();
        if (!clip_ && !format.size.isEmpty()) {
            const QString extension = ClipWriter::extensionFor(*packet.track);
            clip_.emplace(store_.claim(camera_, FileKind::Clip, wallTimeOf(packet.captured()), extension), format,
                          packet.captured());
            clip_->writer.emplace(store_.pathOf(clip_->file), packet, format);
        }
    }
    if (!clip_)
        return;
    const Duration before = clip_->writer->newestFrame();
    clip_->writer->write(packet);
    const Duration after = clip_->writer->newestFrame();
    if (after - before > plan_.longestPause)
        clip_->file.holes.push_back({toMilliseconds(before), toMilliseconds(after)});
    clip_->file.end = clip_->file.start + toMilliseconds(after);
}

void ClipCutter::closeClip() {
    if (!clip_)
        return;
    clip_->writer->finish();
    StoredFile file = clip_->file;
    file.end = file.start + toMilliseconds(clip_->writer->length());
    clip_.reset();
    news_.saved.push_back(store_.add(file));
}

} // namespace watchpost
