#include "ui/common/speaker.h"

#include "camera/base/fault.h"
#include "core/finally.h"
#include "core/thread_pool.h"

#include <QAudioSink>
#include <QEventLoop>
#include <QMediaDevices>
#include <QTimer>

namespace watchpost {
namespace {

/// A sound server can block, so playback has a thread of its own.
void playUntilStopped(const std::shared_ptr<SoundQueue>& queue, const std::stop_token& stop) {
    constexpr qint64 bufferMs = 200;
    QEventLoop loop;
    const QAudioDevice device = QMediaDevices::defaultAudioOutput();
    if (device.isNull())
        throw Fault(Fault::Step::Connection, "this computer has no sound device");
    QAudioFormat format;
    format.setSampleRate(soundRate);
    format.setChannelCount(1);
    format.setSampleFormat(QAudioFormat::Int16);
    QAudioSink sink(device, format);
    sink.setBufferSize(bufferMs * soundBytesPerMs);
    QIODevice* out = sink.start();
    QTimer feeding;
    QObject::connect(&feeding, &QTimer::timeout, &loop, [&] {
        if (stop.stop_requested() || !out || sink.state() == QAudio::StoppedState)
            loop.quit();
        else if (const QByteArray samples = queue->take(sink.bytesFree()); !samples.isEmpty())
            out->write(samples);
    });
    feeding.start(20ms);
    loop.exec();
    sink.reset();
    if (!stop.stop_requested())
        throw Fault(Fault::Step::Stream, "the sound device has stopped");
}

} // namespace

void Speaker::play(const QObject* owner, std::shared_ptr<SoundQueue> queue, std::function<void()> ended) {
    release(owner_);
    owner_ = owner;
    ended_ = std::move(ended);
    job_.start("sound", run(std::move(queue)));
}

void Speaker::release(const QObject* owner) {
    if (!owner || owner_ != owner)
        return;
    job_.cancel();
    owner_ = nullptr;
    std::exchange(ended_, {})();
}

Async<> Speaker::run(std::shared_ptr<SoundQueue> queue) {
    // Qt's objects for the sound devices belong to the thread that first asks for them, so that thread is kept.
    if (!thread_)
        thread_ = std::make_shared<ThreadPool>(1, 24h * 3650);
    const std::shared_ptr<ThreadPool> thread = thread_;
    const Result<> ending = co_await attempt(thread->run("the loudspeaker", std::bind_front(&playUntilStopped, queue)));
    owner_ = nullptr;
    std::exchange(ended_, {})();
    emit failed(tr("No sound: %1.").arg(explain(ending.error())));
}

} // namespace watchpost
