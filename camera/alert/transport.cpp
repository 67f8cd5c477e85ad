#include "camera/alert/transport.h"

#include "camera/net/http.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QFile>
#include <QHostAddress>
#include <QJsonDocument>

namespace watchpost {
namespace {

constexpr qint64 largestPicture = 8'000'000;

/// RFC 2047, which mail and ntfy both read. A word has at most 75 characters, and holds whole letters.
QByteArrayList encodedWords(const QString& text) {
    constexpr qsizetype mostBytes = 42;
    const QByteArray bytes = text.simplified().toUtf8();
    if (!bytes.contains("=?") && bytes.size() < 900 &&
        std::ranges::all_of(bytes, [](char one) { return one >= ' ' && one <= '~'; }))
        return {bytes};
    QByteArrayList words;
    for (qsizetype from = 0, to = 0; from < bytes.size(); from = to) {
        to = std::min(from + mostBytes, bytes.size());
        while (to < bytes.size() && (bytes[to] & 0xC0) == 0x80)
            --to;
        words << "=?UTF-8?B?" + bytes.sliced(from, to - from).toBase64() + "?=";
    }
    return words;
}

void checkStatus(long status) {
    const QString answer = QString("HTTP %1").arg(status);
    if (status == 401 || status == 403)
        throw Fault(Fault::Step::Login, "the server rejected the login (" + answer + ")");
    if (status == 400 || status == 413 || status == 415 || status == 422)
        throw MessageRefused("the server refused the message (" + answer + ")");
    if (status / 100 != 2)
        throw Fault(Fault::Step::Path, "the server answered " + answer);
}

struct Letter {
    const AlertSettings& alert;
    const QString& station;
    const Message& message;
    QByteArray picture;

