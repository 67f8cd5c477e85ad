// Calls to one ONVIF device. They block, and throw a `Fault`. A copy may be used on another thread.
#pragma once

#include "camera/base/address.h"
#include "camera/base/fault.h"
#include "camera/onvif/xml.h"

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <stop_token>

namespace watchpost {

class HttpConnection;

/// The device has answered, and has said no.
class SoapFault final : public Fault {
public:
    using Fault::Fault;
};

class SoapClient {
public:
    enum class Service : std::uint8_t { Device, Media, Media2, Ptz, Events };

    /// One call, to a service or to an address that a service has named.
    struct Request {
        Address address;
        QString space;
        QString operation;
        QString arguments;
        QString action;
        QString headers;                 ///< XML for the SOAP header, beside the login.
        std::optional<Duration> heldFor; ///< A device that has held the call this long and hangs up throws `HungUp`.
    };

    /// Learns the device's clock and its services. The address may lack its path.
    SoapClient(Address device, QString certificatePin, const std::stop_token& stop);

    [[nodiscard]] const Address& device() const { return addresses_.at(Service::Device); }
    [[nodiscard]] bool offers(Service service) const { return addresses_.contains(service); }
    /// The arguments are XML. Calls that follow one another may share a connection.
    XmlElement call(Service service, const QString& operation, const QString& arguments, const std::stop_token& stop,
                    std::shared_ptr<HttpConnection> connection = {}) const;

    XmlElement call(const Request& soap, const std::stop_token& stop,
                    std::shared_ptr<HttpConnection> connection = {}) const;

    [[nodiscard]] const Address& addressOf(Service service) const { return addresses_.at(service); }
    /// Returns the URL's address on this device's host. Behind NAT a device names a host that we cannot reach, and the
    /// login must go to no other host.
    [[nodiscard]] Address onThisDevice(const QString& url) const;
    /// The same host with the URL's own port, if none of the device's services has that port.
    [[nodiscard]] std::optional<Address> onOwnPort(const QString& url) const;

private:
    void learnClock(const std::stop_token& stop);
    void findServices(const std::stop_token& stop);
    void noteService(Service service, const QString& url);
    [[nodiscard]] QString securityHeader() const;

    std::map<Service, Address> addresses_;
    /// The ports under which the device names its services. Behind NAT, our own port leads to these ports.
    std::set<int> namedPorts_;
    QString certificatePin_;
    /// Until the offset of the device's clock is known, calls go without the login.
    std::optional<qint64> clockOffset_;
};

} // namespace watchpost
