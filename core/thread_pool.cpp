#include "core/thread_pool.h"

#include "core/runtime.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace watchpost {

/// The pool shares this state with its threads, since an abandoned thread may outlive the pool.
class ThreadPool::Threads : public std::enable_shared_from_this<Threads> {
public:
    explicit Threads(Duration keptFor) : keptFor_(keptFor) {}

    void launch(Thread::Job job) {
        const std::scoped_lock lock(mutex_);
        if (idle_.empty()) {
            std::thread(&Threads::serve, shared_from_this(), std::move(job)).detach();
            return;
        }
        // The thread that became idle last gets the job, so that threads which are not needed can end.
        idle_.back()->job = std::move(job);
        idle_.back()->woken.notify_one();
        idle_.pop_back();
    }

    void close() {
        const std::scoped_lock lock(mutex_);
        closed_ = true;
        for (Idler* idler : idle_)
            idler->woken.notify_one();
    }

private:
    struct Idler {
        Thread::Job job;
        std::condition_variable woken;
    };

    void serve(Thread::Job first) {
        for (Idler self{std::move(first)}; self.job.work;) {
            const Thread::Job job = std::exchange(self.job, {});
            job.work();
            // The thread counts as idle before the caller is told, or the caller's next call would need another thread.
            std::unique_lock lock(mutex_);
            idle_.push_back(&self);
            job.tellEnd();
            self.woken.wait_for(lock, keptFor_, [&] { return self.job.work || closed_; });
            std::erase(idle_, &self);
        }
    }

    Duration keptFor_;
    std::mutex mutex_;
    std::vector<Idler*> idle_;
    bool closed_ = false;
};

ThreadPool::ThreadPool(std::size_t size, Duration keptFor)
    : places_("a free thread", size), threads_(std::make_shared<Threads>(keptFor)),
      launcher_(std::bind_front(&Threads::launch, threads_)) {}

ThreadPool::~ThreadPool() { threads_->close(); }

ThreadPool& detail::runtimePool() {
    std::shared_ptr<ThreadPool>& pool = Runtime::current().pool();
    if (!pool)
        pool = std::make_shared<ThreadPool>(ThreadPool::usualSize);
    return *pool;
}

} // namespace watchpost
