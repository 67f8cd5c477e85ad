// Blocking calls to an uplink's server, one at a time, each under a deadline. Use it from the runtime's thread.
#pragma once

#include "camera/net/http.h"
#include "camera/offsite/remote_folder.h"
#include "camera/settings/budgets.h"
#include "core/finally.h"
#include "core/thread.h"

namespace watchpost {

class ServerCalls {
public:
    ServerCalls(UplinkSettings uplink, Budgets& budgets) : uplink_(std::move(uplink)), budgets_(budgets) {}

    /// The work gets the `RemoteFolder`, and must own all else that it uses.
    template <class Work>
    Async<std::invoke_result_t<Work&, RemoteFolder&>> run(Work work, Limit limit = Limit::Backup) {
        // A thread that was abandoned may still be using the connection, so the connection is kept only after a
        // success.
        const auto connection = connection_ ? std::exchange(connection_, {}) : std::make_shared<HttpConnection>();
        auto call = [uplink = uplink_, connection, owned = std::move(work)](const std::stop_token& stop) mutable {
            RemoteFolder server(uplink, stop, connection);
            return owned(server);
        };
        auto result = co_await attempt(waitFor(budgets_[limit], onThread("the server", std::move(call))));
        if (result.ok())
            connection_ = connection;
        co_return std::move(result).value();
    }

private:
    UplinkSettings uplink_;
    Budgets& budgets_;
    std::shared_ptr<HttpConnection> connection_;
};

} // namespace watchpost
