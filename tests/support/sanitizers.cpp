// What the sanitizers need to run beside libraries that were built without them.
#if __has_feature(address_sanitizer)

/// At exit, a thread of Pango's may still hold fonts. Fontconfig links them by offsets, which LSan cannot follow.
extern "C" const char* __lsan_default_suppressions() { return "leak:libfontconfig\n"; }

#endif

#if __has_feature(thread_sanitizer)

#include <sched.h>

#include <cstdarg>

extern "C" {

int __interceptor_clone(int (*)(void*), void*, int, void*, ...);

/// QProcess starts a child that shares the memory, which TSan cannot follow. This makes it an ordinary fork.
int clone(int (*run)(void*), void* stack, int flags, void* argument, ...) noexcept {
    va_list rest;
    va_start(rest, argument);
    int* descriptor = va_arg(rest, int*);
    va_end(rest);
    return __interceptor_clone(run, stack, flags & ~(CLONE_VM | CLONE_VFORK), argument, descriptor, nullptr, nullptr);
}

/// The keyring's job goes to its thread through Qt's event queue, whose lock TSan does not see.
const char* __tsan_default_suppressions() { return "race:runJob\n"; }
}

#endif
