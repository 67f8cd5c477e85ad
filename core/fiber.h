// A call with a stack of its own, which runs on the thread that resumes it. This header is not installed.
#pragma once

#include <cstddef>
#include <functional>

#include <ucontext.h>

namespace watchpost::detail {

class Fiber {
public:
    /// The body must never return. Destroy a fiber only while its stack owns nothing.
    explicit Fiber(std::function<void()> body);
    Fiber(const Fiber&) = delete;
    Fiber& operator=(const Fiber&) = delete;
    ~Fiber();

    /// Runs the body until it calls `suspend`.
    void resume();
    void suspend();

private:
    /// The exceptions that are being thrown or handled, as the Itanium C++ ABI keeps them for each thread.
    struct Exceptions {
        void* caught = nullptr;
        unsigned uncaught = 0;
    };
    /// One side of a switch: the fiber, or its caller.
    struct Side {
        ucontext_t context{};
        const void* stack = nullptr;
        std::size_t stackBytes = 0;
        void* ofThreadSanitizer = nullptr;
    };

    static void begin();
    static void jump(Side& from, Side& to);

    std::function<void()> body_;
    void* memory_;
    Side own_;
    Side caller_;
    Exceptions exceptions_;
};

} // namespace watchpost::detail
