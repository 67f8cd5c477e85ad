#include "tests/support/odd_camera.h"

#include "camera/media/demuxer.h"
#include "tests/support/cameras.h"
#include "tests/support/waiting.h"

#include <QCryptographicHash>
#include <QDataStream>
#include <QRegularExpression>
#include <QTemporaryDir>
#include <QUdpSocket>

extern "C" {
#include <libavcodec/packet.h>
}

namespace watchpost::test {
namespace {

constexpr int framesInFilm = 200;

std::vector<QByteArray> oddFrames(const Oddities& oddities) {
    const QTemporaryDir folder;
    const QString file = folder.filePath("film.ts");
    runTool("ffmpeg",
            QString("-f lavfi -i %3 -frames:v %1 -c:v libx264 -pix_fmt yuv420p -bf 0 -g 10 -refs 1 "
                    "-intra-refresh %2 FILE")
                .arg(framesInFilm)
                .arg(int{oddities.rollingRefresh})
                .arg(oddities.still ? "smptebars=s=160x120:r=10,noise=alls=12:allf=t" : "testsrc=s=160x120:r=10"),
            file);
    const QByteArray whole = readWhole(file);
    const auto input = openVideoFile(file);
    Demuxer demuxer(*input);
    std::vector<QByteArray> frames;
    qint64 position = 0;
    while (const auto packet = demuxer.next()) {
        frames.push_back(oddities.transportStream ? whole.mid(position, packet->data->pos - position)
                                                  : QByteArrayView(packet->data->data, packet->size()).toByteArray());
        position = packet->data->pos;
    }
    frames.erase(frames.begin(), frames.begin() + (oddities.rollingRefresh ? 3 : 0)); // Only the first is whole.
    return frames;
}

/// RFC 6184: a unit that is too large goes in fragments.
QByteArrayList payloadsOf(const QByteArray& frame, bool transportStream) {
    constexpr qsizetype most = 7 * 188;
    QByteArrayList payloads;
    for (qsizetype at = 0; transportStream && at < frame.size(); at += most)
        payloads << frame.mid(at, most);
    for (const QString& text : transportStream
                                   ? QStringList()
                                   : QString::fromLatin1(frame).split(QString::fromLatin1("\0\0\1", 3)).sliced(1)) {
        const QByteArray unit = text.toLatin1().chopped(text.endsWith(QChar(0)) ? 1 : 0);
        for (qsizetype at = 1; unit.size() > most && at < unit.size(); at += most) {
            const int ends = (at == 1 ? 0x80 : 0) | (at + most >= unit.size() ? 0x40 : 0);
            payloads << QByteArray(1, static_cast<char>((unit[0] & 0xE0) | 28)) +
                            static_cast<char>(ends | (unit[0] & 0x1F)) + unit.mid(at, most);
        }
        if (unit.size() <= most)
            payloads << unit;
    }
    return payloads;
}

QByteArray fieldOf(const QByteArray& header, const QString& name) {
    return QRegularExpression("\\b" + name + R"(="?([^",]*))").match(header).captured(1).toUtf8();
}

} // namespace

struct OddCamera::Session {
    QByteArray nonce;
    bool udp = false;
    std::map<int, int> destinations; ///< By track: an interleaved channel, or a port.
};

OddCamera::OddCamera(Oddities oddities)
    : oddities_(std::move(oddities)), frames_(oddFrames(oddities_)),
      server_([this](Connection& client) { serve(client); }) {}

void OddCamera::serve(Connection& client) {
    Session session{QByteArray::number(oddities_.hangsUpOnChallenge ? 7 : reinterpret_cast<quintptr>(&client))};
    for (Request request; !(request = client.readRequest()).method.isEmpty();) {
        const QByteArray reply = "RTSP/1.0 " + answer(request, session);
        client.send(QByteArray(reply).insert(reply.indexOf("\r\n"), "\r\nCSeq: " + request.header("CSeq")));
        if (reply.contains(" 401 ") && oddities_.hangsUpOnChallenge)
            return;
        if (request.method == "PLAY" && reply.contains(" 200 ")) {
            play(client, session);
            return;
        }
    }
}

bool OddCamera::admits(const Request& request, const QByteArray& nonce) const {
    const QByteArray given = request.header("Authorization");
    const QByteArray algorithm = given.contains("algorithm") ? fieldOf(given, "algorithm") : "MD5";
    const auto hash = [&](const QByteArray& text) {
        return QCryptographicHash::hash(text, algorithm == "MD5" ? QCryptographicHash::Md5 : QCryptographicHash::Sha256)
            .toHex();
    };
    const QByteArray right = hash(hash("viewer:odd:sesame") + ':' + nonce + ':' + fieldOf(given, "nc") + ':' +
                                  fieldOf(given, "cnonce") + ":auth:" + hash(request.method + ':' + request.target));
    return oddities_.digests.contains(algorithm) && fieldOf(given, "response") == right && !busy;
}

QByteArray OddCamera::answer(const Request& request, Session& session) {
    if (!oddities_.digests.isEmpty() && !admits(request, session.nonce)) {
        rejectedLogins += request.header("Authorization").isEmpty() ? 0 : 1;
        QByteArray reply = "401 Unauthorized\r\n";
        for (const QByteArray& algorithm : oddities_.digests)
            reply += R"(WWW-Authenticate: Digest realm="odd", qop="auth", nonce=")" + session.nonce +
                     "\", algorithm=" + algorithm + "\r\n";
        return reply + "\r\n";
    }
    if (request.method == "DESCRIBE") {
        const QByteArray tracks = oddities_.transportStream
                                      ? "m=video 0 RTP/AVP 33\r\na=control:0\r\n"
                                      : "m=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:0\r\nm=audio 0 "
                                        "RTP/AVP 0\r\na=control:1\r\n";
        const QByteArray description = "v=0\r\ns=odd\r\nc=IN IP4 127.0.0.1\r\nt=0 0\r\n" + tracks;
        return "200 OK\r\nContent-Length: " + QByteArray::number(description.size()) + "\r\n\r\n" + description;
    }
    if (request.method == "PLAY" && playsToRefuse-- > 0)
        return "500 Error\r\n\r\n";
    if (request.method != "SETUP")
        return "200 OK\r\nSession: 1\r\n\r\n";
    const int track = request.target.endsWith('1') ? 1 : 0;
    const QByteArray transport = request.header("Transport");
    session.udp = transport.contains("client_port");
    if (oddities_.onlyUdp && !session.udp)
        return "461 Unsupported Transport\r\n\r\n";
    if (track == 1 && !oddities_.soundRefusal.isEmpty())
        return oddities_.soundRefusal + "\r\n\r\n";
    session.destinations[track] =
        fieldOf(transport, session.udp ? "client_port" : "interleaved").split('-').first().toInt();
    return "200 OK\r\nSession: 1\r\nTransport: " + transport + "\r\n\r\n";
}

void OddCamera::play(Connection& client, const Session& session) const {
    QUdpSocket udp;
    std::array<quint16, 2> numbers{};
    const auto send = [&](int track, int type, double stamp, bool last, const QByteArray& payload) {
        if (!session.destinations.contains(track))
            return;
        QByteArray packet;
        QDataStream(&packet, QIODevice::WriteOnly) << quint8{'$'} << static_cast<quint8>(session.destinations.at(track))
                                                   << static_cast<quint16>(12 + payload.size()) << quint8{0x80}
                                                   << static_cast<quint8>(type | (last ? 0x80 : 0)) << numbers[track]++
                                                   << static_cast<quint32>(1000 + std::llround(stamp)) << quint32{1};
        packet += payload;
        if (track == 0 && oddities_.losesEvery > 0 && stamp > 90'000 && numbers[0] % oddities_.losesEvery == 0)
            return;
        if (session.udp)
            udp.writeDatagram(packet.mid(4), QHostAddress::LocalHost, session.destinations.at(track));
        else
            client.send(packet);
    };
    const TimePoint start = std::chrono::steady_clock::now();
    for (int frame = 0; client.open() && !busy && !client.readSome().contains("TEARDOWN"); ++frame) {
        const QByteArrayList payloads = payloadsOf(frames_[frame % frames_.size()], oddities_.transportStream);
        for (const QByteArray& payload : payloads)
            send(0, oddities_.transportStream ? 33 : 96, frame * 9000 * oddities_.videoClockRate,
                 &payload == &payloads.last(), payload);
        send(1, 0, frame * 800, false, QByteArray(800, '\xFF'));
        std::this_thread::sleep_until(start + ((frame + 1) * 100ms));
    }
}

} // namespace watchpost::test
