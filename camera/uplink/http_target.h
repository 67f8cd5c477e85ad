// Sends files with PUT to a web server, a WebDAV share or an S3 bucket, streamed from the disk.
#pragma once

#include "camera/uplink/target.h"

namespace watchpost {

class HttpConnection;

class HttpTarget final : public Target {
public:
    HttpTarget(UplinkSettings uplink, QString station) : uplink_(std::move(uplink)), station_(std::move(station)) {}

    Async<QString> send(Delivery delivery) override;
    Async<> test() override;

private:
    UplinkSettings uplink_;
    QString station_;

    /// The idle connections, which are no more than were ever in use at once.
    std::vector<std::shared_ptr<HttpConnection>> idle_;
};

} // namespace watchpost
