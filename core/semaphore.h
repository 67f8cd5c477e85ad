// Lets only a few tasks do something at once, first come first served. A permit changes hands only when its task
// resumes, so a cancellation that comes in the same tick loses none. The semaphore must outlive its permits.
//
//     const Semaphore::Permit permit = co_await uploads.acquire();
#pragma once

#include "core/condition.h"

#include <list>

namespace watchpost {

class Semaphore {
    struct Release {
        void operator()(Semaphore* semaphore) const;
    };

public:
    /// A permit is given back when it is destroyed.
    using Permit = std::unique_ptr<Semaphore, Release>;

    Semaphore(std::string name, std::size_t permits) : name_(std::move(name)), free_(permits) {}

    Async<Permit> acquire();
    [[nodiscard]] std::size_t available() const { return free_; }

private:
    void wakeFirst();

    std::string name_;
    std::size_t free_;
    std::list<Condition> line_;
};

} // namespace watchpost
