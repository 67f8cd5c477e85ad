#include "core/semaphore.h"

#include <QScopeGuard>

namespace watchpost {

void Semaphore::Release::operator()(Semaphore* semaphore) const {
    ++semaphore->free_;
    semaphore->wakeFirst();
}

void Semaphore::wakeFirst() {
    if (free_ > 0 && !line_.empty())
        line_.front().notifyAll();
}

Async<Semaphore::Permit> Semaphore::acquire() {
    const auto place = line_.emplace(line_.end());
    const auto leave = qScopeGuard([&] {
        line_.erase(place);
        wakeFirst();
    });
    while (free_ == 0 || place != line_.begin())
        co_await place->wait(name_);
    --free_;
    co_return Permit(this);
}

} // namespace watchpost
