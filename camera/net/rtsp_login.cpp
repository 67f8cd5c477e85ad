#include "camera/net/rtsp_login.h"

#include <QCryptographicHash>
#include <QRegularExpression>
#include <QUuid>
#include <QtEndian>

namespace watchpost {
namespace {

using Parameters = QMap<QByteArray, QByteArray>;

QList<QByteArray> valuesOf(const QByteArray& message, const QByteArray& header) {
    QList<QByteArray> values;
    for (const QByteArray& line : message.left(message.indexOf("\r\n\r\n")).split('\n')) {
        if (line.toLower().startsWith(header + ':'))
            values << line.mid(header.size() + 1).trimmed();
    }
    return values;
}

/// Takes the first request, reply or packet out of the bytes. Returns nothing until that message is whole. Any other
/// data passes byte by byte.
QByteArray takeMessage(QByteArray& bytes) {
    constexpr qsizetype longestHead = 64 * 1024;
    constexpr qsizetype longestBody = 1024 * 1024;
    qsizetype length = 1;
    if (bytes.startsWith('$')) {
        length = bytes.size() < 4 ? 4 : 4 + qFromBigEndian<quint16>(bytes.constData() + 2);
    } else if (!bytes.isEmpty() && bytes[0] >= 'A' && bytes[0] <= 'Z') {
        const qsizetype end = bytes.indexOf("\r\n\r\n");
        length =
            end < 0
                ? longestHead
                : end + 4 + std::clamp<qsizetype>(valuesOf(bytes, "content-length").value(0).toInt(), 0, longestBody);
    }
    if (length > bytes.size())
        return {};
    QByteArray message = bytes.first(length);
    bytes.remove(0, length);
    return message;
}

Parameters parametersOf(const QByteArray& challenge) {
    static const QRegularExpression pair(R"re((\w+)\s*=\s*(?:"([^"]*)"|([^\s,]*)))re");
    Parameters parameters;
    for (const QRegularExpressionMatch& match : pair.globalMatch(QString::fromLatin1(challenge)))
        parameters[match.captured(1).toLower().toLatin1()] = (match.captured(2) + match.captured(3)).toLatin1();
    return parameters;
}

/// Answers a Digest challenge as RFC 7616 describes.
QByteArray digestAnswer(const Parameters& challenge, const Address& camera, const QByteArray& method,
                        const QByteArray& uri, unsigned uses) {
    const QByteArray algorithm = challenge["algorithm"].toUpper();
    const auto hash = [kind = algorithm.startsWith("SHA-256") ? QCryptographicHash::Sha256
                                                              : QCryptographicHash::Md5](const QByteArrayList& parts) {
        return QCryptographicHash::hash(parts.join(':'), kind).toHex();
    };
    const QByteArray ownNonce = QUuid::createUuid().toByteArray(QUuid::Id128);
    const QByteArray count = QByteArray::number(uses, 16).rightJustified(8, '0');
    QByteArray secret = hash({camera.username.toUtf8(), challenge["realm"], camera.password.toUtf8()});
    if (algorithm.endsWith("-SESS"))
        secret = hash({secret, challenge["nonce"], ownNonce});
    const bool counted = challenge.contains("qop");
    const QByteArray response =
        hash(counted ? QByteArrayList{secret, challenge["nonce"], count, ownNonce, "auth", hash({method, uri})}
                     : QByteArrayList{secret, challenge["nonce"], hash({method, uri})});
    const QByteArray name = camera.username.simplified().toUtf8().replace('\\', "\\\\").replace('"', "\\\"");
    QByteArray answer = "Digest username=\"" + name + "\", realm=\"" + challenge["realm"] + "\", nonce=\"" +
                        challenge["nonce"] + "\", uri=\"" + uri + "\", response=\"" + response + '"';
    if (!algorithm.isEmpty())
        answer += ", algorithm=" + challenge["algorithm"];
    if (challenge.contains("opaque"))
        answer += ", opaque=\"" + challenge["opaque"] + '"';
    return counted ? answer + ", qop=auth, nc=" + count + ", cnonce=\"" + ownNonce + '"' : answer;
}

} // namespace

RtspLogin::RtspLogin(Address camera, const Address& entrance)
    : camera_(std::move(camera)), entranceUrl_(" rtsp://" + entrance.authority().toUtf8()) {}

RtspLogin::Output RtspLogin::takeFromClient(QByteArrayView bytes) {
    Output output;
    fromClient_.append(bytes);
    for (QByteArray message; !(message = takeMessage(fromClient_)).isEmpty();) {
        if (message.startsWith('$') || message.startsWith("RTSP/") || !message.contains("\r\n")) {
            output.toCamera += message;
            continue;
        }
        if (const qsizetype at = message.indexOf(' '); at >= 0 && message.mid(at).startsWith(entranceUrl_))
            message.replace(at, entranceUrl_.size(), (' ' + camera_.scheme + "://" + camera_.authority()).toUtf8());
        request_ = message;
        repeated_ = redialled_ = false;
        output.toCamera += authorized();
    }
    return output;
}

RtspLogin::Output RtspLogin::takeFromCamera(QByteArrayView bytes) {
    Output output;
    fromCamera_.append(bytes);
    for (QByteArray message; !(message = takeMessage(fromCamera_)).isEmpty();) {
        const bool isReply = message.startsWith("RTSP/");
        const bool refused = isReply && message.mid(message.indexOf(' ') + 1, 3) == "401";
        // A wrong password is sent only once, since each try counts against the account.
        const bool mayRepeat = !repeated_ && !request_.isEmpty() && (!challenge_ || accepted_);
        if (refused && mayRepeat && takeChallenge(message)) {
            repeated_ = true;
            output.toCamera += authorized();
            continue;
        }
        // Without the challenge, the client does not ask again.
        output.toClient +=
            refused ? "RTSP/1.0 401 Unauthorized\r\nCSeq: " + valuesOf(message, "cseq").value(0) + "\r\n\r\n" : message;
        if (isReply) {
            accepted_ = !refused && challenge_;
            request_.clear();
        }
    }
    return output;
}

QByteArray RtspLogin::requestAfterHangUp() {
    fromCamera_.clear();
    if (!repeated_ || request_.isEmpty() || redialled_)
        return {};
    redialled_ = true;
    return authorized();
}

bool RtspLogin::takeChallenge(const QByteArray& reply) {
    const QList<QByteArray> offers = valuesOf(reply, "www-authenticate");
    nonceUses_ = 0;
    for (const QString& algorithm : algorithms) {
        for (const QByteArray& offer : offers) {
            const Parameters parameters = parametersOf(offer);
            if (offer.toLower().startsWith("digest") && parameters.contains("nonce") &&
                parameters.value("algorithm", "MD5").toUpper().replace("-SESS", "") == algorithm) {
                challenge_ = parameters;
                return true;
            }
        }
    }
    // Basic shows the password, so it does not stand in for a Digest that we cannot answer.
    const bool basic = !offers.isEmpty() && std::ranges::all_of(offers, [](const QByteArray& offer) {
        return offer.toLower().startsWith("basic");
    });
    if (basic)
        challenge_.emplace();
    return basic;
}

QByteArray RtspLogin::authorized() {
    if (!challenge_)
        return request_;
    const QByteArrayList words = request_.split(' ');
    const QByteArray answer = challenge_->isEmpty()
                                  ? "Basic " + (camera_.username + ':' + camera_.password).toUtf8().toBase64()
                                  : digestAnswer(*challenge_, camera_, words.value(0), words.value(1), ++nonceUses_);
    return QByteArray(request_).insert(request_.indexOf("\r\n"), "\r\nAuthorization: " + answer);
}

} // namespace watchpost
