#include "camera/video/clip_reader.h"

#include <QThread>

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

constexpr Duration quickerToSeekPast = 3s;
constexpr int mostThreads = 4;
constexpr Milliseconds usualRefresh = 4s;

Milliseconds inWholeMs(double seconds) {
    return Milliseconds(static_cast<qint64>(std::ceil((std::max(seconds, 0.0) * 1000) - 1e-6)));
}

} // namespace

ClipReader::ClipReader(const QString& path)
    : input_(openClip(path)), demuxer_(*input_), decoder_(std::clamp(QThread::idealThreadCount(), 1, mostThreads)) {}

void ClipReader::seek(Milliseconds time) {
    av_seek_frame(input_.get(), -1, std::chrono::microseconds(time).count(), AVSEEK_FLAG_BACKWARD);
    decoder_.drain();
    decoded_.clear();
}

bool ClipReader::decodeMore() {
    const auto packet = demuxer_.next();
    if (packet && !packet->track->video)
        return true;
    secondsPerTick_ = packet ? packet->track->secondsPerTick : secondsPerTick_;
    const auto frames = packet ? decoder_.decode(*packet) : decoder_.drain();
    for (const FramePtr& frame : frames)
        decoded_.push_back({frame, inWholeMs(static_cast<double>(frame->best_effort_timestamp) * secondsPerTick_)});
    return packet || !frames.empty();
}

ClipReader::Shot ClipReader::at(Milliseconds time, const std::stop_token& stop) {
    if (decoded_.empty() || time < decoded_.front().time || time > decoded_.front().time + quickerToSeekPast) {
        seek(time);
        while (decoded_.empty() && !stop.stop_requested() && decodeMore()) {
        }
        if (decoded_.empty() || decoded_.front().time > time + 100ms) // A rolling refresh was not whole by then.
            seek(std::max<Milliseconds>(time - usualRefresh, 0ms));
    }
    do {
        while (decoded_.size() > 1 && decoded_[1].time <= time)
            decoded_.pop_front();
    } while (decoded_.size() < 2 && !stop.stop_requested() && decodeMore());

    Shot shot = decoded_.empty() ? Shot() : decoded_.front();
    if (decoded_.size() > 1)
        shot.next = decoded_[1].time;
    return shot;
}

ClipReader::Shot ClipReader::keyframeAt(Milliseconds time) {
    seek(time);
    std::optional<Packet> packet = demuxer_.next();
    while (packet && !packet->keyframe())
        packet = demuxer_.next();
    if (!packet)
        return {};
    const Milliseconds stamp = inWholeMs(packet->stamp().value_or(0));
    if (!keyframe_.frame || keyframe_.time != stamp) {
        std::vector<FramePtr> frames = decoder_.decode(*packet);
        std::ranges::copy(decoder_.drain(), std::back_inserter(frames));
        if (frames.empty())
            return at(time, {});
        keyframe_ = {frames.front(), stamp};
    }
    return keyframe_;
}

} // namespace watchpost
