// Hands a message to a mail server. The call blocks, and throws a `Fault` that quotes the server.
#pragma once

#include "camera/alert/letter.h"

#include <stop_token>

namespace watchpost {

Receipt sendMail(const Letter& letter, const std::stop_token& stop, const std::function<void()>& onHandedOver);

} // namespace watchpost
