#include "camera/contract/shutdown_record.h"

#include "camera/base/fault.h"

#include <QCoreApplication>

namespace watchpost {
namespace {

struct ShutdownWords {
    Q_DECLARE_TR_FUNCTIONS(ShutdownRecord)
};

} // namespace

bool ShutdownRecord::hasHeldDeadline() const {
    return std::ranges::all_of(workers, [](const Worker& worker) { return worker.ended.has_value(); });
}

const ShutdownRecord::Worker* ShutdownRecord::slowest() const {
    const auto last =
        std::ranges::max_element(workers, {}, [](const Worker& one) { return one.ended.value_or(Duration::max()); });
    return last != workers.end() ? &*last : nullptr;
}

QString ShutdownRecord::timeInWords() const {
    return ShutdownWords::tr("%1 of %2").arg(formatDuration(elapsed), formatDuration(budget)).replace(".0 ", " ");
}

QString ShutdownRecord::verdict() const {
    constexpr qsizetype mostNamed = 3;
    QStringList unfinished;
    for (const Worker& worker : workers) {
        if (!worker.ended)
            unfinished << worker.name;
    }
    if (unfinished.size() > mostNamed)
        unfinished = unfinished.first(mostNamed) << ShutdownWords::tr("%1 more").arg(unfinished.size() - mostNamed);
    if (!unfinished.isEmpty())
        return ShutdownWords::tr("The deadline ran out, and %1 had not stopped.").arg(unfinished.join(", "));
    const Worker* last = slowest();
    if (!last)
        return ShutdownWords::tr("The deadline held.");
    return (last->leftCallBehind
                ? ShutdownWords::tr("The deadline held. The slowest was %1, which left a stuck call behind.")
                : ShutdownWords::tr("The deadline held. The slowest was %1."))
        .arg(last->name);
}

} // namespace watchpost
