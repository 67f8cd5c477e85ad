#include "camera/uplink/http_target.h"

#include "camera/net/http.h"
#include "core/finally.h"
#include "core/thread.h"
#include "core/thread_channel.h"

#include <QBuffer>
#include <QFile>
#include <QRegularExpression>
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

/// The signature covers the path as S3 itself would encode it, which leaves only unreserved characters plain.
QString canonicalForSigning(QString path) {
    static const QRegularExpression strayPercent("%(?![0-9a-fA-F]{2})");
    return QByteArray::fromPercentEncoding(path.replace(strayPercent, "%25").toUtf8()).toPercentEncoding("/");
}

/// The blocking part.
class Put {
public:
    Put(UplinkSettings uplink, std::shared_ptr<HttpConnection> connection, std::stop_token stop)
        : uplink_(std::move(uplink)), connection_(std::move(connection)), stop_(std::move(stop)) {
        if (uplink_.access.awaitsKeyring())
            throw Fault(Step::Login, "the password is in the desktop's keyring, which has not given it");
    }

    void send(const QString& remotePath, QIODevice& content, const std::function<void(qint64)>& onProgress) {
        auto request = put(remotePath, content, onProgress);
        // WebDAV says 409 for a missing folder; nginx says 500, Apache before 2.4.55 says 403, and some say 404.
        const long status = request->status();
        if (!s3() && (status == 409 || status == 404 || status == 403 || status == 500) && makeFolders(remotePath))
            request = put(remotePath, content, onProgress);
        if (request->status() / 100 != 2)
            refuse(*request);
    }

private:
    [[nodiscard]] bool s3() const { return base_.scheme == "s3"; }

    [[nodiscard]] std::unique_ptr<HttpRequest> requestFor(const QString& remotePath) const {
        Address address = base_;
        if (s3())
            address.path = canonicalForSigning(address.path);
        const qsizetype query = address.path.indexOf('?') < 0 ? address.path.size() : address.path.indexOf('?');
        const QString slash = address.path.left(query).endsWith('/') ? "" : "/";
        address.path.insert(query, slash + QUrl::toPercentEncoding(remotePath, "/"));
        if (s3())
            address.scheme = uplink_.tls ? "https" : "http";
        if (uplink_.auth == Auth::Bearer)
            address.username.clear();

        auto request = std::make_unique<HttpRequest>(address, uplink_.access.certificatePin, connection_);
        if (uplink_.origin == Origin::Demo)
            request->set(CURLOPT_PROXY, "");
        if (s3()) {
            request->set(CURLOPT_AWS_SIGV4, ("aws:amz:" + uplink_.region + ":s3").toUtf8().constData());
            request->addHeader("x-amz-content-sha256: UNSIGNED-PAYLOAD");
        } else if (uplink_.auth == Auth::Bearer) {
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
        // A kept connection may turn out to be closed, and libcurl then starts again on a new one.
        request->set(CURLOPT_SEEKDATA, &content);
        request->set(
            CURLOPT_SEEKFUNCTION, +[](QIODevice* in, curl_off_t offset, int) {
                return in->seek(offset) ? CURL_SEEKFUNC_OK : CURL_SEEKFUNC_FAIL;
            });
        // A server that ignores Expect would cost a second for each file. libcurl 7.88 signs even a header that is
        // taken away, so for S3 it stays, and is not waited on.
        request->set(CURLOPT_EXPECT_100_TIMEOUT_MS, 1L);
        if (!s3())
            request->addHeader("Expect:");
        request->addHeader("Content-Type: " + contentTypeOf(remotePath));
        request->onProgress = onProgress;
        try {
            request->perform(stop_);
        } catch (const Fault&) {
            if (request->status() < 300) // A server may refuse and hang up before it has the whole body.
                throw;
        }
        return request;
    }

    /// Returns whether the innermost is there now. Another upload may just have made it, and then MKCOL gets 405.
    bool makeFolders(const QString& remotePath) {
        long status = 0;
        for (int depth = 0; depth < remotePath.count('/'); ++depth) {
            const auto request = requestFor(remotePath.section('/', 0, depth) + '/');
            request->set(CURLOPT_CUSTOMREQUEST, "MKCOL");
            status = request->perform(stop_);
        }
        return status == 201 || status == 405;
    }

    [[noreturn]] static void refuse(const HttpRequest& request) {
        static const QRegularExpression s3Code(R"(<Code>(\w{1,60})</Code>)");
        const long status = request.status();
        const QString code = s3Code.match(QString::fromUtf8(request.body())).captured(1);
        const QString answer = QString("HTTP %1 %2").arg(status).arg(code).trimmed();
        const bool passing = code == "RequestTimeout" || code == "RequestTimeTooSkewed";
        if ((status == 401 || status == 403) && !passing)
            throw Refusal(Step::Login, "the server rejected the login (" + answer + ")", true);
        const QString location = status / 100 == 3 ? request.headers("location").value(0).left(200) : QString();
        curl_off_t seconds = 0;
        curl_easy_getinfo(request.handle(), CURLINFO_RETRY_AFTER, &seconds);
        // S3 redirects for up to a day after a bucket is made. The login follows no redirect, so the file waits.
        const bool temporary = passing || status == 302 || status == 307 || status == 408 || status == 423 ||
                               status == 425 || status == 429 || (status >= 500 && status != 501);
        throw Refusal(Step::Path,
                      "the server answered " + answer + (location.isEmpty() ? "" : " and points to " + location),
                      !temporary, std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, longestRetryAfter / 1s)));
    }

    UplinkSettings uplink_;
    Address base_ = Address::ofUplink(uplink_.url).loggedInWith(uplink_.access);
    std::shared_ptr<HttpConnection> connection_;
    std::stop_token stop_;
};

Async<> followProgress(ThreadChannel<qint64>& progress, const Delivery& delivery) {
    while (const auto bytes = co_await progress.receive())
        delivery.onProgress(*bytes);
}

} // namespace

Async<> HttpTarget::send(Delivery delivery) {
    ThreadChannel<qint64> progress("the server", 256);
    if (idle_.empty())
        idle_.push_back(std::make_shared<HttpConnection>());
    const std::shared_ptr<HttpConnection> connection = idle_.back();
    idle_.pop_back();
    Thread thread("the upload", [uplink = uplink_, connection, from = delivery.localPath,
                                 to = delivery.file.remotePath(station_),
                                 out = progress.sender()](std::stop_token stop) {
        out.closeAfter([&] {
            QFile file(from);
            if (!file.open(QIODevice::ReadOnly))
                throw Refusal(Step::Disk, "cannot read " + from + ": " + file.errorString(), !file.exists());
            Put(uplink, connection, std::move(stop)).send(to, file, [&, told = qint64{0}](qint64 bytes) mutable {
                if (bytes != told && out.trySend(bytes))
                    told = bytes;
            });
        });
    });
    co_await finally(followProgress(progress, delivery), thread.stop());
    idle_.push_back(connection); // Only after a success: a thread that was abandoned may still be using it.
}

Async<> HttpTarget::test() {
    co_await onThread("the server", [uplink = uplink_, station = station_](std::stop_token stop) {
        QByteArray text = "Watchpost can write here.\n";
        QBuffer content(&text);
        content.open(QIODevice::ReadOnly);
        Put(uplink, std::make_shared<HttpConnection>(), std::move(stop))
            .send(safeName(station) + "/watchpost-test.txt", content, {});
    });
}

} // namespace watchpost
