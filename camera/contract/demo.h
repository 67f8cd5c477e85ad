// What a window may do to the demo.
#pragma once

#include <QString>

#include <array>
#include <vector>

namespace watchpost {

enum class Behaviour : std::uint8_t { Healthy, Slow, Stalled, Dropped };

class DemoControls {
public:
    static constexpr std::array names{"Demo porch", "Demo drive", "Demo garden", "Demo yard", "Demo server"};
    static constexpr std::size_t uploadServer = names.size() - 1;

    /// A short story about a demo camera, which shows one rule of cancellation. The words are not yet translated.
    struct Scene {
        const char* title;
        const char* story;
    };

    virtual ~DemoControls() = default;
    virtual void setBehaviour(const QString& name, Behaviour behaviour) = 0;
    [[nodiscard]] virtual Behaviour behaviourOf(const QString& name) const = 0;
    [[nodiscard]] virtual std::vector<Scene> scenes() const = 0;
    /// Plays a scene, unless that scene is playing already. Call this on the runtime's thread.
    virtual void play(std::size_t scene) = 0;
    /// What is happening to this camera at the present step of a scene; empty if no scene is playing on the camera.
    [[nodiscard]] virtual QString captionOf(const QString& camera) const = 0;
};

} // namespace watchpost
