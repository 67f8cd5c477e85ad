// The certificate that the API presents. These calls block, and throw a `Fault`.
#pragma once

#include "camera/settings/settings.h"

namespace watchpost {

struct ServerCertificate {
    /// Empty without TLS. One that the station makes itself is kept in the data folder, so that its pin lasts.
    static ServerCertificate of(const ApiSettings& api, const QString& dataFolder);

    bool operator==(const ServerCertificate&) const = default;

    /// As a client's `certificate_pin`. Empty without TLS.
    [[nodiscard]] QString pin() const;
    /// False while a renewal has replaced only one of the two files.
    [[nodiscard]] bool fitsItsKey() const;

    QByteArray certificate; ///< Both are PEM.
    QByteArray key;
};

} // namespace watchpost
