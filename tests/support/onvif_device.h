// An ONVIF camera on loopback whose clock is years behind, and which checks WS-UsernameToken as the standard says.
#pragma once

#include "camera/onvif/xml.h"
#include "tests/support/tcp_server.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QNetworkDatagram>
#include <QTimeZone>
#include <QUdpSocket>

namespace watchpost::test {

class OnvifDevice {
public:
    enum class Age : std::uint8_t { Media1, Media2 };

    explicit OnvifDevice(Age age = Age::Media1) : age_(age) {
        discovery.bind(QHostAddress::LocalHost);
        QObject::connect(&discovery, &QUdpSocket::readyRead, [this] {
            ++probes;
            const QNetworkDatagram probe = discovery.receiveDatagram();
            discovery.writeDatagram(probe.makeReply("not XML"));
            discovery.writeDatagram(probe.makeReply(
                "<e:Envelope><a:RelatesTo>" + XmlElement::parse(probe.data()).first("MessageID").text.toUtf8() +
                "</a:RelatesTo><d:ProbeMatch><d:Scopes>onvif://www.onvif.org/name/Barn%20cam</d:Scopes><d:XAddrs>http:/"
                "/[fe80::1]/x " +
                server.url("/onvif/device_service").toUtf8() + "</d:XAddrs></d:ProbeMatch></e:Envelope>"));
        });
    }

    QUdpSocket discovery;
    int probes = 0;

private:
    static bool admitted(const XmlElement& request) {
        const QString created = request.first("Created").text;
        const QByteArray nonce = QByteArray::fromBase64(request.first("Nonce").text.toUtf8());
        return std::abs(QDateTime::fromString(created, Qt::ISODate)
                            .secsTo(QDateTime({2001, 2, 3}, {4, 5, 6}, QTimeZone::utc()))) < 60 &&
               request.first("Username").text == "a<b" &&
               request.first("Password").text ==
                   QCryptographicHash::hash(nonce + created.toUtf8() + "secret", QCryptographicHash::Sha1).toBase64();
    }

    [[nodiscard]] QByteArray profile(const QByteArray& token, int width) const {
        const QByteArray encoder = age_ == Age::Media2 ? "VideoEncoder>" : "VideoEncoderConfiguration>";
        return "<m:Profiles token='" + token + "'><t:SourceToken>0</t:SourceToken><t:" + encoder +
               "<t:Resolution><t:Width>" + QByteArray::number(width) + "</t:Width><t:Height>" +
               QByteArray::number(width * 9 / 16) + "</t:Height></t:Resolution></t:" + encoder + "</m:Profiles>";
    }

    [[nodiscard]] QByteArray answer(const QByteArray& path, const XmlElement& request) const {
        const XmlElement& call = request.first("Body").children.at(0);
        if (call.name == "GetSystemDateAndTime")
            return "<t:UTCDateTime><Hour>4</Hour><Minute>5</Minute><Second>6</Second><Year>2001</Year><Month>2</"
                   "Month><Day>3</Day></t:UTCDateTime>";
        if (!admitted(request))
            return "<Fault>ter:NotAuthorized</Fault>";
        // It names an address of its own that nobody can reach, as one behind NAT does.
        const QByteArray media = "<XAddr>http://192.0.2.9/media</XAddr>";
        if (call.name == "GetServices" && age_ == Age::Media2)
            return "<Service><Namespace>http://www.onvif.org/ver20/media/wsdl</Namespace>" + media + "</Service>";
        if (call.name == "GetCapabilities")
            return "<t:Media>" + media + "</t:Media>";
        if (path != "/media" || call.attributes["xmlns"].contains("ver20") != (age_ == Age::Media2))
            return "<Fault>ter:ActionNotSupported</Fault>";
        if (call.name == "GetProfiles")
            return profile("small", 640) + profile("large", 1920) + "<m:Profiles token='audio'/>";
        return "<t:Uri>rtsp://192.0.2.9:8554/" + call.first("ProfileToken").text.toUtf8() + "?a=1&amp;b=2</t:Uri>";
    }

    Age age_;

public:
    TcpServer server{[this](Connection& client) {
        const Request request = client.readRequest();
        const QByteArray body =
            answer(request.target, XmlElement::parse(client.read(request.header("Content-Length").toInt())));
        client.reply(body.contains("Fault") ? "400 Bad Request" : "200 OK", {},
                     "<e:Envelope><e:Body>" + body + "</e:Body></e:Envelope>");
    }};
};

} // namespace watchpost::test
