#include "camera/offsite/server_replies.h"

#include "camera/net/http.h"

#include <QRegularExpression>
#include <QXmlStreamReader>

namespace watchpost {
namespace {

constexpr Duration longestRetryAfter = 1h;

/// Words a reply like "HTTP 400 InvalidRequest: Content-MD5 is required". WebDAV servers that are built on sabre have a
/// message too.
QString answerOf(const HttpRequest& request) {
    static const QRegularExpression element(R"(<(?:\w+:)?[Mm]essage>([^<]{1,300}))");
    static const QRegularExpression unprintable(R"([\p{C}\s]+)");
    QString message = element.match(QString::fromUtf8(request.body())).captured(1).replace(unprintable, " ").trimmed();
    message.replace("&#39;", "'").replace("&apos;", "'").replace("&#34;", "\"").replace("&quot;", "\"");
    if (message.endsWith('.'))
        message.chop(1);
    const QString answer = QString("HTTP %1 %2").arg(request.status()).arg(errorCodeOf(request)).trimmed();
    return message.isEmpty() ? answer : answer + ": " + message;
}

QString regionNamedIn(const HttpRequest& request) {
    static const QRegularExpression element(R"(<Region>([\w-]{1,40})</Region>)");
    return element.match(QString::fromUtf8(request.body())).captured(1);
}

} // namespace

QString errorCodeOf(const HttpRequest& request) {
    static const QRegularExpression element(R"(<Code>(\w{1,60})</Code>)");
    return element.match(QString::fromUtf8(request.body())).captured(1);
}

void refuse(const HttpRequest& request) {
    const long status = request.status();
    const QString code = errorCodeOf(request);
    const QString answer = answerOf(request);
    if (code == "InvalidObjectState")
        throw Archived(answer);
    if (const QString region = regionNamedIn(request); code == "AuthorizationHeaderMalformed" && !region.isEmpty())
        throw WrongRegion("the bucket is in the region " + region + " (" + answer + ")", region);
    // BadDigest is a body that was changed on its way.
    const bool passing = code == "RequestTimeout" || code == "RequestTimeTooSkewed" || code == "BadDigest";
    if (code == "AccessDenied")
        throw Refusal(Fault::Step::Login, "the server does not allow this login to do that (" + answer + ")", true);
    if ((status == 401 || status == 403) && !passing)
        throw Refusal(Fault::Step::Login, "the server rejected the login (" + answer + ")", true);
    const QString location =
        status / 100 == 3 ? request.headers("location").value(0).section('?', 0, 0).left(200) : QString();
    curl_off_t seconds = 0;
    curl_easy_getinfo(request.handle(), CURLINFO_RETRY_AFTER, &seconds);
    // S3 redirects for up to a day after a bucket is made. The login follows no redirect, so the file waits.
    const bool temporary = passing || status == 302 || status == 307 || status == 408 || status == 423 ||
                           status == 425 || status == 429 || (status >= 500 && status != 501);
    throw Refusal(Fault::Step::Path,
                  "the server answered " + answer + (location.isEmpty() ? "" : " and points to " + location),
                  !temporary, std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, longestRetryAfter / 1s)));
}

std::optional<QStringList> textsIn(const QByteArray& xml, const QString& root, const QStringList& path) {
    constexpr qsizetype deepest = 32;
    QXmlStreamReader reader(xml);
    if (!reader.readNextStartElement() || reader.name() != root || !reader.dtdName().isEmpty())
        return std::nullopt;
    QStringList texts;
    QStringList open;
    while (!reader.atEnd() && open.size() < deepest) {
        if (reader.readNext() == QXmlStreamReader::StartElement)
            open << reader.name().toString();
        if (reader.isStartElement() && open == path)
            texts << reader.readElementText();
        if (reader.isEndElement() && !open.isEmpty())
            open.removeLast();
    }
    return reader.atEnd() && !reader.hasError() ? std::optional(texts) : std::nullopt;
}

QString regionOfHost(const QString& host) {
    // Amazon, Backblaze, Wasabi, Scaleway and OVH have the region after "s3". DigitalOcean and Hetzner begin with the
    // region.
    static const QRegularExpression afterS3(
        R"((?:^|\.)s3(?:-fips)?[.-](?:dualstack\.)?([a-z]{2}(?:-[a-z]+)+(?:-\d+)?|[a-z]{2,3}(?=\.io\.cloud\.ovh))\.[\w-]+\.)");
    static const QRegularExpression first(R"(^([a-z]{3}\d)\.(?:digitaloceanspaces|your-objectstorage)\.com$)");
    return afterS3.match(host.toLower()).captured(1) + first.match(host.toLower()).captured(1);
}

} // namespace watchpost
