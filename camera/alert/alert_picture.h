// The picture that goes with a message.
#pragma once

#include "camera/alert/message.h"

namespace watchpost {

/// Returns the message's snapshot as a JPEG, in its size and with its marks. The bytes are empty if the message has no
/// picture, or retention has taken it meanwhile. This call blocks.
[[nodiscard]] QByteArray pictureOf(const Message& message);

} // namespace watchpost
