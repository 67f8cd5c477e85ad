#include "camera/storage/remote_folder.h"

#include "camera/net/http.h"

#include <QBuffer>
#include <QRegularExpression>
#include <QUrl>
#include <thread>

namespace watchpost {

namespace {

constexpr Duration longestRetryAfter = 1h;

QByteArray contentTypeOf(const QString& path) {
    static const std::map<QString, QByteArray> types{{"jpg", "image/jpeg"},
                                                     {"mp4", "video/mp4"},
                                                     {"mkv", "video/x-matroska"},
                                                     {"txt", "text/plain"},
                                                     {"bin", "application/octet-stream"}};
    return types.at(path.section('.', -1));
}

/// The signature covers the path as S3 itself would encode it, which leaves only unreserved characters plain.
QString canonicalForSigning(QString path) {
    static const QRegularExpression strayPercent("%(?![0-9a-fA-F]{2})");
    return QByteArray::fromPercentEncoding(path.replace(strayPercent, "%25").toUtf8()).toPercentEncoding("/");
}

[[noreturn]] void refuse(const HttpRequest& request) {
    static const QRegularExpression s3Code(R"(<Code>(\w{1,60})</Code>)");
    const long status = request.status();
    const QString code = s3Code.match(QString::fromUtf8(request.body())).captured(1);
    const QString answer = QString("HTTP %1 %2").arg(status).arg(code).trimmed();
    const bool passing = code == "RequestTimeout" || code == "RequestTimeTooSkewed";
    if ((status == 401 || status == 403) && !passing)
        throw Refusal(Fault::Step::Login, "the server rejected the login (" + answer + ")", true);
    const QString location = status / 100 == 3 ? request.headers("location").value(0).left(200) : QString();
    curl_off_t seconds = 0;
    curl_easy_getinfo(request.handle(), CURLINFO_RETRY_AFTER, &seconds);
    // S3 redirects for up to a day after a bucket is made. The login follows no redirect, so the file waits.
    const bool temporary = passing || status == 302 || status == 307 || status == 408 || status == 423 ||
                           status == 425 || status == 429 || (status >= 500 && status != 501);
    throw Refusal(Fault::Step::Path,
                  "the server answered " + answer + (location.isEmpty() ? "" : " and points to " + location),
                  !temporary, std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, longestRetryAfter / 1s)));
}

/// Returns false if the file is not there.
bool wasFound(const HttpRequest& request) {
    if (request.status() == 404 || request.status() == 410)
        return false;
    if (request.status() / 100 != 2)
        refuse(request);
    return true;
}

} // namespace

RemoteFolder::RemoteFolder(UplinkSettings uplink, std::stop_token stop, std::shared_ptr<HttpConnection> connection)
    : uplink_(std::move(uplink)), base_(Address::ofUplink(uplink_.url).loggedInWith(uplink_.access)),
      stop_(std::move(stop)), connection_(connection ? std::move(connection) : std::make_shared<HttpConnection>()) {
    if (uplink_.access.awaitsKeyring())
        throw Fault(Fault::Step::Login, "the password is in the desktop's keyring, which has not given it");
}

std::unique_ptr<HttpRequest> RemoteFolder::requestFor(const QString& path) const {
    Address address = base_;
    if (isS3())
        address.path = canonicalForSigning(address.path);
    const qsizetype query = address.path.indexOf('?') < 0 ? address.path.size() : address.path.indexOf('?');
    const QString slash = address.path.left(query).endsWith('/') ? "" : "/";
    address.path.insert(query, slash + QUrl::toPercentEncoding(path, "/"));
    if (isS3())
        address.scheme = uplink_.tls ? "https" : "http";
    if (uplink_.auth == Auth::Bearer)
        address.username.clear();

    auto request = std::make_unique<HttpRequest>(address, uplink_.access.certificatePin, connection_);
    if (uplink_.origin == Origin::Demo)
        request->set(CURLOPT_PROXY, "");
    if (isS3()) {
        request->set(CURLOPT_AWS_SIGV4, ("aws:amz:" + uplink_.region + ":s3").toUtf8().constData());
        request->addHeader("x-amz-content-sha256: UNSIGNED-PAYLOAD");
    } else if (uplink_.auth == Auth::Bearer) {
        request->addHeader("Authorization: Bearer " + address.password.toUtf8());
    }
    return request;
}

