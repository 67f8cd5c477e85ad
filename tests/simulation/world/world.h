// All that lies outside a station, simulated: time, chance, threads, cameras, servers and the disk's room. The files
// themselves are real, and lie in a temporary folder. Make it before the station.
#pragma once

#include "camera/net/http.h"
#include "camera/source/source.h"
#include "core/thread_simulation.h"

#include <QMap>
#include <QRandomGenerator>
#include <QTemporaryDir>

namespace watchpost::test {

/// A camera that sends small JPEG pictures. Change it at any time.
struct SimulatedCamera {
    Duration betweenFrames = 1s;
    bool isPlugged = true;
    bool somebodyWalks = false;
};

/// A web server that keeps what is PUT, and notes what is POSTed. It does not list.
struct SimulatedServer {
    struct Post {
        TimePoint time;
        QByteArray body;
    };

    bool isReachable = true;
    QMap<QString, QByteArray> files; ///< By path.
    std::vector<Post> posts;
    /// If it is set, this answers each request in the server's place. It may pause.
    std::function<PlainReply(const PlainRequest&, const std::stop_token&)> answer;
};

class World {
public:
    explicit World(quint32 seed);

    [[nodiscard]] QString dataFolder() const { return folder_.filePath("data"); }

    /// By the host in their addresses. Any other host is not found.
    std::map<QString, SimulatedCamera> cameras;
    std::map<QString, SimulatedServer> servers;
    qint64 freeBytes = 500'000'000'000;
    int writeError = 0; ///< The `errno` with which the disk refuses each write to a file.

private:
    void film(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop);
    PlainReply answer(const PlainRequest& request, const std::stop_token& stop);

    QTemporaryDir folder_;
    QRandomGenerator dice_;
    std::vector<QByteArray> stillPictures_;
    std::vector<QByteArray> walkPictures_;
    std::vector<std::shared_ptr<void>> filledSeams_;

public:
    /// It comes last, so that its threads end while the rest of the world is still there.
    ThreadSimulation simulation;
};

} // namespace watchpost::test
