// The API's routes. docs/openapi.json describes each, and a test holds the two together.
#pragma once

#include "camera/settings/limits.h"
#include "core/async.h"

#include <QStringList>

namespace watchpost {

class Call;

struct ApiRoute {
    const char* method; ///< The read-only password allows GET.
    const char* path;   ///< "{id}" stands for a camera's.
    Async<> (*handle)(Call& call);
    /// The fields of a POST's body. A name that ends in '?' may be left out.
    QStringList arguments;
    /// None for a stream, or for work that has a longer deadline of its own.
    std::optional<Limit> limit = Limit::Request;
};

[[nodiscard]] std::vector<ApiRoute> cameraRoutes();
[[nodiscard]] std::vector<ApiRoute> footageRoutes();
[[nodiscard]] std::vector<ApiRoute> stationRoutes();
[[nodiscard]] std::vector<ApiRoute> streamRoutes();
[[nodiscard]] const std::vector<ApiRoute>& allRoutes();

} // namespace watchpost
