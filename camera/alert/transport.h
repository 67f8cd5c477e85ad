// Hands one message to a webhook, to ntfy or to a mail server, or calls the heartbeat's address. Calls block, and
// throw a `Fault`.
#pragma once

#include "camera/alert/message.h"
#include "camera/base/fault.h"
#include "camera/settings/settings.h"

#include <stop_token>

namespace watchpost {

/// The server works, and will never take this message.
class MessageRefused final : public Fault {
public:
    explicit MessageRefused(const QString& why) : Fault(Step::Path, why) {}
};

/// If the server refuses the picture, the message goes without it.
void sendMessage(const AlertSettings& alert, const QString& station, const Message& message,
                 const std::stop_token& stop);

void callHeartbeat(const QString& url, const std::stop_token& stop);

} // namespace watchpost
