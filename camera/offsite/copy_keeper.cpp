#include "camera/uplink/copy_keeper.h"

#include "camera/storage/copies.h"
#include "core/sleep.h"

namespace watchpost {

namespace {

constexpr Duration lookForChoresEvery = 5s;
constexpr Duration sampleEvery = 2min;
constexpr Duration betweenChecks = 200ms;
constexpr Duration pauseAfterServerTrouble = 1min;

void deleteCopy(const std::shared_ptr<Store>& store, const Copy& copy, RemoteFolder& server) try {
    server.remove(copy.remotePath());
    copies::forget(*store, copy);
} catch (const Refusal& refusal) {
    if (!refusal.permanent)
        throw;
    copies::setState(*store, copy, Copy::State::Undeletable);
}

/// Returns whether the server has it.
bool checkCopy(const std::shared_ptr<Store>& store, const Copy& copy, RemoteFolder& server) {
    std::optional<qint64> bytes = -1;
    try {
        bytes = server.sizeOf(copy.remotePath());
    } catch (const Refusal& refusal) {
        if (!refusal.permanent)
            throw;
    }
    // A server that does not tell has said, when it took the file, all that we shall know.
    if (bytes != -1 || copy.state != Copy::State::Missing)
        copies::noteSize(*store, copy, bytes == -1 ? copy.file.bytes : bytes);
    return bytes.has_value();
}

/// Returns whether there was any.
Async<bool> doChore(QString uplink, Archive& archive, ServerCalls& calls, TimePoint& nextSample) {
    const std::shared_ptr<Store> store = archive.store();
    const auto [expired, unchecked] = co_await archive.use([uplink](Store& own) {
        return std::pair(copies::nextExpired(own, uplink), copies::nextUnchecked(own, uplink));
    });
    if (expired)
        co_await calls.run(std::bind_front(&deleteCopy, store, *expired));
    if (unchecked)
        co_await calls.run(std::bind_front(&checkCopy, store, *unchecked));
    if (now() >= nextSample) {
        nextSample = now() + sampleEvery;
        for (const Copy& copy : co_await archive.use([uplink](Store& own) { return copies::sample(own, uplink); })) {
            const bool isThere = co_await calls.run(std::bind_front(&checkCopy, store, copy));
            if (isThere == (copy.state == Copy::State::Missing)) // Others have probably gone, or come back, with it.
                nextSample = now();
        }
    }
    co_return expired || unchecked || now() >= nextSample;
}

} // namespace

Async<> keepCopies(UplinkSettings uplink, Archive& archive, Budgets& budgets) {
    ServerCalls calls(uplink, budgets);
    // The term may be longer now, or the server more willing. Retention gives them up again if they are still overdue.
    const auto reconsider = [name = uplink.name](Store& store) {
        store.index.query("UPDATE copies SET state = 2 WHERE uplink = ? AND state IN (3, 4)", {name});
    };
    while (!(co_await attempt(archive.use(reconsider))).ok())
        co_await sleep(pauseAfterServerTrouble, "the disk");
    for (TimePoint nextSample = now() + sampleEvery; true;) {
        // The uploads and the backup tell of a server that is in trouble.
        const Result<bool> hadChore = co_await attempt(doChore(uplink.name, archive, calls, nextSample));
        Duration pause = pauseAfterServerTrouble;
        if (hadChore.ok())
            pause = hadChore.value() ? betweenChecks : lookForChoresEvery;
        co_await sleep(pause, "its next check");
    }
}

} // namespace watchpost
