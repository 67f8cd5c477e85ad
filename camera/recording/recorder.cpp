#include "camera/recording/recorder.h"

#include "camera/fault.h"
#include "camera/source/source.h"
#include "camera/storage/reconcile.h"

namespace watchpost {
namespace {

constexpr Duration round = 400ms;
constexpr Duration hungAfter = 8s;
constexpr Duration restAfterTrouble = 3s;
/// Motion is known a little after it began, and the pre-roll counts from its beginning.
constexpr Duration detectionLag = 500ms;

} // namespace

void Recorder::configure(const StorageSettings& storage) {
    const std::scoped_lock lock(mutex_);
    newSettings_ = storage;
}

void Recorder::take(const Packet& packet) {
    const std::scoped_lock lock(mutex_);
    if (packet.data && inboxBytes_ == 0)
        inboxSince_ = packet.arrival;
    const bool full = inboxBytes_ > mostBytesHeld;
    if ((full || packet.arrival - inboxSince_ > hungAfter) && !std::exchange(toldOfHang_, true)) {
        news_.trouble = "the disk does not answer, so " + camera_.name + " is not being recorded";
        onNews_();
    }
    if (packet.data && !full) {
        inbox_.push_back(packet);
        inboxBytes_ += packet.size() + static_cast<qsizetype>(sizeof packet);
    } else if (inbox_.empty() || inbox_.back().data) {
        inbox_.emplace_back(); // A gap.
    }
}

Recorder::News Recorder::takeNews() {
    const std::scoped_lock lock(mutex_);
    toldOfHang_ = false;
    return std::exchange(news_, {});
}

void Recorder::run(const std::stop_token& stop) {
    for (bool last = false; !last;) {
        last = !pauseUntil(std::chrono::steady_clock::now() + round, stop);
        work(std::chrono::steady_clock::now());
    }
    finishClip();
}

void Recorder::work(TimePoint now) {
    std::vector<Packet> packets;
    {
        const std::scoped_lock lock(mutex_);
        packets.swap(inbox_);
        inboxBytes_ = 0;
        settings_ = newSettings_;
    }
    for (const Packet& packet : packets)
        keepingTrouble([&] { handle(packet); });
    if (clip_)
        keepingTrouble([&] { clip_->writer->flush(now); });
    recording_ = clip_.has_value();
}

void Recorder::finishClip() {
    keepingTrouble([this] { closeClip(); });
}

void Recorder::keepingTrouble(const std::function<void()>& step) {
    try {
        step();
    } catch (const std::exception&) {
        restUntil_ = std::chrono::steady_clock::now() + restAfterTrouble;
        // What was written stays; reconciling takes it in once the disk is well.
        if (clip_) {
            clip_->writer.reset();
            removeIfEmpty(store_->pathOf(clip_->file));
            store_->release(clip_->file);
            clip_.reset();
        }
        const std::scoped_lock lock(mutex_);
        news_.trouble = explain(std::current_exception());
        onNews_();
    }
}

void Recorder::handle(const Packet& packet) {
    if (!packet.data) {
        forgetPreRoll();
        closeClip();
        return;
    }
    const bool wanted = packet.arrival <= until_.load() && packet.arrival >= restUntil_;
    if (!wanted)
        closeClip();
    // It is kept while recording too: a clip that follows at once needs its keyframe and its pre-roll.
    keepAsPreRoll(packet);
    if (clip_) {
        record(packet);
    } else if (wanted) {
        for (const Packet& held : preRoll_)
            record(held);
    }
    if (clip_ && until_.load() == TimePoint::max())
        forgetPreRoll();
}

void Recorder::forgetPreRoll() {
    preRoll_.clear();
    keyframes_.clear();
    preRollBytes_ = 0;
}

void Recorder::keepAsPreRoll(const Packet& packet) {
    if (packet.keyframe())
        keyframes_.push_back(packet.arrival);
    if (keyframes_.empty())
        return;
    preRoll_.push_back(packet);
    preRollBytes_ += packet.size();
    const TimePoint from = packet.arrival - settings_.preRoll - detectionLag;
    while (!keyframes_.empty() && ((keyframes_.size() > 1 && keyframes_[1] <= from) || preRollBytes_ > mostBytesHeld)) {
        keyframes_.pop_front();
        do {
            preRollBytes_ -= preRoll_.front().size();
            preRoll_.pop_front();
        } while (!preRoll_.empty() && !preRoll_.front().keyframe());
    }
}

void Recorder::record(const Packet& packet) {
    if (packet.keyframe()) {
        const VideoFormat format = VideoFormat::of(packet);
        if (clip_ && !format.size.isEmpty() &&
            (!format.continues(clip_->format) || packet.arrival - clip_->start >= settings_.clipLength))
            closeClip();
        if (!clip_ && !format.size.isEmpty()) {
            const QString extension = ClipWriter::extensionFor(*packet.track);
            clip_.emplace(store_->claim(camera_, FileKind::Clip, wallTimeOf(packet.arrival), extension), format,
                          packet.arrival);
            clip_->writer.emplace(store_->pathOf(clip_->file), packet, format);
        }
    }
    if (clip_)
        clip_->writer->write(packet);
}

void Recorder::closeClip() {
    if (!clip_)
        return;
    clip_->writer->finish();
    StoredFile file = clip_->file;
    file.end = file.start + toMilliseconds(clip_->writer->length());
    clip_.reset();
    file = store_->add(file);
    const std::scoped_lock lock(mutex_);
    news_.saved.push_back(file);
    onNews_();
}

} // namespace watchpost
