// The other stations that a window shows beside its own. Use it from the runtime's thread.
#pragma once

#include "camera/contract/station.h"

namespace watchpost {

class Site : public QObject {
    Q_OBJECT

public:
    struct Member {
        QString url;  ///< The station's address, as in the settings.
        QString name; ///< The station's own name, once the station has told it. No two members have the same name.
        std::shared_ptr<Station> station;
    };

    /// Returns the stations in the order of the settings.
    [[nodiscard]] virtual std::vector<Member> members() const = 0;
    /// Returns the settings that this login may see of a remote station, or throws why the login is not let in.
    virtual Async<Settings> test(RemoteSettings remote) = 0;

signals:
    /// A station has come, gone or been renamed.
    void changed();
};

} // namespace watchpost
