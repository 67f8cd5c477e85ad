// One running watchpost-detect. Calls block and throw a `Fault`; one caller at a time, on any thread.
#pragma once

#include "camera/base/descriptor.h"
#include "camera/media/renderer.h"
#include "camera/model/objects.h"
#include "camera/motion/moving_frames.h"

#include <stop_token>
#include <vector>

namespace watchpost {

class ModelProcess {
public:
    /// Returns once the model has loaded and run.
    ModelProcess(const QString& model, const std::stop_token& stop);

    /// After a stop request or an error, the process is gone.
    std::vector<Sighting> find(const MovingFrame& moving, const QRectF& crop, const std::stop_token& stop);

private:
    /// Kills the child process on destruction.
    struct Child {
        Child() = default;
        Child(const Child&) = delete;
        Child& operator=(const Child&) = delete;
        ~Child() { end(); }
        void end();

        int pid = 0;
    };

    void start(const QString& model);
    void transfer(short direction, void* bytes, std::size_t count, const std::stop_token& stop);

    Child child_;
    Descriptor socket_;
    int side_ = 0;
    bool takesAnyShape_ = false;
    Renderer renderer_;
};

} // namespace watchpost
