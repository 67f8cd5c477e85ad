// Serves a station's contract over HTTP: on the address of [api], and on a socket in the data folder. Each request is a
// task. Use it from the runtime's thread, and let its task end before the server is destroyed.
#pragma once

#include "camera/configuration/certificate.h"
#include "camera/model/roles.h"
#include "camera/settings/masking.h"
#include "core/async.h"
#include "core/condition.h"

#include <QObject>

namespace watchpost {

class Archive;
class ServedStation;
class TaskGroup;
struct ApiServices;

class ApiServer final : public QObject {
public:
    ApiServer(ServedStation& station, Archive& archive);
    ~ApiServer() override;

    /// Spawn this task under `taskName`. The task runs until cancelled; an address that cannot be had is an alarm, and
    /// is tried again.
    Async<> run();
    [[nodiscard]] static Name taskName() { return workerName("servers", WorkerKind::Station); }

private:
    struct Listener;

    void timerEvent(QTimerEvent* event) override;
    Async<> updateFromSettings(TaskGroup& group);
    Async<> keepServing(ApiSettings api);
    Async<> keepServingOwner();
    Async<> untilSocketIsGone();
    Async<> untilRenewed(ApiSettings api, ServerCertificate served);
    /// Runs until cancelled, or until `work` has ended.
    Async<> serve(std::shared_ptr<Listener> listener, std::function<Async<>()> work);

    ServedStation& station_;
    Archive& archive_;
    std::unique_ptr<ApiServices> services_;
    Condition changed_;
};

} // namespace watchpost
