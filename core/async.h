// `Async<T>` is the return type of a coroutine. Nothing runs until it is awaited, which runs it inside the current
// task, or handed to `spawn` (task.h), which gives it a task of its own.
//
//     Async<int> answer() { co_await sleep(1s); co_return 42; }
//
// Take parameters by value, unless the caller is sure to outlive the call. Pass a lambda itself, not the result of
// calling it: its captures then live as long as the coroutine.
#pragma once

#include "core/result.h"

#include <concepts>
#include <coroutine>
#include <utility>

namespace watchpost {

template <class T = void>
class Async;

/// The base of all that a coroutine may await. Only waits of this kind can be named and cancelled.
struct Awaitable {};

namespace detail {

// A frame names its successor here and returns to the scheduler. Symmetric transfer would be shorter, but under GCC
// it grows the stack at low optimisation and with ASan.
inline thread_local constinit std::coroutine_handle<> nextFrame;

template <class T>
inline constexpr bool isAsync = false;
template <class T>
inline constexpr bool isAsync<Async<T>> = true;

template <class T>
struct Returns {
    Result<T> result;
    void return_value(T value) { result = Result<T>(std::move(value)); }
};

template <>
struct Returns<void> {
    Result<> result;
    void return_void() {}
};

template <class T>
struct Promise : Returns<T> {
    std::coroutine_handle<> caller;

    Async<T> get_return_object() { return Async<T>(std::coroutine_handle<Promise>::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept {
        nextFrame = caller;
        return {};
    }
    void unhandled_exception() { this->result = Result<T>::failure(std::current_exception()); }

    template <class A>
    A&& await_transform(A&& awaitable) {
        static_assert(std::derived_from<std::remove_cvref_t<A>, Awaitable>,
                      "A foreign awaitable cannot be cancelled. Use nextSignal() or onThread(), or derive from Wait.");
        static_assert(!(std::is_lvalue_reference_v<A> && isAsync<std::remove_cvref_t<A>>),
                      "An Async runs once. Write co_await std::move(it), or spawn() it and await the Task.");
        return std::forward<A>(awaitable);
    }
};

} // namespace detail

template <class T>
class [[nodiscard("An Async does nothing until you co_await it or spawn() it.")]] Async : public Awaitable {
    static_assert(!std::is_reference_v<T>, "A reference would outlive its frame. Return a value or a pointer.");

public:
    using promise_type = detail::Promise<T>;
    using Value = T;

    explicit Async(std::coroutine_handle<promise_type> frame) : frame_(frame) {}
    Async(Async&& other) noexcept : frame_(std::exchange(other.frame_, {})) {}
    Async& operator=(Async&& other) noexcept {
        std::swap(frame_, other.frame_);
        return *this;
    }
    ~Async() {
        if (frame_)
            frame_.destroy();
    }

    [[nodiscard]] bool await_ready() const { return false; }
    void await_suspend(std::coroutine_handle<> caller) {
        frame().promise().caller = caller;
        detail::nextFrame = frame_;
    }
    T await_resume() { return takeResult().value(); }

    [[nodiscard]] std::coroutine_handle<promise_type> frame() const {
        if (!frame_ || frame_.done())
            throw Misuse("This Async has already run or was moved away. Call the coroutine again for a new one.");
        return frame_;
    }
    Result<T> takeResult() { return std::move(frame_.promise().result); }

private:
    std::coroutine_handle<promise_type> frame_;
};

namespace detail {

template <class F>
std::invoke_result_t<F&> callInFrame(F callable) {
    co_return co_await callable();
}

/// A body is an `Async`, or something to call that returns one.
template <class Body>
auto toAsync(Body body) {
    if constexpr (isAsync<Body>) {
        return body;
    } else {
        static_assert(
            requires { requires isAsync<std::invoke_result_t<Body&>>; },
            "A body is an Async, or a lambda that says -> Async<T>. Blocking code goes in onThread().");
        return callInFrame(std::move(body));
    }
}

template <class Body>
using AsyncOf = decltype(toAsync(std::declval<Body>()));
template <class Body>
using ValueOf = typename AsyncOf<Body>::Value;

/// Awaits a body and hands over how it ended, cancellation included, without the cost of a throw.
template <class T>
class Capture : public Async<T> {
public:
    explicit Capture(Async<T> body) : Async<T>(std::move(body)) {}
    Result<T> await_resume() { return this->takeResult(); }
};

} // namespace detail
} // namespace watchpost
