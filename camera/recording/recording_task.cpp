#include "camera/recording/recording_task.h"

#include "camera/recording/recorder.h"
#include "core/finally.h"
#include "core/shield.h"

namespace watchpost {
namespace {

void tellNews(Recorder& recorder, Archive& archive) {
    const Recorder::News news = recorder.takeNews();
    for (const StoredFile& file : news.saved)
        archive.announce(file);
    if (!news.trouble.isEmpty())
        archive.raiseAlarm(news.trouble);
}

Async<> keepTelling(Recorder& recorder, Doorbell& bell, Archive& archive) {
    while (true) {
        tellNews(recorder, archive);
        co_await bell.wait("the end of a clip");
    }
}

Async<> finishClip(std::unique_ptr<Thread> writer, std::shared_ptr<Recorder> recorder, Archive& archive,
                   Duration limit) {
    Budget cleanup(infoOf(Limit::Cleanup).scope, limit);
    co_await writer->stop(cleanup);
    tellNews(*recorder, archive);
}

} // namespace

Async<> runRecorder(std::shared_ptr<Recorder> recorder, Doorbell& bell, Archive& archive, const Budget& cleanup) {
    auto writer = std::make_unique<Thread>("the clip's writer", std::bind_front(&Recorder::run, recorder));
    co_await finally(keepTelling(*recorder, bell, archive), [&] {
        return shield("finish clip", finishClip(std::move(writer), recorder, archive, cleanup.limit()));
    });
}

} // namespace watchpost
