#include "camera/base/fault.h"
#include "camera/media/demuxer.h"
#include "camera/source/source.h"
#include "core/thread_condition.h"

extern "C" {
#include <libavformat/avformat.h>
}

namespace watchpost {
namespace {

/// Gives each frame of a file the time at which it is due.
class Pace {
public:
    TimePoint dueTime(const Packet& packet) {
        const auto stamp = packet.data->dts != AV_NOPTS_VALUE ? packet.data->dts : packet.data->pts;
        if (stamp != AV_NOPTS_VALUE) {
            const double seconds = static_cast<double>(stamp) * packet.track->secondsPerTick;
            const std::chrono::duration<double> step(seconds - previous_.value_or(seconds));
            if (step > 0s && step < 1min) // Otherwise the file has begun again, or its stamps are wrong.
                step_ = std::chrono::duration_cast<Duration>(step);
            previous_ = seconds;
        }
        // After a hold-up, play on from now instead of racing to catch up.
        const TimePoint now = watchpost::now();
        due_ = due_ && *due_ + step_ > now - 1s ? *due_ + step_ : now;
        return *due_;
    }

private:
    std::optional<double> previous_;
    std::optional<TimePoint> due_;
    Duration step_ = 40ms;
};

} // namespace

void readFile(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop) {
    Pace pace;
    while (!stop.stop_requested()) {
        const auto input = openVideoFile(request.address.path);
        Demuxer demuxer(*input);
        sink.connected();
        bool empty = true;
        while (auto packet = demuxer.next()) {
            if (packet->track->video && !pauseUntil(pace.dueTime(*packet), stop))
                return;
            empty &= !packet->track->video;
            packet->arrival = now();
            sink.take(*packet);
        }
        if (empty)
            throw Fault(Fault::Step::Codec, request.address.path + " holds no video");
    }
}

} // namespace watchpost
