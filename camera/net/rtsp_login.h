// Logs in to an RTSP camera on behalf of a client that has no login. It sees the bytes of both directions, adds the
// answer to each request, and repeats a request that was only challenged. It does no networking itself.
#pragma once

#include "camera/base/address.h"

#include <QMap>

#include <optional>

namespace watchpost {

class RtspLogin {
public:
    struct Output {
        QByteArray toCamera;
        QByteArray toClient;
    };

    static inline const QStringList algorithms{"SHA-256", "MD5"};

    /// The client dials `entrance`, and its requests are made to name the camera.
    RtspLogin(Address camera, const Address& entrance);

    Output takeFromClient(QByteArrayView bytes);
    Output takeFromCamera(QByteArrayView bytes);
    /// Call when the camera has hung up. If it did so right after its challenge, this returns the request to send on a
    /// new connection.
    QByteArray requestAfterHangUp();

private:
    [[nodiscard]] bool takeChallenge(const QByteArray& reply);
    QByteArray authorized();

    Address camera_;
    QByteArray entranceUrl_;
    QByteArray fromClient_;
    QByteArray fromCamera_;
    QByteArray request_; ///< The request that has not been answered yet.
    /// The parameters of the camera's challenge. The map is empty for Basic.
    std::optional<QMap<QByteArray, QByteArray>> challenge_;
    unsigned nonceUses_ = 0;
    bool repeated_ = false;
    bool redialled_ = false;
    bool accepted_ = false;
};

} // namespace watchpost
