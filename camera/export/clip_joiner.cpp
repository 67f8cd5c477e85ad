#include "camera/export/clip_joiner.h"

#include "camera/base/fault.h"
#include "camera/net/http.h"

#include <QtEndian>

extern "C" {
#include <libavcodec/bsf.h>
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

/// Two clips date the same frame up to this far apart.
constexpr qint64 datingError = 500;
/// A gap in the footage becomes a pause of at most this length in the file.
constexpr qint64 longestPauseInFile = 1000;
/// Sound and video of one moment may lie this far apart in a clip.
constexpr qint64 interleaving = 1000;

WallTime shownAt(const Packet& packet, WallTime clipStart) {
    return clipStart + std::llround(packet.stamp().value_or(0) * 1000);
}

QByteArrayView bytesOf(const Packet& packet) { return {packet.data->data, packet.size()}; }
QByteArrayView headerOf(const Track& track) { return {track.codec->extradata, track.codec->extradata_size}; }

/// The parameter sets of a clip's header, each behind its length as in a packet.
QByteArray parameterSetsOf(const Track& video) {
    const AVCodecID codec = video.codec->codec_id;
    AVBSFContext* filter = nullptr;
    if ((codec != AV_CODEC_ID_H264 && codec != AV_CODEC_ID_HEVC) ||
        av_bsf_alloc(av_bsf_get_by_name(codec == AV_CODEC_ID_H264 ? "h264_mp4toannexb" : "hevc_mp4toannexb"), &filter) <
            0)
        return {};
    QByteArray withStartCodes;
    if (avcodec_parameters_copy(filter->par_in, video.codec.get()) >= 0 && av_bsf_init(filter) >= 0)
        withStartCodes = QByteArrayView(filter->par_out->extradata, filter->par_out->extradata_size).toByteArray();
    av_bsf_free(&filter);
    const QByteArray startCode("\0\0\0\1", 4);
    for (qsizetype at = 0; at + startCode.size() < withStartCodes.size();) {
        const qsizetype next = (withStartCodes + startCode).indexOf(startCode, at + 1);
        qToBigEndian(static_cast<quint32>(next - at - startCode.size()), withStartCodes.data() + at);
        at = next;
    }
    return withStartCodes;
}

/// Reads packets until there are more frames than a camera ever reorders.
void readAhead(Demuxer& demuxer, std::vector<Packet>& packets) {
    constexpr int deepestReordering = 8;
    for (int frames = 0; frames < deepestReordering;) {
        const std::optional<Packet> packet = demuxer.next();
        if (!packet)
            return;
        packets.push_back(*packet);
        frames += packet->track->video ? 1 : 0;
    }
}

Packet withPrefix(const Packet& packet, const QByteArray& prefix) {
    AvPtr<AVPacket> data(av_packet_alloc());
    if (av_new_packet(data.get(), static_cast<int>(prefix.size() + packet.size())) < 0)
        throw std::bad_alloc();
    av_packet_copy_props(data.get(), packet.data.get());
    std::ranges::copy(bytesOf(packet), std::ranges::copy(prefix, data->data).out);
    return {packet.track, std::move(data)};
}

} // namespace

void ClipJoiner::add(const LedgerReader::ClipPart& clip, const std::stop_token& stop) {
    AvPtr<AVFormatContext> input;
    std::optional<Demuxer> demuxer;
    try {
        // Matroska stores no times of decoding, and FFmpeg works them out only once it has probed the video.
        input = clip.path.endsWith(".mkv") ? openVideoFile(clip.path) : openClip(clip.path);
        demuxer.emplace(*input);
    } catch (const Fault&) {
        return; // The gap that this clip leaves is found and named later.
    }
    if (const qint64 offset = (lastFrame_ ? lastFrameTime_ - datingError : range_.from) - clip.clipStart; offset > 0)
        av_seek_frame(input.get(), -1, offset * 1000, AVSEEK_FLAG_BACKWARD);
    Opening opening = readOpening(*demuxer, clip.clipStart);
    readAhead(*demuxer, opening.packets);
    if (!takeFormat(*demuxer->video(), clip))
        return;
    std::vector<Packet> waiting; // Sound that comes before the first frame.
    bool begun = false;
    for (std::size_t next = 0; true; ++next) {
        if (stop.stop_requested())
            throw Stopped();
        const std::optional<Packet> packet = next < opening.packets.size() ? opening.packets[next] : demuxer->next();
        if (!packet || (!begun && shownAt(*packet, clip.clipStart) >= range_.to && packet->track->video))
            return;
        if (!begun && !packet->track->video) {
            waiting.push_back(*packet);
            continue;
        }
        if (!begun) {
            begun = true;
            beginClip(opening, clip.clipStart);
        }
        if (!copy(*packet, clip.clipStart))
            return;
        for (const Packet& sound : waiting)
            copy(sound, clip.clipStart);
        waiting.clear();
    }
}

