// Short stories on the real runtime, each of which shows one rule of cancellation. A story stalls a demo camera when it
// says so, and puts a caption on that camera's tile.
#pragma once

#include "camera/contract/demo.h"
#include "core/task.h"

#include <span>

namespace watchpost {

/// What a scene may do to the wall.
struct Stage {
    /// Shows a caption on the camera's tile. Pass the caption untranslated.
    void say(const char* caption) const;
    void stall() const { demo.setBehaviour(camera, Behaviour::Stalled); }
    void mend() const { demo.setBehaviour(camera, Behaviour::Healthy); }

    DemoControls& demo;
    QString camera;
    std::map<QString, QString>& captions; ///< The captions, by camera.
};

struct Play {
    DemoControls::Scene scene;
    std::size_t camera; ///< The camera's index in `DemoControls::names`.
    Async<> (*body)(const Stage& stage);
    const char* moral; ///< The last caption.
};

[[nodiscard]] std::span<const Play> allPlays();
Task<> startPlay(const Play& play, DemoControls& demo, std::map<QString, QString>& captions);

} // namespace watchpost