    [[nodiscard]] QString subject() const { return station + ": " + message.title; }
};

QByteArray prepareNtfy(HttpRequest& request, const Letter& letter) {
    // A longer text would be turned into an attachment.
    const QString text = letter.message.text.left(1000);
    request.addHeader("Title: " + encodedWords(letter.subject()).join(' '));
    if (letter.message.kind == Message::Kind::Trouble)
        request.addHeader("Priority: high");
    if (letter.picture.isEmpty()) {
        request.addHeader("Content-Type: text/plain; charset=utf-8");
        return text.toUtf8();
    }
    request.addHeader("Content-Type: image/jpeg");
    request.addHeader("Filename: snapshot.jpg");
    request.addHeader("Message: " + encodedWords(text).join(' '));
    return letter.picture;
}

QByteArray prepareJson(HttpRequest& request, const Letter& letter) {
    QJsonObject json = letter.message.event;
    json["station"] = letter.station;
    json["message"] = letter.message.text;
    request.addHeader("Content-Type: application/json");
    return QJsonDocument(json).toJson(QJsonDocument::Compact);
}

void post(const Letter& letter, const std::stop_token& stop) {
    const AlertSettings& alert = letter.alert;
    Address address = Address::ofAlert(alert.url).loggedInWith(alert.access);
    if (alert.auth == Auth::Bearer)
        address.username.clear();
    HttpRequest request(address, alert.access.certificatePin);
    if (alert.auth == Auth::Bearer)
        request.addHeader("Authorization: Bearer " + address.password.toUtf8());
    request.addHeader("Expect:");
    const QByteArray body =
        alert.format == AlertFormat::Ntfy ? prepareNtfy(request, letter) : prepareJson(request, letter);
    request.set(CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t{body.size()});
    request.set(CURLOPT_POSTFIELDS, body.constData());
    request.onBody = [](QByteArrayView) {};
    checkStatus(request.perform(stop));
}

using CurlList = std::unique_ptr<curl_slist, void (*)(curl_slist*)>;

CurlList listOf(const QByteArrayList& lines) {
    curl_slist* list = nullptr;
    for (const QByteArray& line : lines)
        list = curl_slist_append(list, line.constData());
    return {list, curl_slist_free_all};
}

CurlList mailHeaders(const Letter& letter) {
    const AlertSettings& alert = letter.alert;
    // The same for each try, so that a mailbox can drop a copy.
    const QByteArray id =
        QCryptographicHash::hash(QJsonDocument(letter.message.event).toJson() + letter.station.toUtf8(),
                                 QCryptographicHash::Sha256)
            .toHex()
            .left(32);
    return listOf({"Date: " + QDateTime::fromMSecsSinceEpoch(wallTimeNow()).toString(Qt::RFC2822Date).toUtf8(),
                   "From: Watchpost <" + alert.from.toUtf8() + '>', "To: " + alert.to.join(",\r\n ").toUtf8(),
                   "Subject: " + encodedWords(letter.subject()).join("\r\n "),
                   "Message-ID: <" + id + '@' + alert.from.section('@', -1).toUtf8() + '>',
                   "Auto-Submitted: auto-generated"});
}

void mail(const Letter& letter, const std::stop_token& stop) {
    const AlertSettings& alert = letter.alert;
    Address address = Address::ofAlert(alert.url).loggedInWith(alert.access);
    address.path.clear();
    QByteArrayList mailboxes;
    for (const QString& to : alert.to)
        mailboxes << '<' + to.toUtf8() + '>';
    const CurlList recipients = listOf(mailboxes);
    const CurlList headers = mailHeaders(letter);

    std::unique_ptr<curl_mime, void (*)(curl_mime*)> parts(nullptr, curl_mime_free);
    HttpRequest request(address, alert.access.certificatePin);
    parts.reset(curl_mime_init(request.handle()));
    const auto addPart = [&](const QByteArray& bytes, const char* type) {
        curl_mimepart* part = curl_mime_addpart(parts.get());
        curl_mime_data(part, bytes.constData(), bytes.size());
        curl_mime_type(part, type);
        curl_mime_encoder(part, letter.picture.isSharedWith(bytes) ? "base64" : "quoted-printable");
        return part;
    };
    addPart(letter.message.text.toUtf8(), "text/plain; charset=utf-8");
    if (!letter.picture.isEmpty())
        curl_mime_filename(addPart(letter.picture, "image/jpeg"), "snapshot.jpg");

    const bool onThisMachine =
        address.host == "localhost" || QHostAddress(QString(address.host).remove('[').remove(']')).isLoopback();
    const bool needsTls = !alert.access.certificatePin.isEmpty() || (!address.password.isEmpty() && !onThisMachine);
    request.set(CURLOPT_USE_SSL, long{needsTls ? CURLUSESSL_ALL : CURLUSESSL_TRY});
    request.set(CURLOPT_MAIL_FROM, QByteArray('<' + alert.from.toUtf8() + '>').constData());
    request.set(CURLOPT_MAIL_RCPT, recipients.get());
    request.set(CURLOPT_HTTPHEADER, headers.get());
    request.set(CURLOPT_MIMEPOST, parts.get());
    try {
        request.perform(stop);
    } catch (const Fault& fault) {
        if (request.status() < 400 || fault.step() == Fault::Step::Login)
            throw;
        const QString answer = QString("SMTP %1").arg(request.status());
        curl_off_t sent = 0;
        curl_easy_getinfo(request.handle(), CURLINFO_SIZE_UPLOAD_T, &sent);
        if (request.status() == 552 || (request.status() >= 500 && sent > 0))
            throw MessageRefused("the server refused the message (" + answer + ")");
        if (request.status() == 530)
            throw Fault(Fault::Step::Login, "the server wants a login or TLS (" + answer + ")");
        throw Fault(Fault::Step::Path, "the server did not take the mail (" + answer + "); check the addresses");
    }
}

} // namespace

void sendMessage(const AlertSettings& alert, const QString& station, const Message& message,
                 const std::stop_token& stop) {
    if (alert.access.awaitsKeyring())
        throw Fault(Fault::Step::Login, "the password is in the desktop's keyring, which has not given it");
    const auto send = alert.isMail() ? mail : post;
    // Retention may have taken the picture meanwhile.
    if (QFile file(message.picture);
        !message.picture.isEmpty() && file.size() <= largestPicture && file.open(QIODevice::ReadOnly)) {
        try {
            send({alert, station, message, file.readAll()}, stop);
            return;
        } catch (const MessageRefused&) {
            send({alert, station, message}, stop);
            return;
        }
    }
    send({alert, station, message}, stop);
}

void callHeartbeat(const QString& url, const std::stop_token& stop) {
    HttpRequest request(Address::ofWeb(url).loggedInWith({}), {});
    request.set(CURLOPT_FOLLOWLOCATION, 1L);
    request.set(CURLOPT_MAXREDIRS, 5L);
    request.onBody = [](QByteArrayView) {};
    checkStatus(request.perform(stop));
}

} // namespace watchpost
