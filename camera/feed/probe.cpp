#include "camera/feed/probe.h"

#include "camera/feed/feed_budgets.h"
#include "camera/source/source.h"
#include "camera/video/stream.h"
#include "core/finally.h"

namespace watchpost {
namespace {

Probe failure(const Result<>& ending, const Stream* stream) {
    Probe probe{.failedStep = Fault::Step::Stream, .reason = FeedBudgets::reasonFor(ending, stream)};
    if (const auto fault = ending.errorAs<Fault>())
        probe.failedStep = fault->step();
    if (const auto expired = ending.errorAs<TimeoutError>();
        expired && limitOfScope(expired->scope()) == Limit::Connect)
        probe.failedStep = Fault::Step::Connection;
    if (const auto untrusted = ending.errorAs<UntrustedCertificate>())
        probe.untrustedPin = untrusted->pin;
    return probe;
}

} // namespace

Async<Probe> probeCamera(CameraSettings camera, QString url, Limits station, QSize previewSize) {
    const auto outlet = std::make_shared<Outlet>();
    outlet->screen.setView(previewSize);
    FeedBudgets budgets;
    budgets.configure(camera, station);

    std::optional<Stream> stream;
    const Result<> ending = co_await attempt([&]() -> Async<> {
        stream.emplace(sourceOf(camera, url), outlet);
        co_await finally(budgets.startUp(*stream), stream->close(budgets[Limit::Cleanup]));
    });
    if (!ending.ok())
        co_return failure(ending, stream ? &*stream : nullptr);
    co_return Probe{.preview = toImage(outlet->screen.picture().fitted), .size = sizeOf(*outlet->screen.frame())};
}

} // namespace watchpost
