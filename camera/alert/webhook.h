// Posts a message to a webhook, ntfy, Discord or Telegram, or calls the heartbeat's address. Calls block, and throw a
// `Fault` that quotes the server.
#pragma once

#include "camera/alert/letter.h"

#include <stop_token>

namespace watchpost {

Receipt postLetter(const Letter& letter, const std::stop_token& stop);
Receipt callHeartbeat(const QString& url, const std::stop_token& stop);

} // namespace watchpost
