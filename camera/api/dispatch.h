// One request's way from its password to its reply.
#pragma once

#include "camera/api/authentication.h"
#include "camera/api/call.h"

namespace watchpost {

/// Returns the request's method and route. The name has no camera or time, so that the log can fold its repeats.
[[nodiscard]] QString taskNameOf(const Exchange& exchange);

/// Answers one request. A request with no rights is a stranger's. Whatever goes wrong becomes the reply, or breaks the
/// reply off.
Async<> answer(std::shared_ptr<Exchange> exchange, std::optional<Rights> rights, ApiServices& services,
               GuessThrottle& throttle);

} // namespace watchpost
