#include "camera/onvif/discovery.h"

#include "camera/base/fault.h"
#include "camera/onvif/xml.h"
#include "core/sleep.h"

#include <QNetworkDatagram>
#include <QNetworkInterface>
#include <QUdpSocket>
#include <QUrl>
#include <QUuid>

namespace watchpost {
namespace {

constexpr std::size_t mostDevices = 1024;
constexpr int probesSent = 2; // UDP may lose a probe.

QByteArray probeMessage(const QString& id) {
    return QString(R"(<?xml version="1.0" encoding="UTF-8"?>)"
                   R"(<s:Envelope xmlns:s="http://www.w3.org/2003/05/soap-envelope")"
                   R"( xmlns:a="http://schemas.xmlsoap.org/ws/2004/08/addressing")"
                   R"( xmlns:d="http://schemas.xmlsoap.org/ws/2005/04/discovery")"
                   R"( xmlns:dn="http://www.onvif.org/ver10/network/wsdl"><s:Header>)"
                   R"(<a:Action>http://schemas.xmlsoap.org/ws/2005/04/discovery/Probe</a:Action>)"
                   R"(<a:MessageID>%1</a:MessageID><a:To>urn:schemas-xmlsoap-org:ws:2005:04:discovery</a:To>)"
                   R"(</s:Header><s:Body><d:Probe><d:Types>dn:NetworkVideoTransmitter</d:Types></d:Probe></s:Body>)"
                   R"(</s:Envelope>)")
        .arg(id)
        .toUtf8();
}

void send(QUdpSocket& socket, const QByteArray& message) {
    constexpr quint16 discoveryPort = 3702;
    if (discoverySeam) {
        socket.writeDatagram(message, QHostAddress::LocalHost, discoverySeam());
        return;
    }
    for (const QNetworkInterface& network : QNetworkInterface::allInterfaces()) {
        if (network.flags().testFlags(QNetworkInterface::IsUp | QNetworkInterface::CanMulticast)) {
            socket.setMulticastInterface(network);
            socket.writeDatagram(message, QHostAddress("239.255.255.250"), discoveryPort);
        }
    }
}

} // namespace

std::vector<FoundDevice> devicesIn(const QByteArray& answer, const QString& probeId, const QString& sender) {
    std::vector<FoundDevice> devices;
    const XmlElement root = XmlElement::parse(answer);
    if (root.first("RelatesTo").text != probeId)
        return devices;
    for (const XmlElement* match : root.all("ProbeMatch")) {
        const QStringList urls = match->first("XAddrs").text.simplified().split(' ');
        QUrl url(urls.filter("//" + sender).value(0, urls.first()));
        if (url.scheme() != "http" && url.scheme() != "https")
            continue;
        url.setUserInfo({});
        url.setHost(sender);
        QStringList names;
        for (const QString& scope : match->first("Scopes").text.simplified().split(' ')) {
            if (scope.startsWith("onvif://www.onvif.org/name/") || scope.startsWith("onvif://www.onvif.org/hardware/"))
                names << QUrl::fromPercentEncoding(scope.section('/', 4).toUtf8());
        }
        names.removeDuplicates();
        devices.push_back({names.join(' ').simplified().left(60), url.toString()});
    }
    return devices;
}

Async<std::vector<FoundDevice>> discoverDevices(Duration listenFor) {
    const QString id = "urn:uuid:" + QUuid::createUuid().toString(QUuid::WithoutBraces);
    std::vector<FoundDevice> devices;
    QUdpSocket socket;
    if (!socket.bind(discoverySeam ? QHostAddress::LocalHost : QHostAddress::AnyIPv4))
        throw Fault(Fault::Step::Connection, "cannot search the network: " + socket.errorString());
    QObject::connect(&socket, &QUdpSocket::readyRead, [&] {
        const QNetworkDatagram answer = socket.receiveDatagram();
        for (const FoundDevice& device : devicesIn(answer.data(), id, answer.senderAddress().toString())) {
            if (devices.size() < mostDevices &&
                std::ranges::count(devices, device.serviceUrl, &FoundDevice::serviceUrl) == 0)
                devices.push_back(device);
        }
    });
    for (int i = 0; i < probesSent; ++i) {
        send(socket, probeMessage(id));
        co_await sleep(listenFor / probesSent, "cameras to answer");
    }
    co_return devices;
}

} // namespace watchpost
