// Hands one message to its service. The call blocks, and throws a `Fault`.
#pragma once

#include "camera/alert/letter.h"

#include <stop_token>

namespace watchpost {

/// If the server refuses the picture, the message goes without it. `onHandedOver` is called when a mail server has
/// asked for the mail itself, after which another try may make a copy.
Receipt sendMessage(
    const AlertSettings& alert, const QString& station, const Message& message, const std::stop_token& stop,
    const std::function<void()>& onHandedOver = [] {});

} // namespace watchpost
