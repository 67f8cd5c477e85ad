#include "core/fiber.h"

#include <QtGlobal>

#include <cxxabi.h>
#include <new>
#include <utility>

#include <sys/mman.h>

// These functions are null unless their sanitizer is linked, which must be told of each change of stack.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fakeStack, const void* stack, std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fakeStack, const void** oldStack, std::size_t* oldBytes);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* memory, std::size_t bytes);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}

namespace watchpost::detail {
namespace {

constexpr std::size_t fiberBytes = 2 << 20;
constexpr std::size_t guardBytes = 64 << 10;

/// `makecontext` cannot pass a pointer to the body's function.
thread_local constinit Fiber* resumedFiber = nullptr;

} // namespace

Fiber::Fiber(std::function<void()> body)
    : body_(std::move(body)),
      memory_(mmap(nullptr, fiberBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0)) {
    if (memory_ == MAP_FAILED)
        throw std::bad_alloc();
    mprotect(memory_, guardBytes, PROT_NONE);
    own_.stack = memory_;
    own_.stackBytes = fiberBytes;
    own_.ofThreadSanitizer = __tsan_create_fiber ? __tsan_create_fiber(0) : nullptr;
    getcontext(&own_.context);
    own_.context.uc_stack = {.ss_sp = memory_, .ss_size = fiberBytes};
    makecontext(&own_.context, &Fiber::begin, 0);
    own_.context
        .uc_stack = {}; // AddressSanitizer would otherwise forget all that it knows of the stack at each switch.
}

Fiber::~Fiber() {
    if (__tsan_destroy_fiber)
        __tsan_destroy_fiber(own_.ofThreadSanitizer);
    if (__asan_unpoison_memory_region)
        __asan_unpoison_memory_region(memory_, fiberBytes);
    munmap(memory_, fiberBytes);
}

void Fiber::begin() {
    Fiber& fiber = *resumedFiber;
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(nullptr, &fiber.caller_.stack, &fiber.caller_.stackBytes);
    fiber.body_();
    qFatal("The body of a fiber has returned.");
}

void Fiber::jump(Side& from, Side& to) {
    void* fakeStack = nullptr;
    if (__sanitizer_start_switch_fiber)
        __sanitizer_start_switch_fiber(&fakeStack, to.stack, to.stackBytes);
    if (__tsan_switch_to_fiber) {
        from.ofThreadSanitizer = __tsan_get_current_fiber();
        __tsan_switch_to_fiber(to.ofThreadSanitizer, 0);
    }
    swapcontext(&from.context, &to.context);
    if (__sanitizer_finish_switch_fiber)
        __sanitizer_finish_switch_fiber(fakeStack, &to.stack, &to.stackBytes);
}

void Fiber::resume() {
    auto& ofThread = *reinterpret_cast<Exceptions*>(abi::__cxa_get_globals());
    std::swap(ofThread, exceptions_);
    resumedFiber = this;
    jump(caller_, own_);
    std::swap(ofThread, exceptions_);
}

void Fiber::suspend() { jump(own_, caller_); }

} // namespace watchpost::detail
