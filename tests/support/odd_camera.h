// An RTSP camera on loopback that can be given the faults which a proper server will not commit. It sends 160×120 H.264
// at 10 frames a second, with G.711 sound.
#pragma once

#include "core/clock.h"
#include "tests/support/tcp_server.h"

#include <atomic>
#include <map>

namespace watchpost::test {

struct Oddities {
    double videoClockRate = 1;
    bool onlyUdp = false;
    QByteArray soundRefusal; ///< The status for the sound's SETUP.
    /// The algorithms of its challenges, in their order. The login is viewer, sesame, and a nonce lasts for one
    /// connection unless it hangs up.
    QByteArrayList digests;
    bool hangsUpOnChallenge = false;
    bool transportStream = false;
    bool rollingRefresh = false;
    bool still = false; ///< It shows a fixed pattern with a sensor's noise.
    int losesEvery = 0; ///< One in so many of its video packets is lost, after the first second.
};

class OddCamera {
public:
    explicit OddCamera(Oddities oddities = {});

    [[nodiscard]] QString url() const { return server_.url("/live", "rtsp"); }
    [[nodiscard]] int port() const { return server_.port(); }

    /// While this is set, it ends each session and rejects every login.
    std::atomic<bool> busy = false;
    std::atomic<int> rejectedLogins = 0;
    std::atomic<int> playsToRefuse = 0;

private:
    struct Session;

    void serve(Connection& client);
    [[nodiscard]] bool admits(const Request& request, const QByteArray& nonce) const;
    QByteArray answer(const Request& request, Session& session);
    void play(Connection& client, const Session& session) const;

    Oddities oddities_;
    std::vector<QByteArray> frames_; ///< With start codes, or as MPEG-TS.
    TcpServer server_;
};

} // namespace watchpost::test