void RemoteFolder::put(const QString& path, QIODevice& content) {
    auto request = putOnce(path, content);
    // WebDAV says 409 for a missing folder; nginx says 500, Apache before 2.4.55 says 403, and some say 404.
    const long status = request->status();
    if (!isS3() && (status == 409 || status == 404 || status == 403 || status == 500) && makeFolders(path))
        request = putOnce(path, content);
    if (request->status() / 100 != 2)
        refuse(*request);
}

void RemoteFolder::put(const QString& path, QByteArray content) {
    QBuffer buffer(&content);
    buffer.open(QIODevice::ReadOnly);
    put(path, buffer);
}

std::unique_ptr<HttpRequest> RemoteFolder::putOnce(const QString& path, QIODevice& content) {
    content.seek(0);
    auto request = requestFor(path);
    request->set(CURLOPT_UPLOAD, 1L);
    request->set(CURLOPT_INFILESIZE_LARGE, curl_off_t{content.size()});
    struct Source {
        QIODevice& content;
        const std::function<bool()>& givesWay;
    } source{content, givesWay};
    request->set(CURLOPT_READDATA, &source);
    request->set(
        CURLOPT_READFUNCTION, +[](char* into, std::size_t, std::size_t room, Source* from) {
            if (constexpr std::size_t trickle = 1024; from->givesWay()) {
                std::this_thread::sleep_for(50ms);
                room = std::min(room, trickle);
            }
            const qint64 count = from->content.read(into, static_cast<qint64>(room));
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
    if (!isS3())
        request->addHeader("Expect:");
    request->addHeader("Content-Type: " + contentTypeOf(path));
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
bool RemoteFolder::makeFolders(const QString& path) {
    long status = 0;
    for (int depth = 0; depth < path.count('/'); ++depth) {
        const auto request = requestFor(path.section('/', 0, depth) + '/');
        request->set(CURLOPT_CUSTOMREQUEST, "MKCOL");
        status = request->perform(stop_);
    }
    return status == 201 || status == 405;
}

bool RemoteFolder::get(const QString& path, const std::function<void(QByteArrayView)>& take) {
    constexpr long secondsOfSilence = 30;
    const auto request = requestFor(path);
    request->set(CURLOPT_CONNECTTIMEOUT, secondsOfSilence);
    request->set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    request->set(CURLOPT_LOW_SPEED_TIME, secondsOfSilence);
    request->onBody = take;
    request->perform(stop_);
    return wasFound(*request);
}

std::optional<QByteArray> RemoteFolder::read(const QString& path, qsizetype mostBytes) try {
    QByteArray bytes;
    const bool isThere = get(path, [&](QByteArrayView more) {
        if (bytes.append(more).size() > mostBytes)
            throw Refusal(Fault::Step::Stream, path + " on the server is far too large", true);
    });
    return isThere ? std::optional(bytes) : std::nullopt;
} catch (const Refusal& refusal) {
    if (QString(refusal.what()).contains("HTTP 403 AccessDenied"))
        return std::nullopt;
    throw;
}

std::optional<qint64> RemoteFolder::sizeOf(const QString& path) {
    const auto request = requestFor(path);
    request->set(CURLOPT_NOBODY, 1L);
    request->addHeader("Accept-Encoding: identity");
    request->perform(stop_);
    curl_off_t bytes = -1;
    curl_easy_getinfo(request->handle(), CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &bytes);
    return wasFound(*request) ? std::optional<qint64>(bytes) : std::nullopt;
}

void RemoteFolder::remove(const QString& path) {
    const auto request = requestFor(path);
    request->set(CURLOPT_CUSTOMREQUEST, "DELETE");
    request->perform(stop_);
    static_cast<void>(wasFound(*request));
}

} // namespace watchpost
