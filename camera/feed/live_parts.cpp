#include "camera/feed/live_parts.h"

#include "camera/base/fault.h"
#include "camera/media/renderer.h"
#include "camera/recording/clip_writer.h"
#include "camera/video/decoder.h"
#include "core/sleep.h"

namespace watchpost {

namespace {

constexpr Duration lookForPartsEvery = 100ms;
constexpr Duration betweenPictures = 1s;
/// Packets wait this long for the decision whether they belong to an event.
constexpr Duration longestHeldForDecision = 30s;
/// A stream that has sent nothing for this long has broken off.
constexpr Duration longestGap = 3s;
constexpr Duration assumedFrameLength = 40ms;
/// A frame that comes a little early still counts as the next picture.
constexpr Duration timestampSlack = 20ms;
constexpr Duration longestGroup = 100s;
constexpr QSize livePictureSize(640, 640);

QByteArray videoOf(const std::vector<Packet>& packets) {
    QByteArray bytes;
    ClipWriter writer(bytes, packets.front(), VideoFormat::of(packets.front()));
    for (const Packet& packet : packets)
        writer.write(packet);
    writer.finish();
    return bytes;
}

QByteArray lastPictureOf(const std::vector<Packet>& packets) {
    Decoder decoder;
    FramePtr last;
    const auto keepLast = [&](const std::vector<FramePtr>& frames) { last = frames.empty() ? last : frames.back(); };
    for (const Packet& packet : packets) {
        if (packet.track->video)
            keepLast(decoder.decode(packet));
    }
    keepLast(decoder.drain());
    if (!last)
        throw Fault(Fault::Step::Codec, "the video has no picture");
    return toJpeg(Renderer().render(*last, livePictureSize.boundedTo(shownSizeOf(*last))));
}

} // namespace

LiveParts::LiveParts(Setup setup) : setup_(std::move(setup)) {
    sources_.emplace_back(setup_.watched, setup_.main ? LivePart::Quality::Sub : LivePart::Quality::Main);
    if (setup_.main)
        sources_.emplace_back(*setup_.main, LivePart::Quality::Main);
}

Async<> LiveParts::run(Setup setup) {
    LiveParts parts(std::move(setup));
    // A new privacy mask restarts the camera. Until then, no event may take the unmasked pre-roll off site.
    const std::atomic<int>& changesOfMask = parts.setup_.watched.demand.changesOfMask;
    for (const int atStart = changesOfMask; changesOfMask == atStart;) {
        for (Source& source : parts.sources_)
            parts.collect(source);
        for (Source& source : parts.sources_) {
            for (Group& group : source.groups) {
                if (group.packets.front().captured() > parts.setup_.eventPlan.until)
                    break;
                parts.offerVideo(group, source.quality);
                if (&source == &parts.sources_.front())
                    parts.offerPictures(group);
            }
            parts.forgetOld(source);
        }
        co_await sleep(lookForPartsEvery, "more of an event");
    }
}

void LiveParts::collect(Source& source) const {
    if (!source.channel || source.channel->sender().closed()) {
        source.groups.clear();
        source.outlet.addViewer(source.channel.emplace("packets", 2 * PacketFanout::mostKept).sender());
    }
    // With MJPEG every frame is a keyframe, so without a shortest length each would be a part of its own.
    const Duration shortestGroup = std::min<Duration>(900ms, setup_.offsiteBudget.limit() / 4);
    while (const std::optional<Packet> packet = source.channel->tryReceive()) {
        source.lastPacket = packet->arrival;
        Group* open = !source.groups.empty() && !source.groups.back().end ? &source.groups.back() : nullptr;
        if (open && packet->track->video) {
            const Duration length = packet->captured() - open->packets.front().captured();
            const bool isBroken = packet->track != open->packets.front().track || open->bytes > largestPart ||
                                  length > longestGroup ||
                                  packet->captured() > open->packets.back().captured() + longestGap;
            if (isBroken || (packet->keyframe() && length >= shortestGroup)) {
                open->end = isBroken ? open->packets.back().captured() + assumedFrameLength : packet->captured();
                open = nullptr;
            }
        }
        if (!open && packet->keyframe())
            open = &source.groups.emplace_back(Group{.nextPicture = packet->captured()});
        if (open) {
            open->packets.push_back(*packet);
            open->bytes += packet->size();
        }
    }
}

void LiveParts::forgetOld(Source& source) const {
    const TimePoint wantedFrom =
        std::clamp<TimePoint>(setup_.eventPlan.decidedTo, now() - longestHeldForDecision, now()) - setup_.preRoll -
        ClipCutter::detectionLag;
    while (!source.groups.empty() && source.groups.front().end.value_or(TimePoint::max()) < wantedFrom)
        source.groups.pop_front();
}

/// A group that takes long to end is offered as far as it has come, and again when it has grown.
void LiveParts::offerVideo(Group& group, LivePart::Quality quality) {
    if (group.offered == group.packets.size())
        return;
    const TimePoint arrived = group.packets[group.offered].arrival;
    if (!group.end && now() < arrived + (setup_.offsiteBudget.limit() / 2))
        return;
    group.offered = group.packets.size();
    const WallTime start = group.packets.front().capturedWallTime();
    group.start = group.start.value_or(start);
    offer({.quality = quality,
           .range = {*group.start, wallTimeOf(group.end.value_or(group.packets.back().captured() + 1ms))},
           .arrived = arrived,
           .bytes = group.bytes,
           .make = std::bind_front(&videoOf, group.packets)});
}

void LiveParts::offerPictures(Group& group) {
    for (auto packet = group.packets.begin();
         packet != group.packets.end() && group.packets.back().captured() >= group.nextPicture; ++packet) {
        if (!packet->track->video || packet->captured() < group.nextPicture)
            continue;
        group.nextPicture = packet->captured() + betweenPictures - timestampSlack;
        const WallTime time = packet->capturedWallTime();
        offer({.quality = LivePart::Quality::Picture,
               .range = {time, time + toMilliseconds(betweenPictures)},
               .arrived = packet->arrival,
               .make = std::bind_front(&lastPictureOf, std::vector(group.packets.begin(), std::next(packet)))});
    }
}

void LiveParts::offer(LivePart part) {
    part.available.at(static_cast<std::size_t>(LivePart::Quality::Picture)) = true;
    for (const Source& source : sources_)
        part.available.at(static_cast<std::size_t>(source.quality)) = source.lastPacket > part.arrived - longestGap;
    setup_.bus.publish(event::LivePartReady{setup_.camera, std::make_shared<const LivePart>(std::move(part))});
}

} // namespace watchpost
