// Demo cameras and a demo upload server, on loopback. The station reads them as it would any other, so what the
// panel shows when one misbehaves is real.
#pragma once

#include "camera/settings/settings.h"

#include <QThread>

#include <array>
#include <atomic>

namespace watchpost {

enum class Behaviour : std::uint8_t { Healthy, Slow, Stalled, Dropped };

/// Serves from a thread of its own; call it from any.
class DemoServer {
public:
    static constexpr std::array names{"Demo porch", "Demo drive", "Demo garden", "Demo yard", "Demo server"};
    static constexpr std::size_t uploadServer = names.size() - 1;

    DemoServer();
    DemoServer(const DemoServer&) = delete;
    DemoServer& operator=(const DemoServer&) = delete;
    ~DemoServer();

    /// Adds its cameras and its uplink, apart from those whose name is taken.
    void addTo(Settings& settings) const;
    [[nodiscard]] QString urlOf(std::size_t device) const;

    void setBehaviour(const QString& name, Behaviour behaviour);
    [[nodiscard]] Behaviour behaviourOf(const QString& name) const;

private:
    class Client;

    std::array<std::atomic<Behaviour>, names.size()> behaviours_{};
    TimePoint start_ = std::chrono::steady_clock::now();
    quint16 port_ = 0;
    QThread thread_;
};

} // namespace watchpost
