#include "tests/support/onvif_device.h"

#include <QCryptographicHash>
#include <QDateTime>
#include <QNetworkDatagram>
#include <QTimeZone>

namespace watchpost::test {
namespace {

bool hasValidToken(const XmlElement& request) {
    const QString created = request.first("Created").text;
    const QByteArray nonce = QByteArray::fromBase64(request.first("Nonce").text.toUtf8());
    return std::abs(QDateTime::fromString(created, Qt::ISODate)
                        .secsTo(QDateTime({2001, 2, 3}, {4, 5, 6}, QTimeZone::utc()))) < 60 &&
           request.first("Username").text == "a<b" &&
           request.first("Password").text ==
               QCryptographicHash::hash(nonce + created.toUtf8() + "secret", QCryptographicHash::Sha1).toBase64();
}

QByteArray soapFault(const QByteArray& code, const QByteArray& reason) {
    return "<e:Fault><e:Code><e:Value>e:Sender</e:Value><e:Subcode><e:Value>ter:" + code +
           "</e:Value></e:Subcode></e:Code><e:Reason><e:Text>" + reason + "</e:Text></e:Reason></e:Fault>";
}

/// It names an address of its own that nobody can reach, as one behind NAT does.
QByteArray serviceAt(const QByteArray& path) { return "<XAddr>http://192.0.2.9/" + path + "</XAddr>"; }

} // namespace

OnvifDevice::OnvifDevice(Age age, int channels) : age_(age), channels_(channels) {
    discovery.bind(QHostAddress::LocalHost);
    QObject::connect(&discovery, &QUdpSocket::readyRead, [this] {
        ++probes;
        const QNetworkDatagram probe = discovery.receiveDatagram();
        discovery.writeDatagram(probe.makeReply("not XML"));
        discovery.writeDatagram(probe.makeReply(
            "<e:Envelope><a:RelatesTo>" + XmlElement::parse(probe.data()).first("MessageID").text.toUtf8() +
            "</a:RelatesTo><d:ProbeMatch><d:Scopes>onvif://www.onvif.org/name/Barn%20cam</d:Scopes><d:XAddrs>http://"
            "[fe80::1]/x " +
            server.url("/onvif/device_service").toUtf8() + "</d:XAddrs></d:ProbeMatch></e:Envelope>"));
    });
}

void OnvifDevice::serve(Connection& client) {
    for (Request request; !(request = client.readRequest()).method.isEmpty();) {
        const XmlElement envelope = XmlElement::parse(client.read(request.header("Content-Length").toInt()));
        if (envelope.children.empty())
            return;
        if (request.target == "/events" && events.hangs) {
            client.hang();
            return;
        }
        const QByteArray body = answer(request.target, envelope);
        client.reply(body.contains("Fault") ? "400 Bad Request" : "200 OK", {},
                     "<e:Envelope><e:Body>" + body + "</e:Body></e:Envelope>");
    }
}

/// Each is as wordy as a real recorder's.
QByteArray OnvifDevice::profiles(bool media2) const {
    const QByteArray encoder = media2 ? "VideoEncoder>" : "VideoEncoderConfiguration>";
    QByteArray all = "<m:Profiles token='audio'/>";
    for (int channel = channels_; channel > 0; --channel) {
        for (const auto& [name, width] :
             {std::pair<QByteArray, int>{hasOnlyLargeProfiles ? "jpeg" : "small", hasOnlyLargeProfiles ? 1920 : 640},
              {"large", 1920}})
            all += "<m:Profiles token='" + name + (channel > 1 ? QByteArray::number(channel) : "") +
                   "'><t:SourceToken>Source_" + QByteArray::number(channel) + "</t:SourceToken><t:" + encoder +
                   "<t:Encoding>" + (name == "jpeg" ? "JPEG" : "H264") + "</t:Encoding><t:Resolution><t:Width>" +
                   QByteArray::number(width) + "</t:Width><t:Height>" + QByteArray::number(width * 9 / 16) +
                   "</t:Height></t:Resolution></t:" + encoder + (channel == 1 ? "<t:PTZ/><t:PTZConfiguration/>" : "") +
                   "<t:Extension>" + QByteArray(4000, 'x') + "</t:Extension></m:Profiles>";
    }
    return all;
}

QByteArray OnvifDevice::answer(const QByteArray& path, const XmlElement& request) {
    const XmlElement& call = request.first("Body").children.at(0);
    if (call.name == "GetSystemDateAndTime")
        return "<t:UTCDateTime><Hour>4</Hour><Minute>5</Minute><Second>6</Second><Year>2001</Year><Month>2</"
               "Month><Day>3</Day></t:UTCDateTime>";
    if (!hasValidToken(request))
        return soapFault("NotAuthorized", "Sender not authorized");
    const auto service = [](const QByteArray& space, const QByteArray& at) {
        return "<Service><Namespace>http://www.onvif.org/" + space + "/wsdl</Namespace>" + serviceAt(at) + "</Service>";
    };
    if (call.name == "GetServices" && age_ != Age::Media1)
        return service("ver20/media", "media") + service("ver20/ptz", "ptz") +
               (hasEvents ? service("ver10/events", "events") : QByteArray());
    if (call.name == "GetCapabilities" && age_ != Age::Media2)
        return "<t:Media>" + serviceAt("media") + "</t:Media><t:PTZ>" + serviceAt("ptz") + "</t:PTZ>" +
               (hasEvents ? "<t:Events>" + serviceAt("events") + "</t:Events>" : QByteArray());
    if (path == "/events") {
        const QByteArray reply = events.answer(request);
        return reply.isEmpty() ? soapFault("InvalidArgVal", "No such subscription") : reply;
    }
    if (path == "/ptz")
        return steer(call);
    return describeMedia(path, call);
}

QByteArray OnvifDevice::describeMedia(const QByteArray& path, const XmlElement& call) const {
    const bool media2 = call.attributes["xmlns"].contains("ver20");
    if (media2 && age_ == Age::Media2InNameOnly)
        return {};
    if (path != "/media" || media2 != (age_ == Age::Media2))
        return soapFault("ActionNotSupported", "Not implemented");
    if (call.name == "GetProfiles")
        return profiles(media2);
    if (refusesStreams)
        return soapFault("IncompleteConfiguration", "The encoder is switched off");
    return "<t:Uri>rtsp://192.0.2.9:8554/" + call.first("ProfileToken").text.toUtf8() + "?a=1&amp;b=2</t:Uri>";
}

QByteArray OnvifDevice::steer(const XmlElement& call) {
    if (call.first("ProfileToken").text != "large")
        return soapFault("NoProfile", "No such profile");
    if (refusesTimeouts && !call.first("Timeout").name.isEmpty())
        return soapFault("TimeoutNotSupported", "No timeout");
    if (call.name == "GetPresets")
        return "<p:Preset token='1'><t:Name>Gate &amp; drive</t:Name></p:Preset><p:Preset token='a&lt;2'/>";
    if (call.name == "ContinuousMove") {
        ++movesHeard;
        std::this_thread::sleep_for(timeToObeyMove.load());
    }
    if (call.name == "Stop" && stopsToRefuse-- > 0)
        return soapFault("Action", "Busy");
    const std::scoped_lock lock(mutex_);
    if (call.name == "ContinuousMove") {
        const auto speed = [&](const char* axes, const char* axis) {
            return call.first(axes).attributes[axis].toDouble();
        };
        velocity_ = {speed("PanTilt", "x"), speed("PanTilt", "y"), speed("Zoom", "x")};
        const QString timeout = call.first("Timeout").text;
        movesUntil_ =
            std::chrono::steady_clock::now() + (timeout.isEmpty() ? 1h : timeout.mid(2).chopped(1).toInt() * 1s);
        commands_ << "move";
    } else if (call.name == "Stop") {
        const double turns = call.first("PanTilt").text == "true" ? 0 : 1;
        velocity_ = {velocity_.pan * turns, velocity_.tilt * turns,
                     call.first("Zoom").text == "true" ? 0 : velocity_.zoom};
        commands_ << (velocity_ == PtzVelocity() ? "stop" : "half a stop");
    } else {
        commands_ << call.first("PresetToken").text;
    }
    return "<p:Response/>";
}

PtzVelocity OnvifDevice::velocity() const {
    const std::scoped_lock lock(mutex_);
    return std::chrono::steady_clock::now() < movesUntil_ ? velocity_ : PtzVelocity();
}

QStringList OnvifDevice::commands() const {
    const std::scoped_lock lock(mutex_);
    return commands_;
}

} // namespace watchpost::test
