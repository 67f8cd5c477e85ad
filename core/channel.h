// A bounded queue between tasks on one thread. An item leaves the queue only when its receiver resumes, so a
// cancellation that comes in the same tick loses nothing. Waiting tasks are served in turn. The channel must outlive
// the tasks that use it.
//
//     while (auto file = co_await outbox.receive()) co_await upload(*file);
#pragma once

#include "core/condition.h"

#include <deque>

namespace watchpost {

template <class T>
class Channel {
public:
    Channel(std::string name, std::size_t capacity) : name_(std::move(name)), capacity_(capacity) {
        if (capacity == 0)
            throw Misuse("A channel needs room for an item. Give it a capacity of at least 1.");
    }

    /// Waits for room. Returns false if the channel is closed.
    Async<bool> send(T item) {
        if (full())
            co_await waitWhile(&Channel::full, hasRoom_);
        co_return trySend(std::move(item));
    }

    /// Returns false if the channel is full or closed.
    [[nodiscard]] bool trySend(T item) {
        if (full() || closed_)
            return false;
        items_.push_back(std::move(item));
        hasItem_.notifyOne();
        return true;
    }

    /// Waits for an item. Returns nothing once the channel is closed and drained.
    Async<std::optional<T>> receive() {
        if (empty())
            co_await waitWhile(&Channel::empty, hasItem_);
        if (items_.empty())
            co_return std::nullopt;
        std::optional<T> item(std::move(items_.front()));
        items_.pop_front();
        hasRoom_.notifyOne();
        co_return item;
    }

    void close() {
        closed_ = true;
        hasItem_.notifyAll();
        hasRoom_.notifyAll();
    }

    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] bool full() const { return items_.size() >= capacity_; }

private:
    [[nodiscard]] bool empty() const { return items_.empty(); }

    Async<> waitWhile(bool (Channel::*mustWait)() const, Condition& turn) {
        try {
            while ((this->*mustWait)() && !closed_)
                co_await turn.wait(name_);
        } catch (...) {
            if (!(this->*mustWait)()) // The cancelled task may have been woken, so its turn goes to the next.
                turn.notifyOne();
            throw;
        }
    }

    std::string name_;
    std::size_t capacity_;
    std::deque<T> items_;
    Condition hasItem_;
    Condition hasRoom_;
    bool closed_ = false;
};

} // namespace watchpost
