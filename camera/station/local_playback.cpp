#include "camera/station/local_playback.h"

#include "camera/video/clip_reader.h"
#include "core/thread_pool.h"

namespace watchpost {
namespace {

class LocalPlayback final : public Playback, public std::enable_shared_from_this<LocalPlayback> {
public:
    explicit LocalPlayback(Budget& disk) : disk_(disk) {}

    Async<Frame> frameAt(QString clip, Milliseconds time, QSize box) override {
        const auto self = shared_from_this(); // Its player may go while the thread is being stopped.
        // The thread has the only claim until it is done, so a reader that is abandoned is never used again.
        std::shared_ptr<OpenClip> open = std::exchange(open_, {});
        if (!open || open->path != clip)
            open = std::make_shared<OpenClip>(clip);
        auto read = [open, time, box](std::stop_token stop) {
            if (!open->reader)
                open->reader.emplace(open->path);
            const ClipReader::Shot shot = open->reader->at(time, stop);
            return Frame{shot.frame ? open->renderer.render(*shot.frame, box) : QImage(), shot.time, shot.next};
        };
        const Frame frame = co_await timeout(disk_, thread_.run("the recording", std::move(read)));
        open_ = open;
        co_return frame;
    }

private:
    struct OpenClip {
        QString path;
        std::optional<ClipReader> reader;
        Renderer renderer;
    };

    Budget& disk_;
    ThreadPool thread_{1, 24h};
    std::shared_ptr<OpenClip> open_;
};

} // namespace

std::shared_ptr<Playback> makeLocalPlayback(Budget& disk) { return std::make_shared<LocalPlayback>(disk); }

} // namespace watchpost
