#include "camera/uplink/uplink.h"

#include "camera/net/address.h"
#include "camera/storage/outbox.h"
#include "core/finally.h"
#include "core/sleep.h"
#include "core/task_group.h"

#include <QScopeGuard>

namespace watchpost {
namespace {

constexpr Duration delayAfterDiskTrouble = 5s;

} // namespace

Uplink::Uplink(const UplinkSettings& uplink, const Settings& station, Archive& archive, const Events& events)
    : settings_(uplink), station_(station), archive_(archive), events_(events) {}

bool Uplink::configure(const UplinkSettings& uplink, const Settings& station) {
    const bool restart = uplink != settings_ || station.station != station_.station ||
                         (uplink.isBroker() && station.cameraNames() != station_.cameraNames());
    settings_ = uplink;
    station_ = station;
    if (upload_)
        upload_->setLimits(station_.limitsFor(upload_->camera()));
    return restart;
}

UplinkStatus Uplink::status() const {
    UplinkStatus status = status_;
    if (!pacing_.problem.isEmpty())
        status.problem = pacing_.problem;
    if (target_ && !target_->problem().isEmpty())
        status.problem = target_->problem();
    return status;
}

void Uplink::hear(const QString& event, const QJsonObject& fields) {
    if (target_)
        target_->hear(event, fields);
}

Async<> Uplink::run() {
    pacing_ = {};
    target_ = Target::of(settings_, station_);
    co_await taskGroup("uplink", [this](TaskGroup& group) {
        group.spawn("connection", target_->stayConnected());
        return deliverForever();
    });
}

Async<> Uplink::deliverForever() {
    while (true) {
        static_cast<void>(co_await attempt(emptyOutbox())); // Only the disk fails here, and it has its own alarm.
        co_await sleep(delayAfterDiskTrouble, "the disk");
    }
}

Async<> Uplink::emptyOutbox() {
    const QString name = settings_.name;
    const QString url = Address::ofUplink(settings_.url).url();
    co_await archive_.use([name, url](Store& store) { outbox::open(store, name, url); });
    while (true) {
        co_await sleepUntil(pacing_.notBefore, "the next try");
        const qint64 revision = archive_.revision();
        const auto summary = co_await archive_.use([name](Store& store) { return outbox::summary(store, name); });
        status_ = {summary.waiting, summary.parked, status_.sent, summary.parkedReason};
        if (summary.next)
            co_await deliver(*summary.next);
        else
            co_await archive_.outboxGrewSince(revision);
    }
}

Async<> Uplink::deliver(StoredFile file) {
    const QString name = settings_.name;
    const QString path = archive_.store()->pathOf(file);
    Upload upload(*target_, pacing_, station_.limitsFor(file.camera));
    upload_ = &upload;
    const auto forget = qScopeGuard([this] { upload_ = nullptr; });

    const Result<> ending = co_await attempt(upload.run(file, path));
    if (ending.ok()) {
        ++status_.sent;
        events_("upload.done", {{"uplink", name}, {"path", path}});
        co_await archive_.use([name, file](Store& store) { outbox::markSent(store, name, file); });
    } else if (ending.errorAs<Refusal>()) {
        const QString reason = explain(ending.error());
        co_await archive_.use([name, file, reason](Store& store) { outbox::park(store, name, file, reason); });
        events_("upload.parked", {{"uplink", name}, {"path", path}, {"reason", reason}});
    } else {
        co_await archive_.use([name, file](Store& store) { outbox::defer(store, name, file); });
    }
}

} // namespace watchpost
