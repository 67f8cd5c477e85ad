#include "camera/recording/splice.h"

extern "C" {
#include <libavcodec/codec_par.h>
#include <libavcodec/packet.h>
}

#include <algorithm>

namespace watchpost {
namespace {

using Seconds = std::chrono::duration<double>;

/// A small frame of a still scene may recur, so it is the same frame only if it also has about the same time.
constexpr qsizetype smallestUniqueFrame = 1000;
constexpr Duration tolerance = 1s;
constexpr Duration longestOpening = 15s;

void backdateTrack(const std::vector<Packet*>& packets) {
    constexpr double deepestReordering = 0.5;
    constexpr double longestStep = 1.5;
    const auto offsetOf = [](const Packet* packet) {
        return toSeconds(packet->captured().time_since_epoch()) - *packet->stamp();
    };
    const auto wild = [](const Packet* a, const Packet* b) {
        return *b->stamp() < *a->stamp() - deepestReordering || *b->stamp() > *a->stamp() + longestStep;
    };
    if (packets.empty() || std::ranges::adjacent_find(packets, wild) != packets.end())
        return;
    const double least = offsetOf(std::ranges::min(packets, {}, offsetOf));
    for (Packet* packet : packets)
        packet->delay +=
            std::chrono::duration_cast<Duration>(std::min<Seconds>(Seconds(offsetOf(packet) - least), longestOpening));
}

bool sameBytes(const Packet& a, const Packet& b) {
    return QByteArrayView(a.data->data, a.size()) == QByteArrayView(b.data->data, b.size());
}

} // namespace

TimePoint datableFrom(const std::vector<Packet>& opening) {
    constexpr Duration longestWaitWithSound = 1s; // Sound that goes on shows that the network has not stalled.
    const auto first = std::ranges::find_if(opening, [](const Packet& packet) { return packet.track->video; });
    if (first == opening.end() || first->stamp() || first->track->secondsPerTick == 0)
        return opening.front().arrival;
    const auto next = std::find_if(std::next(first), opening.end(), [&](const Packet& packet) {
        return packet.track->video || packet.arrival > first->arrival + longestWaitWithSound;
    });
    return next == opening.end() ? first->arrival + longestOpening : next->arrival;
}

void backdate(std::vector<Packet>& opening) {
    for (const bool video : {true, false}) {
        std::vector<Packet*> stamped;
        std::vector<Packet*> unstamped; // FFmpeg gives the very first frame no stamp.
        for (Packet& packet : opening) {
            if (packet.track->video == video && (packet.stamp() || stamped.empty()))
                (packet.stamp() ? stamped : unstamped).push_back(&packet);
        }
        backdateTrack(stamped);
        for (Packet* packet : stamped.empty() ? stamped : unstamped)
            packet->delay = std::max(packet->delay, packet->arrival - stamped.front()->captured());
    }
}

bool removeOverlap(std::vector<Packet>& opening, const Packet& last) {
    const auto distance = [&](const Packet& packet) {
        return packet.track->video && sameBytes(packet, last) ? std::chrono::abs(packet.captured() - last.captured())
                                                              : Duration::max();
    };
    if (const auto same = std::ranges::min_element(opening, {}, distance);
        same != opening.end() && distance(*same) < (last.size() < smallestUniqueFrame ? tolerance : Duration::max())) {
        opening.erase(opening.begin(), std::next(same));
        return true;
    }
    auto firstNeeded = opening.begin();
    for (auto packet = opening.begin(); packet != opening.end(); ++packet) {
        firstNeeded = packet->keyframe() ? packet : firstNeeded;
        if (packet->track->video && packet->captured() > last.captured())
            break;
    }
    opening.erase(opening.begin(), firstNeeded);
    return false;
}

void removeRepeatedGroups(std::vector<Packet>& opening, const Packet& last) {
    std::vector<Packet> rest = opening;
    removeOverlap(rest, last);
    auto first = opening.end() - std::ssize(rest);
    while (first != opening.begin() && (first == opening.end() || !first->keyframe()))
        --first;
    const bool allRepeated = rest.empty() && last.keyframe() && last.track->codec->codec_id == AV_CODEC_ID_MJPEG;
    opening.erase(opening.begin(), allRepeated ? opening.end() : first);
}

bool endsBy(const std::vector<Packet>& packets, const Packet& last, Duration span) {
    return std::ranges::none_of(packets, [&](const Packet& packet) {
        return packet.track->video && (packet.captured() > last.captured() + span || sameBytes(packet, last));
    });
}

} // namespace watchpost
