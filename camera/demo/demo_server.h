// Demo cameras and a demo upload server, on loopback. The station reads them as it would any other, so what the panel
// shows when a demo device misbehaves is real.
#pragma once

#include "camera/contract/demo.h"
#include "camera/settings/settings.h"
#include "core/task.h"

#include <QThread>

#include <array>
#include <atomic>

namespace watchpost {

/// The demo server runs on a thread of its own.
class DemoServer final : public DemoControls {
public:
    DemoServer();
    DemoServer(const DemoServer&) = delete;
    DemoServer& operator=(const DemoServer&) = delete;
    ~DemoServer() override;

    /// Adds the demo cameras and the demo uplink to the settings, except for any whose name is taken.
    void addTo(Settings& settings) const;
    [[nodiscard]] QString urlOf(std::size_t device) const;

    void setBehaviour(const QString& name, Behaviour behaviour) override;
    [[nodiscard]] Behaviour behaviourOf(const QString& name) const override;
    [[nodiscard]] std::vector<Scene> scenes() const override;
    void play(std::size_t scene) override;
    [[nodiscard]] QString captionOf(const QString& camera) const override {
        return captions_.contains(camera) ? captions_.at(camera) : QString();
    }

private:
    class Client;

    std::array<std::atomic<Behaviour>, names.size()> behaviours_{};
    TimePoint start_ = now();
    quint16 port_ = 0;
    QThread thread_;
    std::map<std::size_t, Task<>> playing_;
    std::map<QString, QString> captions_;
};

} // namespace watchpost
