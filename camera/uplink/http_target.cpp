#include "camera/uplink/http_target.h"

#include "camera/net/http.h"
#include "camera/offsite/remote_folder.h"
#include "core/finally.h"
#include "core/thread.h"
#include "core/thread_channel.h"

#include <QFile>

namespace watchpost {
namespace {

Async<> followProgress(ThreadChannel<qint64>& progress, const Delivery& delivery) {
    while (const auto bytes = co_await progress.receive())
        delivery.onProgress(*bytes);
}

} // namespace

Async<QString> HttpTarget::send(Delivery delivery) {
    ThreadChannel<qint64> progress("the server", 256);
    if (idle_.empty())
        idle_.push_back(std::make_shared<HttpConnection>());
    const std::shared_ptr<HttpConnection> connection = idle_.back();
    idle_.pop_back();
    const auto version = std::make_shared<QString>();
    Thread thread("the upload", [uplink = uplink_, connection, version, liveParts = delivery.livePartsUnderWay,
                                 from = delivery.localPath, to = delivery.file.remotePath(station_),
                                 out = progress.sender()](std::stop_token stop) {
        out.closeAfter([&] {
            QFile file(from);
            if (!file.open(QIODevice::ReadOnly))
                throw Refusal(Fault::Step::Disk, "cannot read " + from + ": " + file.errorString(), !file.exists());
            RemoteFolder server(uplink, std::move(stop), connection);
            server.givesWay = [&] { return *liveParts > 0; };
            server.onProgress = [&, told = qint64{0}](qint64 bytes) mutable {
                if ((bytes != told || bytes == RemoteFolder::stillReading) && out.trySend(bytes))
                    told = bytes;
            };
            *version = server.put(to, file);
        });
    });
    co_await finally(followProgress(progress, delivery), thread.stop());
    // The connection is kept only after a success, since a thread that was abandoned may still be using it.
    idle_.push_back(connection);
    co_return *version;
}

Async<> HttpTarget::test() {
    co_await onThread("the server", [uplink = uplink_, station = station_](std::stop_token stop) {
        RemoteFolder(uplink, std::move(stop))
            .put(safeName(station) + "/watchpost-test.txt", "Watchpost can write here.\n");
    });
}

} // namespace watchpost
