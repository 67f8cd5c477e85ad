#include "camera/uplink/http_target.h"

#include "camera/net/http.h"
#include "core/finally.h"
#include "core/thread.h"

#include <QBuffer>
#include <QFile>
#include <QRegularExpression>
#include <QScopeGuard>
#include <QUrl>

namespace watchpost {
namespace {

using Step = Fault::Step;

constexpr Duration longestRetryAfter = 1h;

QByteArray contentTypeOf(const QString& path) {
    static const std::map<QString, QByteArray> types{
        {"jpg", "image/jpeg"}, {"mp4", "video/mp4"}, {"mkv", "video/x-matroska"}, {"txt", "text/plain"}};
    return types.at(path.section('.', -1));
}

/// The blocking part.
class Put {
public:
    Put(UplinkSettings uplink, std::stop_token stop) : uplink_(std::move(uplink)), stop_(std::move(stop)) {
        if (uplink_.access.awaitsKeyring())
            throw Fault(Step::Login, "the password is in the desktop's keyring, which has not given it");
    }

    void send(const QString& remotePath, QIODevice& content, const std::function<void(qint64)>& onProgress) {
        auto request = put(remotePath, content, onProgress);
        // WebDAV says 409 for a missing folder; nginx says 500, and some say 404.
        const long status = request->status();
        if (!s3() && (status == 409 || status == 404 || status == 500) && makeFolders(remotePath))
            request = put(remotePath, content, onProgress);
        if (request->status() / 100 != 2)
            refuse(*request);
    }

private:
    [[nodiscard]] bool s3() const { return base_.scheme == "s3"; }

    [[nodiscard]] std::unique_ptr<HttpRequest> requestFor(const QString& remotePath) const {
        Address address = base_;
        const qsizetype query = address.path.indexOf('?') < 0 ? address.path.size() : address.path.indexOf('?');
        const QString slash = address.path.left(query).endsWith('/') ? "" : "/";
        address.path.insert(query, slash + QUrl::toPercentEncoding(remotePath, "/"));
        if (s3())
            address.scheme = uplink_.tls ? "https" : "http";
        if (uplink_.bearer)
            address.username.clear();

        auto request = std::make_unique<HttpRequest>(address, uplink_.access.certificatePin);
        if (s3()) {
            request->set(CURLOPT_AWS_SIGV4, ("aws:amz:" + uplink_.region + ":s3").toUtf8().constData());
            request->addHeader("x-amz-content-sha256: UNSIGNED-PAYLOAD");
        } else if (uplink_.bearer) {
            request->addHeader("Authorization: Bearer " + address.password.toUtf8());
        }
        return request;
    }

    std::unique_ptr<HttpRequest> put(const QString& remotePath, QIODevice& content,
                                     const std::function<void(qint64)>& onProgress) {
        content.seek(0);
        auto request = requestFor(remotePath);
        request->set(CURLOPT_UPLOAD, 1L);
        request->set(CURLOPT_INFILESIZE_LARGE, curl_off_t{content.size()});
        request->set(CURLOPT_READDATA, &content);
        request->set(
            CURLOPT_READFUNCTION, +[](char* into, std::size_t, std::size_t room, QIODevice* from) {
                const qint64 count = from->read(into, static_cast<qint64>(room));
                return count < 0 ? CURL_READFUNC_ABORT : static_cast<std::size_t>(count);
            });
        request->addHeader("Content-Type: " + contentTypeOf(remotePath));
        request->onProgress = onProgress;
        try {
            request->perform(stop_);
        } catch (const Fault&) {
            if (request->status() < 400) // A server may refuse and hang up before it has the whole body.
                throw;
        }
        return request;
    }

    /// Returns whether any was made.
    bool makeFolders(const QString& remotePath) {
        bool made = false;
        for (int depth = 0; depth < remotePath.count('/'); ++depth) {
            const auto request = requestFor(remotePath.section('/', 0, depth) + '/');
            request->set(CURLOPT_CUSTOMREQUEST, "MKCOL");
            made |= request->perform(stop_) == 201;
        }
        return made;
    }

    [[noreturn]] static void refuse(const HttpRequest& request) {
        static const QRegularExpression s3Code(R"(<Code>(\w{1,60})</Code>)");
        const long status = request.status();
        const QString code = s3Code.match(QString::fromUtf8(request.body())).captured(1);
        const QString answer = QString("HTTP %1 %2").arg(status).arg(code).trimmed();
        const bool passing = code == "RequestTimeout" || code == "RequestTimeTooSkewed";
        if ((status == 401 || status == 403) && !passing)
            throw Refusal(Step::Login, "the server rejected the login (" + answer + ")", true);
        curl_off_t seconds = 0;
        curl_easy_getinfo(request.handle(), CURLINFO_RETRY_AFTER, &seconds);
        const bool temporary = passing || status == 408 || status == 423 || status == 425 || status == 429 ||
                               (status >= 500 && status != 501);
        throw Refusal(Step::Path, "the server answered " + answer, !temporary,
                      std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, longestRetryAfter / 1s)));
    }

    UplinkSettings uplink_;
    Address base_ = Address::ofUplink(uplink_.url).loggedInWith(uplink_.access);
    std::stop_token stop_;
};

struct Progress {
    std::atomic<qint64> bytes = 0;
    std::atomic<bool> over = false;
};

Async<> follow(Thread& thread, const Progress& progress, Doorbell& bell, const Delivery& delivery) {
    while (!progress.over) {
        delivery.onProgress(progress.bytes);
        co_await bell.wait("the server");
    }
    co_await thread.join();
}

} // namespace

Async<> HttpTarget::send(Delivery delivery) {
    Doorbell bell;
    const auto progress = std::make_shared<Progress>();
    Thread thread("the upload", [uplink = uplink_, from = delivery.localPath, to = delivery.file.remotePath(station_),
                                 progress, ring = bell.ringer()](std::stop_token stop) {
        const auto tellEnd = qScopeGuard([&] {
            progress->over = true;
            ring();
        });
        QFile file(from);
        if (!file.open(QIODevice::ReadOnly))
            throw Refusal(Step::Disk, "cannot read " + from + ": " + file.errorString(), !file.exists());
        Put(uplink, std::move(stop)).send(to, file, [&](qint64 bytes) {
            if (progress->bytes.exchange(bytes) != bytes)
                ring();
        });
    });
    co_await finally(follow(thread, *progress, bell, delivery), thread.stop());
}

Async<> HttpTarget::test() {
    co_await onThread("the server", [uplink = uplink_, station = station_](std::stop_token stop) {
        QByteArray text = "Watchpost can write here.\n";
        QBuffer content(&text);
        content.open(QIODevice::ReadOnly);
        Put(uplink, std::move(stop)).send(safeName(station) + "/watchpost-test.txt", content, {});
    });
}

} // namespace watchpost
