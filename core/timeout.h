// A deadline scope. When its time comes it cancels its own task; the body sees `Cancelled`, cleans up, and the scope
// turns that into `TimeoutError`, unless somebody further out has asked as well.
//
//     Frame frame = co_await timeout("grab", 2s, camera.read());
//
//     Timeout limit("upload");                      // no deadline yet
//     co_await limit.run(upload(file, limit));      // which calls limit.reschedule(now() + 30s)
#pragma once

#include "core/async.h"
#include "core/intrusive_list.h"
#include "core/name.h"
#include "core/timer_heap.h"

#include <functional>

namespace watchpost {

class TaskNode;
class Timeout;

/// A named time limit that can change while in use: setting it moves the deadline of every scope running under it.
class Budget {
public:
    Budget(std::string name, Duration limit) : name_(std::move(name)), limit_(limit) {}

    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] Duration limit() const { return limit_; }
    void set(Duration limit);

private:
    friend class Timeout;
    std::string name_;
    Duration limit_;
    detail::List<Timeout> scopes_;
};

class Timeout final : public detail::Link<Timeout>, private detail::Timer {
public:
    /// Makes a scope that has no deadline until `reschedule` sets one.
    explicit Timeout(Name name) : name_(std::move(name.text)) {}
    Timeout(Name name, TimePoint deadline) : name_(std::move(name.text)), deadline_(deadline) {}
    /// The limit counts from the moment when the scope is entered.
    Timeout(Name name, Duration limit) : name_(std::move(name.text)), limit_(limit) {}
    explicit Timeout(Budget& budget);
    ~Timeout() override;

    /// Runs the body inside this scope. A scope runs once.
    template <class Body>
    auto run(Body body);

    /// Moves the deadline, or removes it. Throws `Misuse` once the scope has expired or ended.
    void reschedule(std::optional<TimePoint> deadline);
    /// Lets long work go on: if `hasProgressed` returns true at the deadline, the scope gets its limit again.
    void renewWhile(std::function<bool()> hasProgressed) { hasProgressed_ = std::move(hasProgressed); }
    /// Ends the wait as if the deadline had come. Does nothing unless the scope is `active`.
    void expireNow(Cause cause);

    [[nodiscard]] bool active() const { return state_ == State::Active; }
    /// A scope is expired from the moment its deadline fires, even if the body swallows the cancellation.
    [[nodiscard]] bool expired() const { return request_ != nullptr; }

    /// Returns whether the body has returned a value in time.
    [[nodiscard]] bool succeeded() const { return succeeded_; }

    [[nodiscard]] std::uint64_t id() const { return id_; }
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] TimePoint enteredAt() const { return enteredAt_; }
    [[nodiscard]] std::optional<TimePoint> deadline() const { return deadline_; }
    [[nodiscard]] std::optional<Duration> budget() const;
    [[nodiscard]] std::optional<Duration> timeLeft() const;
    [[nodiscard]] const Cancellation* cancellation() const { return request_.get(); }
    /// While the scope runs, `task` returns its task, and `outer` returns the scope around it in that task.
    [[nodiscard]] const TaskNode* task() const { return task_; }
    [[nodiscard]] Timeout* outer() const { return outer_; }

private:
    friend class Budget;
    template <class, class>
    friend class Scoped;
    enum class State : std::uint8_t { New, Active, Expiring, Left };

    void enter();
    /// Throws the error that replaces the body's own ending, if there is such an error.
    void leave(const std::exception_ptr& error);
    void pop();
    void fire() override;

    std::string name_;
    std::optional<Duration> limit_;
    std::optional<TimePoint> deadline_;
    TimePoint enteredAt_;
    State state_ = State::New;
    bool succeeded_ = false;
    std::uint64_t id_ = 0;
    TaskNode* task_ = nullptr;
    Timeout* outer_ = nullptr;
    std::size_t requestsAtEntry_ = 0;
    CancellationPtr request_;
    std::function<bool()> hasProgressed_;
};

/// A body inside a scope that is owned or borrowed. `Scoped` is not a coroutine, so a scope adds no frame and no throw.
template <class T, class Scope>
class [[nodiscard("A timeout does nothing until you co_await it.")]] Scoped : public Awaitable {
public:
    template <class... Arguments>
    explicit Scoped(Async<T> body, Arguments&&... arguments)
        : scope_(std::forward<Arguments>(arguments)...), body_(std::move(body)) {}

    [[nodiscard]] bool await_ready() const { return false; }
    void await_suspend(std::coroutine_handle<> caller) {
        static_cast<void>(body_.frame());
        scope_.enter();
        body_.await_suspend(caller);
    }
    T await_resume() {
        Result<T> result = body_.takeResult();
        scope_.leave(result.error());
        return std::move(result).value();
    }

private:
    Scope scope_;
    Async<T> body_;
};

template <class Body>
auto Timeout::run(Body body) {
    return Scoped<detail::ValueOf<Body>, Timeout&>(detail::toAsync(std::move(body)), *this);
}

template <class Body>
auto timeout(Name name, Duration limit, Body body) {
    return Scoped<detail::ValueOf<Body>, Timeout>(detail::toAsync(std::move(body)), std::move(name), limit);
}

template <class Body>
auto timeout(Name name, TimePoint deadline, Body body) {
    return Scoped<detail::ValueOf<Body>, Timeout>(detail::toAsync(std::move(body)), std::move(name), deadline);
}

template <class Body>
auto timeout(Budget& budget, Body body) {
    return Scoped<detail::ValueOf<Body>, Timeout>(detail::toAsync(std::move(body)), budget);
}

/// `waitFor` is `timeout` as an `Async`, to pass to another primitive. With no time at all, the body never starts.
template <class Body>
detail::AsyncOf<Body> waitFor(Name name, Duration limit, Body body) {
    if (limit <= Duration::zero())
        throw TimeoutError(name.text, limit);
    co_return co_await timeout(std::move(name), limit, std::move(body));
}

/// The budget must live until the returned coroutine starts.
template <class Body>
detail::AsyncOf<Body> waitFor(Budget& budget, Body body) {
    if (budget.limit() <= Duration::zero())
        throw TimeoutError(budget.name(), budget.limit());
    co_return co_await timeout(budget, std::move(body));
}

} // namespace watchpost
