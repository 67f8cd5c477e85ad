// The API's routes. Those of the contract's calls are made from their rows. The others send a stream or a file, or have
// a reply that the manual fixes, and are declared beside their handlers.
#pragma once

#include "camera/api/json_schema.h"

namespace watchpost {

class Call;

using Describe = QJsonObject (*)(JsonSchemas&);

template <class T>
QJsonObject schemaOf(JsonSchemas& schemas) {
    return schemas.of<T>();
}

/// In the query of a GET, or in the JSON object of a POST.
struct Parameter {
    QString name;
    Describe schema;
    bool required = false;
};

/// `from` and `to`; see Call::range.
[[nodiscard]] std::vector<Parameter> rangeParameters(std::vector<Parameter> others = {});

struct ApiRoute {
    [[nodiscard]] const char* method() const { return rights == Rights::Read ? "GET" : "POST"; }

    QString path; ///< "{id}" stands for a camera's.
    std::function<Async<>(Call&)> handle;
    const char* summary;
    Rights rights = Rights::Read;
    std::vector<Parameter> parameters;
    const char* replyType = "application/json";
    Describe reply = nullptr;
    std::optional<Limit> deadline = Limit::Request; ///< None for a stream, which has deadlines of its own.
};

[[nodiscard]] std::vector<ApiRoute> callRoutes();
[[nodiscard]] std::vector<ApiRoute> cameraRoutes();
[[nodiscard]] std::vector<ApiRoute> footageRoutes();
[[nodiscard]] std::vector<ApiRoute> stationRoutes();
[[nodiscard]] std::vector<ApiRoute> streamRoutes();
[[nodiscard]] const std::vector<ApiRoute>& allRoutes();

/// What docs/openapi.json holds.
[[nodiscard]] QJsonObject describeApi();

} // namespace watchpost
