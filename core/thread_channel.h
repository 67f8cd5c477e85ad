// A bounded queue from other threads to a task. As with `Channel`, an item leaves the queue only when its receiver
// resumes, so a cancellation that comes in the same tick loses nothing.
//
//     ThreadChannel<int> progress("progress", 16);
//     Thread worker("copy", [out = progress.sender()] { out.closeAfter([&] { copy(out); }); });
//     while (const auto percent = co_await progress.receive()) show(*percent);
#pragma once

#include "core/doorbell.h"

#include <deque>
#include <mutex>

namespace watchpost {

/// The channel is made, read and destroyed on the runtime's thread.
template <class T>
class ThreadChannel {
    struct Shared;

public:
    /// Any thread may use a sender, even after the channel and the runtime have gone. A sender never blocks.
    class Sender {
    public:
        /// Returns false if the channel is full or closed. `wakeBy` lets frequent news wait until that time, so that
        /// many items wake the event loop once.
        bool trySend(T item, TimePoint wakeBy = TimePoint::min()) const {
            {
                const std::scoped_lock lock(shared_->mutex);
                if (shared_->closed || shared_->items.size() >= shared_->capacity)
                    return false;
                shared_->items.push_back(std::move(item));
            }
            shared_->ring(wakeBy);
            return true;
        }

        /// The receiver gets the items that are left, and then the error if there is one. Only the first call counts.
        void close(std::exception_ptr error = {}) const {
            {
                const std::scoped_lock lock(shared_->mutex);
                if (!std::exchange(shared_->closed, true))
                    shared_->error = std::move(error);
            }
            shared_->ring(TimePoint::min());
        }

        [[nodiscard]] bool closed() const {
            const std::scoped_lock lock(shared_->mutex);
            return shared_->closed;
        }

        /// Runs the work, and then closes the channel with any error that the work has thrown.
        void closeAfter(const std::function<void()>& work) const {
            std::exception_ptr error;
            try {
                work();
            } catch (...) {
                error = std::current_exception();
            }
            close(std::move(error));
        }

    private:
        friend ThreadChannel;
        explicit Sender(std::shared_ptr<Shared> shared) : shared_(std::move(shared)) {}
        std::shared_ptr<Shared> shared_;
    };

    ThreadChannel(std::string name, std::size_t capacity)
        : name_(std::move(name)), shared_(std::make_shared<Shared>(bell_.patientRinger(), capacity)) {
        if (capacity == 0)
            throw Misuse("A channel needs room for an item. Give it a capacity of at least 1.");
    }
    ThreadChannel(const ThreadChannel&) = delete;
    ThreadChannel& operator=(const ThreadChannel&) = delete;
    ~ThreadChannel() {
        const std::scoped_lock lock(shared_->mutex);
        shared_->closed = true;
        // The error is released on this thread, which may have read it, and not on a sender's thread.
        shared_->error = nullptr;
    }

    [[nodiscard]] Sender sender() const { return Sender(shared_); }

    /// Waits for an item. Once the channel is closed and drained, the call throws the sender's error or returns
    /// nothing. `waitName` stands in for the channel's name, and must outlive the wait.
    Async<std::optional<T>> receive(std::string_view waitName = {}) {
        while (true) {
            std::unique_lock lock(shared_->mutex);
            if (!shared_->items.empty())
                co_return pop();
            if (shared_->error)
                std::rethrow_exception(shared_->error);
            if (shared_->closed)
                co_return std::nullopt;
            lock.unlock();
            co_await bell_.wait(waitName.empty() ? name_ : waitName);
        }
    }

    /// Returns nothing if no item is waiting.
    std::optional<T> tryReceive() {
        const std::scoped_lock lock(shared_->mutex);
        return shared_->items.empty() ? std::nullopt : pop();
    }

private:
    struct Shared {
        Shared(Doorbell::PatientRinger ringer, std::size_t most) : ring(std::move(ringer)), capacity(most) {}
        Doorbell::PatientRinger ring;
        std::size_t capacity;
        std::mutex mutex;
        std::deque<T> items;
        bool closed = false;
        std::exception_ptr error;
    };

    std::optional<T> pop() {
        std::optional<T> item(std::move(shared_->items.front()));
        shared_->items.pop_front();
        return item;
    }

    std::string name_;
    Doorbell bell_;
    std::shared_ptr<Shared> shared_;
};

} // namespace watchpost
