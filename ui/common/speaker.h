// The one loudspeaker. It plays one camera at a time, and nothing until somebody asks.
#pragma once

#include "camera/media/sound.h"
#include "ui/common/widgets.h"

namespace watchpost {

class ThreadPool;

class Speaker final : public QObject {
    Q_OBJECT

public:
    /// Takes the loudspeaker from its present owner. `ended` is called when the new owner loses the loudspeaker.
    void play(const QObject* owner, std::shared_ptr<SoundQueue> queue, std::function<void()> ended);
    /// Does nothing unless `owner` has the loudspeaker.
    void release(const QObject* owner);
    [[nodiscard]] bool heldBy(const QObject* owner) const { return owner_ == owner; }

signals:
    void failed(const QString& reason);

private:
    Async<> run(std::shared_ptr<SoundQueue> queue);

    const QObject* owner_ = nullptr;
    std::function<void()> ended_;
    std::shared_ptr<ThreadPool> thread_;
    Job job_;
};

} // namespace watchpost
