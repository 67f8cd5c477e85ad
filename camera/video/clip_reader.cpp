#include "camera/video/clip_reader.h"

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

constexpr Duration quickerToSeekPast = 3s;

} // namespace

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
    for (const FramePtr& frame : frames) {
        const double seconds = static_cast<double>(std::max<qint64>(frame->best_effort_timestamp, 0)) * secondsPerTick_;
        decoded_.push_back({frame, Milliseconds(static_cast<qint64>(std::ceil((seconds * 1000) - 1e-6)))});
    }
    return packet || !frames.empty();
}

ClipReader::Shot ClipReader::at(Milliseconds time, const std::stop_token& stop) {
    const Milliseconds position = decoded_.empty() ? 0ms : decoded_.front().time;
    if (time < position || time > position + quickerToSeekPast)
        seek(time);
    do {
        while (decoded_.size() > 1 && decoded_[1].time <= time)
            decoded_.pop_front();
    } while (decoded_.size() < 2 && !stop.stop_requested() && decodeMore());

    Shot shot = decoded_.empty() ? Shot() : decoded_.front();
    if (decoded_.size() > 1)
        shot.next = decoded_[1].time;
    return shot;
}

} // namespace watchpost
