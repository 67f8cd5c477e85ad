#include "camera/offsite/remote_folder.h"

#include "camera/net/http.h"
#include "camera/offsite/server_replies.h"
#include "core/errors.h"

#include <QBuffer>
#include <QCryptographicHash>
#include <QRegularExpression>
#include <QUrl>

namespace watchpost {

namespace {

constexpr qsizetype largestListing = 16'000'000;
constexpr qsizetype mostListed = 100'000;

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

bool isNotFound(const HttpRequest& request) { return request.status() == 404 || request.status() == 410; }

bool hasDeleteMarker(const HttpRequest& request) { return request.headers("x-amz-delete-marker").contains("true"); }

/// A bucket whose versioning is suspended calls each file's version "null".
QString versionOf(const HttpRequest& request) {
    const QString version = request.headers("x-amz-version-id").value(0).left(1024);
    return version == "null" ? QString() : version;
}

Presence presenceIn(const HttpRequest& request) {
    if (request.status() == 200 || request.status() == 203 || request.status() == 206)
        return Presence::There;
    if (isNotFound(request) && errorCodeOf(request) != "NoSuchBucket")
        return Presence::Absent;
    if (request.status() == 403 && errorCodeOf(request) == "AccessDenied")
        return Presence::Denied;
    // A script that takes uploads may say "created" to anything.
    if (request.status() / 100 == 2 || request.status() == 405 || request.status() == 501)
        return Presence::Untold;
    refuse(request);
}

QString encoded(const QString& text) { return QUrl::toPercentEncoding(text); }

} // namespace

RemoteFolder::RemoteFolder(UplinkSettings uplink, std::stop_token stop, std::shared_ptr<HttpConnection> connection)
    : uplink_(std::move(uplink)), base_(Address::ofUplink(uplink_.url).loggedInWith(uplink_.access)),
      stop_(std::move(stop)), connection_(connection ? std::move(connection) : std::make_shared<HttpConnection>()) {
    if (uplink_.access.awaitsKeyring())
        throw Fault(Fault::Step::Login, "the password is in the desktop's keyring, which has not given it");
}

Address RemoteFolder::addressOf(const QString& path) const {
    Address address = base_;
    if (isS3())
        address.path = canonicalForSigning(address.path);
    const qsizetype query = address.path.indexOf('?') < 0 ? address.path.size() : address.path.indexOf('?');
    const QString slash = address.path.left(query).endsWith('/') ? "" : "/";
    address.path.insert(query, slash + QUrl::toPercentEncoding(path, "/"));
    return address;
}

RemoteFolder::Request RemoteFolder::requestFor(const QString& path, const QString& version) const {
    Address address = addressOf(path);
    if (!version.isEmpty())
        address.path += "?versionId=" + encoded(version);
    return requestTo(address);
}

RemoteFolder::Request RemoteFolder::requestOfBucket(const QString& query) const {
    Address address = addressOf({});
    address.path = address.path.section('/', 0, 1) + '?' + query;
    return requestTo(address);
}

QString RemoteFolder::keyOf(const QString& path) const {
    return QUrl::fromPercentEncoding(addressOf(path).path.section('/', 2).toUtf8());
}

RemoteFolder::Request RemoteFolder::requestTo(Address address) const {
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

QString RemoteFolder::put(const QString& path, QIODevice& content) {
    const QByteArray checksum = isS3() ? checksumOf(content) : QByteArray();
    auto request = putOnce(path, content, checksum);
    // WebDAV says 409 for a missing folder; nginx says 500, Apache before 2.4.55 says 403, and some say 404.
    const long status = request->status();
    if (!isS3() && (status == 409 || status == 404 || status == 403 || status == 500) && makeFolders(path))
        request = putOnce(path, content, checksum);
    if (request->status() / 100 != 2)
        refuse(*request);
    return isS3() ? versionOf(*request) : QString();
}

QString RemoteFolder::put(const QString& path, QByteArray content) {
    QBuffer buffer(&content);
    buffer.open(QIODevice::ReadOnly);
    return put(path, buffer);
}

/// A bucket with Object Lock takes no file without this checksum, and every other bucket checks the bytes by it.
QByteArray RemoteFolder::checksumOf(QIODevice& content) const {
    constexpr qint64 bytesAtOnce = 1 << 20;
    QCryptographicHash hash(QCryptographicHash::Md5);
    content.seek(0);
    for (QByteArray bytes = content.read(bytesAtOnce); !bytes.isEmpty(); bytes = content.read(bytesAtOnce)) {
        if (stop_.stop_requested())
            throw Stopped();
        hash.addData(bytes);
        if (onProgress)
            onProgress(stillReading);
    }
    return hash.result().toBase64();
}

RemoteFolder::Request RemoteFolder::putOnce(const QString& path, QIODevice& content, const QByteArray& checksum) {
    auto request = requestFor(path);
    request->upload(content, givesWay);
    // A server that ignores Expect would cost a second for each file. libcurl 7.88 signs even a header that is taken
    // away, so for S3 the header stays, and is not waited on.
    request->set(CURLOPT_EXPECT_100_TIMEOUT_MS, 1L);
    if (!isS3())
        request->addHeader("Expect:");
    request->addHeader("Content-Type: " + contentTypeOf(path));
    if (!checksum.isEmpty())
        request->addHeader("Content-MD5: " + checksum);
    request->onProgress = onProgress;
    try {
        request->perform(stop_);
    } catch (const Fault&) {
        if (request->status() < 300) // A server may refuse and hang up before it has the whole body.
            throw;
    }
    return request;
}

/// Makes the folders of a path, and returns whether the innermost folder is there now. Another upload may just have
/// made that folder, and then MKCOL gets 405.
bool RemoteFolder::makeFolders(const QString& path) {
    long status = 0;
    for (int depth = 0; depth < path.count('/'); ++depth) {
        const auto request = requestFor(path.section('/', 0, depth) + '/');
        request->setMethod("MKCOL");
        status = request->perform(stop_);
    }
    return status == 201 || status == 405;
}

void RemoteFolder::performRead(HttpRequest& request) const {
    constexpr long secondsOfSilence = 30;
    request.set(CURLOPT_CONNECTTIMEOUT, secondsOfSilence);
    request.set(CURLOPT_LOW_SPEED_LIMIT, 100L);
    request.set(CURLOPT_LOW_SPEED_TIME, secondsOfSilence);
    const TimePoint start = now();
    for (request.begin(); request.proceed(stop_);) {
        if (readLimit && now() - start > readLimit->length)
            throw TimeoutError(readLimit->name, readLimit->length);
    }
}

/// A bucket's redirect is not followed, since it needs a signature for the new host.
RemoteFolder::Request RemoteFolder::followRedirects(Request request, const Prepare& prepare) const {
    constexpr int mostRedirects = 5;
    for (int count = 0; !isS3() && request->status() / 100 == 3 && count < mostRedirects; ++count) {
        const char* location = nullptr;
        curl_easy_getinfo(request->handle(), CURLINFO_REDIRECT_URL, &location);
        const QUrl url = QUrl::fromEncoded(location);
        if (url.host().isEmpty() || (url.scheme() != "https" && url.scheme() != base_.scheme))
            break;
        const Address next = Address::ofWeb(url.toEncoded(QUrl::RemoveUserInfo | QUrl::RemoveFragment));
        const bool isOwnServer = next.scheme == base_.scheme && next.authority() == base_.authority();
        request.reset(); // The connection serves one request at a time.
        request = std::make_unique<HttpRequest>(next, isOwnServer ? uplink_.access.certificatePin : "", connection_);
        prepare(*request);
        performRead(*request);
    }
    return request;
}

RemoteFolder::Request RemoteFolder::read(const QString& path, const Prepare& prepare) {
    Request request = requestFor(path);
    prepare(*request);
    performRead(*request);
    if (!isS3() || !isNotFound(*request) || !hasDeleteMarker(*request))
        return followRedirects(std::move(request), prepare);
    if (const std::vector<Version> hidden = versionsOf(path); !hidden.empty()) {
        request = requestFor(path, hidden.back().id);
        prepare(*request);
        performRead(*request);
    }
    return request;
}

Presence RemoteFolder::get(const QString& path, const Take& take, const QString& version) {
    if (version.isEmpty())
        return presenceIn(*read(path, [&](HttpRequest& request) { request.onBody = take; }));
    const Request request = requestFor(path, version);
    request->onBody = take;
    performRead(*request);
    return presenceIn(*request);
}

std::optional<QByteArray> RemoteFolder::readStart(const QString& path, qsizetype bytes) {
    QByteArray start;
    try {
        const Presence presence = get(path, [&](QByteArrayView more) {
            if (start.append(more).size() > bytes)
                throw EnoughCame();
        });
        return presence == Presence::There ? std::optional(start) : std::nullopt;
    } catch (const EnoughCame&) {
        return start.left(bytes);
    }
}

RemoteFolder::Answer RemoteFolder::ask(const QString& path) {
    Request request = read(path, [](HttpRequest& head) {
        head.setMethod("HEAD");
        head.addHeader("Accept-Encoding: identity");
    });
    if (request->status() != 403)
        return {presenceIn(*request), request->contentLength()};
    // A HEAD has no body to say why it was refused, and a signed link may be good only for a GET.
    try {
        request = read(path, [](HttpRequest& get) {
            get.set(CURLOPT_RANGE, "0-0");
            get.onBody = [&get](QByteArrayView) {
                if (get.status() != 206)
                    throw EnoughCame();
            };
        });
        bool isNumber = false;
        const qint64 bytes = request->headers("content-range").value(0).section('/', -1).toLongLong(&isNumber);
        if (request->status() == 403 && errorCodeOf(*request).isEmpty())
            return {Presence::Untold};
        return {presenceIn(*request), isNumber ? bytes : -1};
    } catch (const EnoughCame&) {
        return {Presence::There};
    } catch (const Archived&) {
        return {Presence::Untold};
    }
}

std::optional<QByteArray> RemoteFolder::readListing(HttpRequest& request) const try {
    QByteArray xml;
    request.onBody = [&](QByteArrayView bytes) {
        if (xml.append(bytes).size() > largestListing || xml.trimmed().startsWith("<html"))
            throw Refusal(Fault::Step::Stream, "this is no listing", true);
    };
    performRead(request);
    return request.status() / 100 == 2 ? std::optional(xml) : std::nullopt;
} catch (const Fault& fault) {
    if (fault.step() != Fault::Step::Stream) // Some servers hang up on a method that they do not know.
        throw;
    return std::nullopt;
}

std::optional<QStringList> RemoteFolder::listBucket(const QString& folder) const {
    constexpr int mostPages = 200;
    const QString prefix = keyOf(folder + '/');
    QStringList names;
    QString token;
    for (int page = 0; page < mostPages && names.size() <= mostListed; ++page) {
        const QString from = token.isEmpty() ? QString() : "continuation-token=" + encoded(token) + '&';
        const QByteArray xml =
            readListing(*requestOfBucket(from + "delimiter=%2F&list-type=2&prefix=" + encoded(prefix))).value_or("");
        const auto texts = [&](const QStringList& path) { return textsIn(xml, "ListBucketResult", path); };
        const std::optional<QStringList> keys = texts({"Contents", "Key"});
        if (!keys)
            break;
        for (const QString& key : *keys + texts({"CommonPrefixes", "Prefix"}).value_or(QStringList()))
            names << key.mid(prefix.size(), 200);
        token = texts({"NextContinuationToken"}).value_or(QStringList()).value(0);
        if (token.isEmpty())
            return names;
    }
    return std::nullopt;
}

std::optional<QStringList> RemoteFolder::readFolder(const QString& path, const QByteArray& depth) const {
    const Request request = requestFor(path);
    request->setMethod("PROPFIND");
    request->setBody(R"(<?xml version="1.0"?><propfind xmlns="DAV:"><prop><resourcetype/></prop></propfind>)");
    request->addHeader("Depth: " + depth);
    request->addHeader("Content-Type: application/xml");
    return textsIn(readListing(*request).value_or(""), "multistatus", {"response", "href"});
}

std::optional<QStringList> RemoteFolder::listShare(const QString& folder) const {
    const std::optional<QStringList> links = readFolder(folder + '/', "1");
    if (!links || links->size() > mostListed)
        return std::nullopt;
    QStringList names;
    for (const QString& link : *links) {
        const QString path = QUrl::fromPercentEncoding(link.trimmed().toUtf8());
        const qsizetype at = path.lastIndexOf('/' + folder + '/');
        if (const QString name = path.mid(at + folder.size() + 2, 200); at >= 0 && !name.isEmpty())
            names << name;
    }
    return names;
}

std::optional<QStringList> RemoteFolder::list(const QString& folder) {
    return isS3() ? listBucket(folder) : listShare(folder);
}

std::vector<RemoteFolder::Version> RemoteFolder::versionsOf(const QString& path) const {
    if (!isS3())
        return {};
    const QString key = keyOf(path);
    const QByteArray xml = readListing(*requestOfBucket("prefix=" + encoded(key) + "&versions=")).value_or("");
    const auto texts = [&](const char* name) {
        return textsIn(xml, "ListVersionsResult", {"Version", name}).value_or(QStringList());
    };
    const QStringList keys = texts("Key");
    const QStringList ids = texts("VersionId");
    const QStringList sizes = texts("Size");
    std::vector<Version> versions;
    for (qsizetype index = keys.size() - 1; index >= 0; --index) { // A bucket lists the newest version first.
        if (keys[index] == key && !ids.value(index).isEmpty())
            versions.push_back({ids[index], sizes.value(index).toLongLong()});
    }
    return versions;
}

QString RemoteFolder::versionOfSize(const QString& path, qint64 bytes) const {
    const std::vector<Version> versions = versionsOf(path);
    const auto found = std::ranges::find(versions, bytes, &Version::bytes);
    return found != versions.end() ? found->id : QString();
}

RemoteFolder::Request RemoteFolder::removeOnce(const QString& path, const QString& version) {
    Request request = requestFor(path, version);
    request->setMethod("DELETE");
    request->perform(stop_);
    if (request->status() / 100 != 2 && !isNotFound(*request))
        refuse(*request);
    return request;
}

/// A bucket with versions answers a plain DELETE with a marker, and keeps the file. The marker then goes, and each
/// version in turn.
bool RemoteFolder::removeEveryVersion(const QString& path) {
    constexpr int mostVersions = 20;
    Request request = removeOnce(path, {});
    const bool wasThere = !isNotFound(*request);
    for (int count = 0; isS3() && count < mostVersions && !versionOf(*request).isEmpty(); ++count) {
        removeOnce(path, versionOf(*request));
        request = requestFor(path);
        request->setMethod("HEAD");
        performRead(*request);
        // A file from before the bucket had versions has the version "null", or none.
        if (request->status() == 200 && versionOf(*request).isEmpty())
            removeOnce(path, "null");
    }
    return wasThere;
}

bool RemoteFolder::remove(const QString& path, const QStringList& versions, IfLocked ifLocked) try {
    for (const QString& version : versions)
        removeOnce(path, version);
    return !versions.isEmpty() || removeEveryVersion(path);
} catch (const Refusal& refusal) {
    if (!refusal.permanent || !isS3() || ifLocked == IfLocked::Refuse)
        throw;
    removeOnce(path, {}); // The bucket's own rules can then free the room, once the lock has ended.
    return true;
}

} // namespace watchpost
