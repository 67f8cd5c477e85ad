#include "camera/storage/housekeeping.h"

#include "core/finally.h"
#include "core/sleep.h"

namespace watchpost {

Async<> keepHouse(Archive& archive, const Settings& /*settings*/, const Events& /*events*/) {
    while (true) {
        const Result<> round = co_await attempt(archive.use([](Store& store) { store.query("SELECT 1"); }));
        if (round.errorAs<StoreRefused>())
            round.value();
        if (round.ok())
            archive.setAlarm({});
        co_await sleep(5s, "its next round");
    }
}

} // namespace watchpost