/// A clip's pre-roll repeats the end of the clip before. The returned video begins after the frame that was copied last
/// or, if this clip does not have that frame, at the keyframe before its time.
ClipJoiner::Opening ClipJoiner::readOpening(Demuxer& demuxer, WallTime clipStart) const {
    Opening opening;
    std::vector<Packet>& packets = opening.packets;
    if (!lastFrame_ || clipStart > lastFrameTime_)
        return opening;
    std::size_t firstNew = 0;
    std::optional<qint64> nearest;
    while (const std::optional<Packet> packet = demuxer.next()) {
        packets.push_back(*packet);
        const qint64 after = shownAt(*packet, clipStart) - lastFrameTime_;
        if (!packet->track->video)
            continue;
        if (after > datingError)
            break;
        if (std::abs(after) < nearest.value_or(datingError) && bytesOf(*packet) == bytesOf(*lastFrame_)) {
            nearest = std::abs(after);
            firstNew = packets.size();
            opening.stampOfLastCopied = packet->stamp();
        } else if (!nearest && packet->keyframe() && after <= 0) {
            firstNew = packets.size() - 1;
        }
    }
    const auto repeated = packets.begin() + static_cast<std::ptrdiff_t>(firstNew);
    packets.erase(std::remove_if(packets.begin(), repeated, [](const Packet& one) { return one.track->video; }),
                  repeated);
    return opening;
}

bool ClipJoiner::takeFormat(const Track& video, const LedgerReader::ClipPart& clip) {
    const QString when = localIsoTime(std::max(clip.range.from, range_.from));
    const QString period = when + " to " + localIsoTime(std::min(clip.range.to, range_.to));
    if (video.codec->codec_id != format_->codec->codec_id) {
        changes << period + " is left out: it is " + avcodec_get_name(video.codec->codec_id) + ", and the rest is " +
                       avcodec_get_name(format_->codec->codec_id) + "; export it by itself";
        leftOut.add(clip.range);
        return false;
    }
    const QSize size(video.codec->width, video.codec->height);
    if (const QSize before = size_; before.isValid() && before != size)
        changes << QString("At %1 the picture changes from %2x%3 to %4x%5")
                       .arg(when)
                       .arg(before.width())
                       .arg(before.height())
                       .arg(size.width())
                       .arg(size.height());
    size_ = size;
    if (video.orientation.rotation != format_->orientation.rotation)
        changes << period + " was recorded with another rotation, and is shown with that of the rest";
    formatChanged_ |= headerOf(video) != headerOf(*format_);
    parameterSets_ = formatChanged_ ? parameterSetsOf(video) : QByteArray();
    takesSound_ = video.sound && file.takes(*video.sound);
    if (!takesSound_ && (video.sound || file.hasSound()))
        changes << period + (video.sound ? " has its sound left out, since its format differs from that of the rest"
                                         : " has no sound");
    return true;
}

void ClipJoiner::beginClip(const Opening& opening, WallTime clipStart) {
    // The first frame to be decoded need not be the first to be shown.
    const Packet& first = *std::ranges::min_element(
        opening.packets, {}, [](const Packet& one) { return std::pair(!one.track->video, one.stamp()); });
    const WallTime firstFrame = shownAt(first, clipStart);
    const double stamp = first.stamp().value_or(0);
    const qint64 gap = parts.empty() ? 0 : firstFrame - parts.back().range.to;
    const bool joins = !parts.empty() && std::abs(gap) <= datingError;
    const double position =
        file.length() + (joins ? 0 : static_cast<double>(std::clamp<qint64>(gap, 0, longestPauseInFile)) / 1000);
    if (!joins)
        parts.push_back({position, {firstFrame, firstFrame}});
    firstStamp_ = stamp;
    shift_ = opening.stampOfLastCopied && lastFrame_
                 ? shift_ + lastFrame_->stamp().value_or(0) - *opening.stampOfLastCopied
                 : position - stamp;
}

bool ClipJoiner::copy(const Packet& packet, WallTime clipStart) {
    const WallTime time = shownAt(packet, clipStart);
    const auto inMs = [&](qint64 ticks) {
        return std::llround(static_cast<double>(ticks) * packet.track->secondsPerTick * 1000);
    };
    if (!packet.track->video) {
        if (takesSound_ && packet.stamp().value_or(0) >= firstStamp_ && time < range_.to) {
            file.write(packet, shift_);
            onCopied(packet, shift_, time);
        }
        return true;
    }
    // Frames are compared in the order of decoding, since a frame of the range may need one that is shown after it.
    const WallTime decoded = packet.data->dts != AV_NOPTS_VALUE ? clipStart + inMs(packet.data->dts) : time;
    if (decoded >= range_.to)
        return takesSound_ && decoded < range_.to + interleaving;
    file.write(packet.keyframe() && !parameterSets_.isEmpty() ? withPrefix(packet, parameterSets_) : packet, shift_);
    onCopied(packet, shift_, time);
    lastFrame_ = packet;
    lastFrameTime_ = time;
    frames.push_back(time);
    parts.back().range.to = std::max<WallTime>(parts.back().range.to, time + inMs(packet.data->duration));
    *progress_ =
        0.9 * std::clamp(static_cast<double>(time - range_.from) / static_cast<double>(range_.length()), 0.0, 1.0);
    return true;
}

} // namespace watchpost
