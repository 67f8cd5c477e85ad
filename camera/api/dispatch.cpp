#include "camera/api/dispatch.h"

#include "camera/api/routes.h"
#include "camera/base/version.h"
#include "camera/export/range_export.h"
#include "core/finally.h"
#include "core/sleep.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

QStringList partsOf(const ApiRoute& route) { return route.path.split('/').sliced(1); }

bool leadsTo(const Exchange& exchange, const ApiRoute& route) {
    return std::ranges::equal(partsOf(route), exchange.path, [](const QString& wanted, const QString& given) {
        return wanted == given || wanted == "{id}";
    });
}

const ApiRoute* routeOf(const Exchange& exchange) {
    const auto found = std::ranges::find_if(allRoutes(), [&](const ApiRoute& route) {
        return exchange.method == route.method() && leadsTo(exchange, route);
    });
    return found != allRoutes().end() ? &*found : nullptr;
}

Async<Rights> admit(const Exchange& exchange, std::optional<Rights> rights, GuessThrottle& throttle) {
    const QByteArray authorization = exchange.header("Authorization");
    if (authorization.isEmpty() && !rights) // Players ask once without a password.
        throw HttpError(401, "a password is required");
    if (!rights && throttle.isKnownToBeWrong(authorization))
        throw HttpError(401, "the password is wrong");
    const std::optional<TimePoint> turn = throttle.turnOf(exchange.peer, !rights, now());
    if (!turn)
        throw HttpError(429, "too many wrong passwords; try again in a moment");
    if (*turn > now())
        co_await sleepUntil(*turn, "its turn after a wrong password");
    if (!rights) {
        throttle.noteAnswered(authorization);
        throw HttpError(401, "the password is wrong");
    }
    co_return *rights;
}

/// What a window and a station exchange differs from one version to the next. Other programs are not concerned.
void requireSameVersion(const Exchange& exchange) {
    const QString program = exchange.header("User-Agent");
    if (program.section('/', 0, 0) == "Watchpost" && program.section('/', 1) != productVersion())
        throw HttpError(409, "this station runs Watchpost " + productVersion() +
                                 ", and the window another version; install the same on both");
}

Async<> serveRoute(Call& call) {
    requireSameVersion(call.exchange);
    const ApiRoute* route = routeOf(call.exchange);
    if (!route && std::ranges::any_of(allRoutes(), std::bind_front(leadsTo, std::cref(call.exchange))))
        throw HttpError(405, "this route takes another method");
    if (!route)
        throw HttpError(404, "there is no such route");
    if (call.rights < route->rights)
        throw HttpError(403, "this password only allows looking");
    call.cameraInPath = call.exchange.path.value(partsOf(*route).indexOf("{id}"));
    call.readArguments(route->parameters);
    if (route->deadline)
        co_await timeout(call.station.budgets[*route->deadline], route->handle(call));
    else
        co_await route->handle(call);
}

unsigned statusOf(const Result<>& ending) {
    if (const auto refusal = ending.errorAs<HttpError>())
        return refusal->status;
    if (ending.errorAs<TimeoutError>())
        return 504;
    if (ending.errorAs<NoRoomForExport>())
        return 507;
    if (ending.errorAs<NotFound>())
        return 404;
    const auto fault = ending.errorAs<Fault>();
    // A malformed address is the caller's mistake too.
    if (ending.errorAs<BadRequest>() || (fault && fault->step() == Fault::Step::Address))
        return 400;
    const bool isOurOwn = !fault || fault->step() == Fault::Step::Disk;
    return isOurOwn ? 500 : 502;
}

Async<> replyWithFailure(const Call& call, Result<> ending) {
    wire::Failure failure{call.withoutPaths(explain(ending.error()))};
    if (const auto fault = ending.errorAs<Fault>())
        failure.step = fault->step();
    if (const auto untrusted = ending.errorAs<UntrustedCertificate>())
        failure.untrustedPin = untrusted->pin;
    return call.reply("application/json", wire::toText(wire::encode(failure)) + '\n', statusOf(ending));
}

} // namespace

const std::vector<ApiRoute>& allRoutes() {
    static const std::vector<ApiRoute> routes = [] {
        std::vector<ApiRoute> all;
        for (const auto part : {callRoutes, cameraRoutes, footageRoutes, stationRoutes, streamRoutes})
            std::ranges::copy(part(), std::back_inserter(all));
        return all;
    }();
    return routes;
}

QString taskNameOf(const Exchange& exchange) {
    const ApiRoute* route = routeOf(exchange);
    return route
               ? QString("%1 %2").arg(route->method(), QString(route->path).remove("/api/v1/").remove("cameras/{id}/"))
               : "a request for no route";
}

Async<> answer(std::shared_ptr<Exchange> exchange, std::optional<Rights> rights, ApiServices& services,
               GuessThrottle& throttle) {
    const auto letGo = qScopeGuard([&] {
        exchange->onClientLeft = nullptr;
        exchange->abortIfUnfinished();
    });
    Call call(*exchange, services);
    Result<> ending = co_await attempt([&]() -> Async<> {
        call.rights = co_await admit(*exchange, rights, throttle);
        co_await serveRoute(call);
    });
    if (!ending.ok() && !exchange->replyBegun())
        ending = co_await attempt(replyWithFailure(call, ending));
    if (ending.ok())
        exchange->finishReply();
}

} // namespace watchpost
