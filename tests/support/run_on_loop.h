// Runs a coroutine on Qt's real event loop, for tests that involve threads or sockets.
#pragma once

#include "core/task.h"
#include "core/timeout.h"

#include <QEventLoop>

namespace watchpost::test {

/// Only a test that has already gone wrong waits this long.
inline constexpr Duration patience = 60s;

template <class Body>
auto runOnLoop(Body body) {
    const auto task = spawn("test", waitFor("the test's patience", patience, std::move(body)));
    QEventLoop loop;
    spawn("end of test", [&]() -> Async<> {
        co_await detail::AwaitTask(task.node());
        loop.quit();
    });
    loop.exec();
    return task.result().value();
}

} // namespace watchpost::test
