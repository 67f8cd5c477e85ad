#include "tests/simulation/world.h"

#include "camera/base/files.h"
#include "camera/base/randomness.h"
#include "camera/media/renderer.h"
#include "camera/storage/room.h"
#include "core/thread_condition.h"

#include <QPainter>

namespace watchpost::test {
namespace {

constexpr int picturesInLoop = 7;
constexpr Duration timeToAnswer = 40ms;
constexpr qint64 diskBytes = 1'000'000'000'000;

/// A yard with some shapes in it, and a sensor's noise, without which it would seem frozen.
QByteArray pictureOfYard(QRandomGenerator& dice, std::optional<int> walkerAt) {
    QImage image(96, 64, QImage::Format_RGB32);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const int level = 60 + (50 * ((x / 16 + y / 16) % 2)) + dice.bounded(8);
            image.setPixel(x, y, qRgb(level, level, level));
        }
    }
    if (walkerAt)
        QPainter(&image).fillRect(*walkerAt, 16, 10, 32, Qt::white);
    return toJpeg(image);
}

} // namespace

// A day's syncs would take far longer on a disk than all the rest, so the folder is in memory.
World::World(quint32 seed) : folder_("/dev/shm/watchpost-world-XXXXXX"), dice_(seed) {
    using namespace std::chrono;
    simulation.setDate(sys_days(2030y / March / 4) + 6h);
    for (int picture = 0; picture < picturesInLoop; ++picture) {
        stillPictures_.push_back(pictureOfYard(dice_, std::nullopt));
        walkPictures_.push_back(pictureOfYard(dice_, 12 * picture));
    }
    filledSeams_ = {randomSeam.fill([this]() -> QRandomGenerator& { return dice_; }),
                    cameraSeam.fill(std::bind_front(&World::film, this)),
                    serverSeam.fill(std::bind_front(&World::answer, this)), roomSeam.fill([this](const QString& path) {
                        return Room{.path = path, .bytes = diskBytes, .freeBytes = freeBytes};
                    }),
                    writeSeam.fill([this](const QString& /*path*/) { return writeError; })};
}

void World::film(const SourceRequest& request, PacketSink& sink, const std::stop_token& stop) {
    const auto found = cameras.find(request.address.host);
    if (found == cameras.end() || !found->second.isPlugged)
        throwCannotConnect(request.address, EHOSTUNREACH);
    const SimulatedCamera& camera = found->second;
    const auto track = Track::of(Track::Picture::Jpeg);
    sink.connected();
    for (std::size_t frame = 0; !stop.stop_requested(); ++frame) {
        if (!camera.isPlugged) // The connection falls silent, and never comes back.
            pauseUntil(TimePoint::max(), stop);
        else
            sink.take(Packet::ofPicture(
                track, (camera.somebodyWalks ? walkPictures_ : stillPictures_)[frame % picturesInLoop]));
        pauseUntil(now() + camera.betweenFrames, stop);
    }
}

PlainReply World::answer(const PlainRequest& request, const std::stop_token& stop) {
    const auto found = servers.find(request.address.host);
    if (!pauseUntil(now() + timeToAnswer, stop))
        throw Stopped();
    if (found == servers.end() || !found->second.isReachable)
        throwCannotConnect(request.address, EHOSTUNREACH);

    SimulatedServer& server = found->second;
    if (server.answer)
        return server.answer(request, stop);
    const QString& path = request.address.path;
    if (request.method == "POST") {
        server.posts.push_back({now(), request.body});
        return {200};
    }
    if (request.method == "PUT") {
        server.files[path] = request.body;
        return {201};
    }
    if (request.method == "PROPFIND" || request.method == "MKCOL")
        return {501};
    if (!server.files.contains(path))
        return {404};
    if (request.method == "DELETE") {
        server.files.remove(path);
        return {204};
    }
    const QByteArray& file = server.files[path];
    return {
        200, {"Content-Length: " + QByteArray::number(file.size())}, request.method == "HEAD" ? QByteArray() : file};
}

} // namespace watchpost::test
