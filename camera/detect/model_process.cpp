#include "camera/detect/model_process.h"

#include "camera/base/fault.h"
#include "camera/base/helpers.h"
#include "camera/detect/appearance_meter.h"
#include "camera/detect/contrast.h"
#include "camera/detect/helper/protocol.h"

#include <QFile>
#include <QTransform>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <csignal>
#include <span>
#include <thread>

namespace watchpost {
namespace {

/// Only the middle of the box is sampled, since its edges are mostly background.
Sighting::Bands coloursOf(const QImage& picture, const QRectF& box) {
    constexpr int across = 4;
    constexpr int down = 16;
    constexpr int rowsInBand = 4;
    constexpr float weight = 1.0F / (across * rowsInBand * 255);
    Sighting::Bands colours{};
    for (int row = 0; row < down; ++row) {
        for (int column = 0; column < across; ++column) {
            const int x = static_cast<int>(box.x() + (box.width() * (0.32 + (0.12 * column))));
            const int y = static_cast<int>(box.y() + (box.height() * (0.06 + (0.052 * row))));
            const QRgb pixel = picture.pixel(std::min(x, picture.width() - 1), std::min(y, picture.height() - 1));
            const auto band = static_cast<std::size_t>(row / rowsInBand) * 3;
            colours[band] += weight * static_cast<float>(qRed(pixel));
            colours[band + 1] += weight * static_cast<float>(qGreen(pixel));
            colours[band + 2] += weight * static_cast<float>(qBlue(pixel));
        }
    }
    return colours;
}

void measureAppearances(std::vector<Sighting>& sightings, const MovingFrame& moving, Renderer& renderer) {
    constexpr double leastScore = 0.4;
    std::optional<AppearanceMeter> meter;
    for (Sighting& one : sightings) {
        if (one.detection.score < leastScore)
            continue;
        if (!meter)
            meter.emplace(renderer, moving.frame, moving.background);
        one.appearance = meter->measure(one.detection.box);
    }
}

} // namespace

void ModelProcess::Child::end() {
    if (const int running = pid; running > 0) {
        pid = 0;
        kill(running, SIGKILL);
        // The helper has the lowest priority, so on a busy machine even dying can take it a while.
        std::thread([running] { waitpid(running, nullptr, 0); }).detach();
    }
}

ModelProcess::ModelProcess(const QString& model, const std::stop_token& stop) {
    start(model);
    protocol::Greeting greeting;
    transfer(POLLIN, &greeting, sizeof greeting, stop);
    greeting.text.back() = '\0';
    side_ = greeting.side;
    takesAnyShape_ = greeting.takesAnyShape != 0;
    if (side_ <= 0)
        throw Fault(Fault::Step::Codec, model + " is no usable model: " + QString::fromUtf8(greeting.text.data()));
}

void ModelProcess::start(const QString& model) {
    std::array<int, 2> ends{-1, -1};
    int error = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
    socket_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    QByteArray program = QFile::encodeName(helperPath("watchpost-detect"));
    QByteArray path = QFile::encodeName(model);
    const std::array<char*, 3> arguments{program.data(), path.data(), nullptr};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    if (error == 0)
        error = posix_spawn(&child_.pid, program.constData(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0)
        throw Fault(Fault::Step::Connection, "watchpost-detect did not start: " + qt_error_string(error).toLower());
}

void ModelProcess::transfer(short direction, void* bytes, std::size_t count, const std::stop_token& stop) {
    const std::stop_callback interrupt(stop, [this] { shutdown(socket_.get(), SHUT_RDWR); });
    for (char* next = static_cast<char*>(bytes); count > 0;) {
        const ssize_t done =
            direction == POLLIN ? recv(socket_.get(), next, count, 0) : send(socket_.get(), next, count, MSG_NOSIGNAL);
        if (done < 0 && errno == EINTR)
            continue;
        if (done <= 0) {
            child_.end();
            throw Fault(Fault::Step::Stream, "the program that runs the model has crashed, or was killed");
        }
        next += done;
        count -= static_cast<std::size_t>(done);
    }
}

std::vector<Sighting> ModelProcess::find(const MovingFrame& moving, const QRectF& crop, const std::stop_token& stop) {
    const AVFrame& frame = *moving.frame;
    static_assert(wideModelInput == QSize(protocol::longSide, protocol::shortSide));
    const QSize shown = shownSizeOf(frame);
    const QSize shaped = shown.width() >= shown.height() ? wideModelInput : wideModelInput.transposed();
    const QImage picture = toImage(renderer_.fit(frame, takesAnyShape_ ? shaped : QSize(side_, side_), crop));
    if (picture.isNull())
        return {};
    protocol::Request request{picture.width(), picture.height()};
    transfer(POLLOUT, &request, sizeof request, stop);
    QImage stretched = withUsualContrast(picture);
    transfer(POLLOUT, stretched.bits(), stretched.sizeInBytes(), stop);
    protocol::Reply reply;
    transfer(POLLIN, &reply, sizeof reply, stop);
    const QTransform toShares = QTransform::fromTranslate(crop.x(), crop.y())
                                    .scale(crop.width() / picture.width(), crop.height() / picture.height());
    std::vector<Sighting> sightings;
    for (const protocol::Found& one :
         std::span(reply.found).first(std::min<std::size_t>(reply.count, reply.found.size()))) {
        const QRectF box = QRectF(one.x, one.y, one.width, one.height) & QRectF(picture.rect());
        sightings.push_back(
            {{allLabels().value(one.label), one.score, toShares.mapRect(box)}, coloursOf(picture, box)});
    }
    measureAppearances(sightings, moving, renderer_);
    return sightings;
}

} // namespace watchpost
