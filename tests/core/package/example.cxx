#include <watchpost/core.h>

#include <QCoreApplication>

#include <iostream>

using namespace watchpost;

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    const Runtime runtime;
    spawn("main", []() -> Async<> {
        const Task<> sleeper = spawn("sleeper", []() -> Async<> { co_await sleep(1h); });
        co_await sleep(1ms);
        sleeper.cancel();
        co_await shutdown(1s);
        std::cout << (sleeper.cancelled() ? "the task was cancelled\n" : "the task went on\n");
        QCoreApplication::quit();
    });
    return QCoreApplication::exec();
}
