// Must not compile. Each test defines one of these names, and looks for the advice in the compiler's output.
#include <watchpost/core.h>

using namespace watchpost;

Async<> work();

Async<> mistake() {
#if defined(FOREIGN_AWAITABLE)
    co_await std::suspend_always();
#elif defined(AWAITED_BY_NAME)
    Async<> once = work();
    co_await once;
#elif defined(BLOCKING_BODY)
    spawn("blocks", [] { return 1; });
#elif defined(NEVER_AWAITED)
    work();
#endif
    co_return;
}
