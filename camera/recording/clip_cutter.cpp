#include "camera/recording/clip_cutter.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"
#include "camera/recording/splice.h"
#include "camera/storage/reconcile.h"
#include "core/result.h"

namespace watchpost {
namespace {

constexpr Duration openingSpan = 300ms;
constexpr Duration restAfterTrouble = 3s;
/// Wanted footage waits this long for a disk that is in trouble.
constexpr Duration longestWaitForDisk = 20s;
/// The policy decides much sooner. This limit only bounds the packets that are held.
constexpr Duration longestUndecided = 1min;
constexpr qint64 smallestClockStep = 1000;
/// These times bound what a power cut can take. With the time for which frames are held, that is 2 s of an event.
constexpr Duration syncEventEvery = 600ms;
constexpr Duration syncEvery = 10s;

} // namespace

void ClipCutter::take(const Packet& packet) {
    // An opening that was held back for long overlaps the earlier connection for as long.
    if (opening_ && !opening_->empty() && packet.arrival > datableFrom(*opening_) + openingSpan &&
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
    if (joint_ == Joint::Cut) {
        joint_ = Joint::Spliced;
        if (lastFrame_ && packets.front().arrival < lastFrame_->arrival + openingSpan)
            removeRepeatedGroups(packets, *lastFrame_);
    } else if (lastFrame_ && !removeOverlap(packets, *lastFrame_)) {
        endClip();
    }
    for (const Packet& packet : packets)
        keepingTrouble([&] { handle(packet); });
}

void ClipCutter::splice() {
    if (opening_ && lastFrame_ && joint_ == Joint::Spliced && endsBy(*opening_, *lastFrame_, openingSpan))
        opening_->clear();
    finishOpening();
    opening_.emplace();
}

void ClipCutter::cut() {
    splice();
    endClip();
    joint_ = Joint::Cut;
}

void ClipCutter::endClip() {
    if (!clip_ && lastFrame_ && lastFrame_->captured() > plan_.wanted.decidedTo && !preRoll_.packets().empty())
        undecided_ = {preRoll_.packets(), recordedTo_};
    preRoll_ = {};
    keepingTrouble([this] {
        if (plan_.wanted.decidedTo < plan_.wanted.until) { // In doubt, the clip gets the unwritten packets.
            for (const Packet& packet : unwritten_)
                record(packet);
        }
        closeClip();
    });
    unwritten_.clear();
}

void ClipCutter::settleUndecided(TimePoint now) {
    if (!undecided_)
        return;
    const Packet& last = undecided_->packets.back();
    if (plan_.wanted.until > undecided_->recordedTo && plan_.wanted.until >= undecided_->packets.front().captured()) {
        ClipCutter own(store_, syncer_, camera_, plan_, news_); // The next connection may have a clip open by now.
        own.keepingTrouble([&] {
            for (const Packet& packet : undecided_->packets)
                own.record(packet);
            own.closeClip();
        });
        undecided_.reset();
    } else if (plan_.wanted.decidedTo >= last.captured() || now > last.arrival + longestUndecided) {
        undecided_.reset();
    }
}

void ClipCutter::flush(TimePoint now) {
    if (opening_ && !opening_->empty() &&
        now > std::max(opening_->back().arrival, datableFrom(*opening_)) + openingSpan)
        finishOpening();
    settleUndecided(now);
    if (plan_.asleep) // The packets that are held would be dated after the sleep.
        endClip();
    // A clip's name dates all of its frames, so after a step of the clock a new clip begins, from the last keyframe.
    if (clip_ && std::abs(clip_->first.capturedWallTime() - clip_->file.start) >= smallestClockStep) {
        keepingTrouble([this] { closeClip(); });
        unwritten_.clear();
    }
    keepingTrouble([&] {
        followPlan(now);
        if (clip_) {
            clip_->writer->flush(now);
            store_.noteProgress(clip_->file);
            syncIfDue(now);
        }
    });
}

void ClipCutter::syncIfDue(TimePoint now) {
    const bool holdsEvent = plan_.wanted.eventUntil > clip_->syncedAt;
    if (clip_->syncedAt + (holdsEvent ? syncEventEvery : syncEvery) > now)
        return;
    clip_->syncedAt = now;
    syncer_.request(clip_->writer->file());
}

std::vector<Packet> ClipCutter::lastGroup() const {
    const std::deque<Packet>& packets = preRoll_.packets();
    const auto keyframe = std::find_if(packets.rbegin(), packets.rend(), std::mem_fn(&Packet::keyframe));
    return {keyframe == packets.rend() ? packets.end() : std::prev(keyframe.base()), packets.end()};
}

void ClipCutter::keepingTrouble(const std::function<void()>& step) {
    try {
        step();
    } catch (const std::exception&) {
        restUntil_ = now() + restAfterTrouble;
        // What was written stays; reconciling takes it in once the disk is well.
        if (clip_) {
            clip_->writer.reset();
            removeIfEmpty(store_.pathOf(clip_->file));
            store_.release(clip_->file);
            if (isGone(store_.pathOf(clip_->file))) // The ledger must give up its seconds, even if the alarm stays.
                store_.index.needsReconciling = true;
            clip_.reset();
        }
        unwritten_.clear();
        const auto fault = Result<>::failure(std::current_exception()).errorAs<Fault>();
        news_.trouble = explain(std::current_exception());
        news_.ofDisk = fault && fault->step() == Fault::Step::Disk;
    }
}

void ClipCutter::handle(const Packet& packet) {
    if (plan_.asleep)
        return;
    if (packet.track->video)
        lastFrame_ = packet;
    preRoll_.add(packet, preRollFrom(packet));
    if (clip_)
        unwritten_.push_back(packet);
    followPlan(packet.arrival);
}

/// A pre-roll is kept while recording too, for a clip that follows at once.
TimePoint ClipCutter::preRollFrom(const Packet& newest) const {
    const TimePoint captured = newest.captured();
    if (clip_ && plan_.wanted.until == TimePoint::max())
        return captured;
    const bool aboutToOpen = !clip_ && plan_.wanted.until > recordedTo_ && !preRoll_.packets().empty() &&
                             plan_.wanted.until >= preRoll_.packets().front().captured();
    if (aboutToOpen)
        return captured - (newest.arrival < restUntil_ ? longestWaitForDisk : 2 * longestUndecided);
    return std::clamp<TimePoint>(plan_.wanted.decidedTo, captured - longestUndecided, captured) -
           plan_.storage.preRoll - detectionLag;
}

void ClipCutter::followPlan(TimePoint now) {
    const RecordingPlan& wanted = plan_.wanted;
    const std::deque<Packet>& held = preRoll_.packets();
    if (!clip_) {
        if (now < restUntil_ || held.empty() || wanted.until <= recordedTo_ || wanted.until < held.front().captured())
            return;
        unwritten_ = held;
    }
    for (; !unwritten_.empty(); unwritten_.pop_front()) {
        const Packet& next = unwritten_.front();
        if (next.captured() > wanted.until && next.arrival > now - longestUndecided)
            break;
        record(next);
    }
    if (!unwritten_.empty() && (!clip_ || wanted.decidedTo >= wanted.until)) {
        const auto nextFrame = std::ranges::find_if(unwritten_, [](const Packet& one) { return one.track->video; });
        closeClip(nextFrame == unwritten_.end() ? nullptr : &*nextFrame);
        unwritten_.clear();
        recordedTo_ = wanted.until;
    }
}

void ClipCutter::record(const Packet& packet) {
    if (packet.keyframe()) {
        const VideoFormat format = VideoFormat::of(packet);
        if (clip_ && !format.size.isEmpty() &&
            (!format.continues(clip_->format) ||
             packet.captured() - clip_->first.captured() >= plan_.storage.clipLength))
            closeClip(&packet);
        if (!clip_ && !format.size.isEmpty()) {
            const QString extension = ClipWriter::extensionFor(*packet.track);
            clip_.emplace(store_.claim(camera_, FileKind::Clip, packet.capturedWallTime(), extension), format, packet);
            clip_->writer.emplace(store_.pathOf(clip_->file), packet, format);
        }
    }
    if (!clip_)
        return;
    if (packet.track->video && packet.track != clip_->video) {
        clip_->video = packet.track;
        clip_->writer->noteNewConnection();
    }
    const Duration before = clip_->writer->newestFrame();
    clip_->writer->write(packet);
    const Duration after = clip_->writer->newestFrame();
    if (after - before >= packet.holeFrom)
        clip_->file.holes.push_back({toMilliseconds(before), toMilliseconds(after)});
    clip_->file.end = clip_->file.start + toMilliseconds(after);
}

void ClipCutter::closeClip(const Packet* next) {
    if (!clip_)
        return;
    // Left to itself, the writer would end the last frame too early for a camera that has slowed down.
    const Duration untilNext = next ? next->captured() - clip_->first.captured() : 0s;
    clip_->writer->finish(next && untilNext - clip_->writer->newestFrame() < next->holeFrom ? untilNext : 0s);
    StoredFile file = clip_->file;
    file.end = file.start + toMilliseconds(clip_->writer->length());
    clip_.reset();
    news_.saved.push_back(store_.add(file));
}

} // namespace watchpost
