#include "app/lifetime.h"

#include "camera/base/fault.h"
#include "camera/model/roles.h"
#include "core/finally.h"
#include "core/runtime.h"
#include "core/shutdown.h"

#include <QCoreApplication>

namespace watchpost {

void Lifetime::keepRunning(Name name, Async<> worker) { spawn(std::move(name), guard(std::move(worker))); }

Async<> Lifetime::guard(Async<> worker) {
    try {
        co_await std::move(worker);
    } catch (const std::exception&) {
        quit(explain(std::current_exception()));
    }
}

void Lifetime::quit(const QString& failure) {
    if (!failure.isEmpty())
        complaints_ << (quitting_ ? "while shutting down: " + failure : failure);
    if (quitting_)
        return;
    quitting_ = true;
    if (!failure.isEmpty())
        status_ = ExitStatus::Failed;
    shutdown_ = spawn(workerName("shutdown", WorkerKind::Shutdown), shutDown());
}

void Lifetime::quitNow() {
    if (Timeout* scope = shutdown_.done() ? nullptr : shutdown_.node().innermostScope())
        scope->expireNow(Cause::User);
}

Async<> Lifetime::shutDown() {
    emit quitting();
    const ShutdownReport report = co_await shutdown(station_.settings().limits[Limit::Shutdown]);
    if (!report.unfinished.empty()) {
        QStringList names;
        for (const std::string& name : report.unfinished)
            names << QString::fromStdString(name);
        complaints_ << "shutdown overran its budget; these tasks did not stop: " + names.join(", ");
        if (status_ == ExitStatus::Clean)
            status_ = ExitStatus::ShutdownOverran;
    }
    // The log's last entries are about the log's own worker, so they are saved after that worker has ended.
    Runtime::current().setCleanupBudget(Duration::zero());
    if (lastWords_)
        static_cast<void>(co_await attempt(waitFor(station_.budgets[Limit::LastWords], lastWords_(report))));
    station_.events.publish(event::ShutdownDone{report.elapsed, std::ssize(report.unfinished)});
    QCoreApplication::exit();
}

} // namespace watchpost
