#include "camera/offsite/fetches.h"

#include "camera/storage/fetched_files.h"
#include "core/finally.h"
#include "core/task_group.h"
#include "core/thread.h"
#include "core/thread_pool.h"

namespace watchpost {

namespace {

constexpr Duration unwantedAfter = 10s;
constexpr Duration longestAnswer = 400ms;
constexpr std::size_t mostFetches = 12;

} // namespace

Async<> Fetches::run() {
    static_cast<void>(co_await attempt(waitFor(budgets_[Limit::Disk], onPool("the disk", [store = store_] {
                                                   store->cachedBytes = fetchedFiles::bytesIn(store->folder());
                                               }))));
    co_await taskGroup("fetches", [this](TaskGroup& group) { return supervise(group); });
}

Async<> Fetches::supervise(TaskGroup& group) {
    while (true) {
        TimePoint nextUnwanted = TimePoint::max();
        for (const auto& [path, one] : std::map(fetches_)) {
            if (!one->task) {
                one->task = group.spawn("fetching from \"" + cache().nameOfUplink(one->copy.uplink) + '"', fetch(one));
            } else if (now() >= one->askedAt + unwantedAfter) {
                one->task->cancel({Cause::User, "no longer needed"});
                fetches_.erase(path);
                continue;
            }
            nextUnwanted = std::min<TimePoint>(nextUnwanted, one->askedAt + unwantedAfter);
        }
        co_await changed_.waitUntil(nextUnwanted, "footage that only an uplink has");
    }
}

Async<> Fetches::fetch(std::shared_ptr<Fetch> one) {
    auto work = [cache = cache(), copy = one->copy, progress = one->progress](const std::stop_token& stop) {
        static_cast<void>(cache.fetch(copy, progress, stop));
    };
    one->outcome = co_await attempt(waitFor(budgets_[Limit::Fetch], onThread("the server", std::move(work))));
    changed_.notifyAll();
}

Async<std::optional<double>> Fetches::ask(Copy copy) {
    if (!fetches_.contains(copy.file.path)) {
        if (fetches_.size() >= mostFetches)
            throw Fault(Fault::Step::Stream, "too many clips are being fetched");
        fetches_[copy.file.path] = std::make_shared<Fetch>(Fetch{copy});
        changed_.notifyAll();
    }
    const std::shared_ptr<Fetch> one = fetches_[copy.file.path];
    one->askedAt = now();
    for (const TimePoint end = now() + longestAnswer; !one->outcome && now() < end;)
        co_await changed_.waitUntil(end, "the uplink");
    if (!one->outcome)
        co_return one->progress->load();
    fetches_.erase(copy.file.path);
    one->outcome->value();
    co_return std::nullopt;
}

} // namespace watchpost
