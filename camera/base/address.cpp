#include "camera/base/address.h"

#include "camera/base/fault.h"
#include "camera/base/secrets.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QUrl>

namespace watchpost {
namespace {

constexpr qsizetype longestUrl = 2000;

[[noreturn]] void refuse(const QString& why) { throw Fault(Fault::Step::Address, why); }

QRegularExpressionMatch matchHost(const QString& text) {
    static const QRegularExpression form(R"(^(\[[0-9a-fA-F:.]+(?:%\w+)?\]|[\w.-]+)(?::(\d{1,5}))?([/?][^\r\n]*)?$)",
                                         QRegularExpression::UseUnicodePropertiesOption);
    return form.match(text);
}

/// Returns the position of the "@" that ends the login, or -1. A password may hold "@" and "/", and so
/// may a path or a query.
qsizetype endOfLogin(const QString& rest) {
    static const QRegularExpression plainHost(R"(^(\[.*\]|localhost|[\w-]+(\.[\w-]+)+)$)");
    static const QRegularExpression address(R"(^(\[.*\]|localhost|[\d.]+)$)");
    static const QRegularExpression inQuery(R"(/.*\?\w+=)");
    const auto whole = matchHost(rest);
    if (whole.hasMatch() && (!whole.hasCaptured(2) || plainHost.match(whole.captured(1)).hasMatch()))
        return -1;

    // The first "@" that a host follows is the standard reading, unless what follows a later "@" is more like a host.
    qsizetype best = -1;
    int bestScore = 0;
    for (qsizetype at = rest.indexOf('@'); at >= 0; at = rest.indexOf('@', at + 1)) {
        const auto host = matchHost(rest.mid(at + 1));
        if (!host.hasMatch())
            continue;
        if (best >= 0 && rest.sliced(best, at - best).contains(inQuery))
            break;
        int score = 1 + (host.captured(3).startsWith('/') ? 1 : 0) + (host.hasCaptured(2) ? 2 : 0);
        score += plainHost.match(host.captured(1)).hasMatch() ? 2 : 0;
        score += address.match(host.captured(1)).hasMatch() ? 4 : 0;
        if (score >= bestScore) {
            best = at;
            bestScore = score;
        }
    }
    return best;
}

/// "p%40ss" was encoded; "100%" was not.
QString decoded(const QString& text) {
    static const QRegularExpression strayPercent("%(?![0-9a-fA-F]{2})");
    const QByteArray bytes = QByteArray::fromPercentEncoding(text.toUtf8());
    return text.contains(strayPercent) || !bytes.isValidUtf8() || bytes.contains('\0') ? text
                                                                                       : QString::fromUtf8(bytes);
}

Address requireScheme(Address address, const QStringList& schemes, const char* advice) {
    if (!schemes.contains(address.scheme))
        refuse(advice);
    return address;
}

} // namespace

Address Address::parse(const QString& text) {
    static const QRegularExpression withScheme("^([a-zA-Z][a-zA-Z0-9+]*)://(.*)$",
                                               QRegularExpression::DotMatchesEverythingOption);
    static const QRegularExpression device(R"(^/dev/(video\d+|v4l/.+)$)");
    static const QRegularExpression schemeForgotten(R"(^([^/]*:.*@|\d+(\.\d+){3}([:/]|$)|(rtsps?|rtmp|https?)[:/]))");
    const QString trimmed = text.trimmed();
    if (trimmed.isEmpty())
        refuse("the address is missing");
    if (trimmed.size() > longestUrl)
        refuse(QString("an address has at most %1 characters").arg(longestUrl));

    const auto parts = withScheme.match(trimmed);
    Address address{.scheme = parts.captured(1).toLower()};
    if (!parts.hasMatch() && trimmed.contains(schemeForgotten))
        refuse("the address must begin with its kind, such as rtsp:// or http://");
    if (!parts.hasMatch() || address.isFile()) {
        address.path = parts.hasMatch() ? decoded(parts.captured(2)) : trimmed;
        address.scheme = address.path.contains(device) ? "usb" : "file";
        return address;
    }

    const QString rest = parts.captured(2);
    const qsizetype at = endOfLogin(rest);
    const auto host = matchHost(rest.mid(at + 1));
    if (at >= 0) {
        address.username = decoded(rest.left(at).section(':', 0, 0));
        address.password = decoded(rest.left(at).section(':', 1));
        rememberSecret(address.password);
    }
    if (!host.hasMatch())
        refuse("the address has no valid host and port");
    address.host = host.captured(1);
    address.port = host.hasCaptured(2) ? host.captured(2).toInt() : -1;
    address.path = host.captured(3).replace(' ', "%20");
    if (address.port == 0 || address.port > 65535)
        refuse("the port must be from 1 to 65535");
    return address;
}

Address Address::ofCamera(const QString& text) {
    return requireScheme(parse(text), {"rtsp", "rtsps", "http", "https", "rtmp", "file", "usb"},
                         "a camera is rtsp, rtsps, http, https, rtmp, a device such as /dev/video0, or a video file");
}

Address Address::ofUplink(const QString& text) {
    return requireScheme(parse(text), {"http", "https", "s3", "mqtt", "mqtts"},
                         "an uplink is http, https, s3, mqtt or mqtts");
}

Address Address::ofAlert(const QString& text) {
    return requireScheme(parse(text), {"http", "https", "smtp", "smtps"}, "an alert is http, https, smtp or smtps");
}

Address Address::ofWeb(const QString& text) {
    return requireScheme(parse(text), {"http", "https"}, "the address must begin with http:// or https://");
}

QString Address::authority() const { return port < 0 ? host : host + ':' + QString::number(port); }

QString Address::url() const { return host.isEmpty() ? path : scheme + "://" + authority() + path; }

QString Address::label() const { return host.isEmpty() ? QFileInfo(path).fileName() : host; }

Address Address::loggedInWith(const Access& access) const {
    if (path.endsWith(hiddenMark))
        throw Fault(Fault::Step::Login, "its address was not in the backup; type it again");
    Address address = *this;
    if (!access.username.isEmpty())
        address.username = access.username;
    if (!access.password.isEmpty())
        address.password = access.password;
    rememberSecret(address.password);
    return address;
}

} // namespace watchpost
