// The other stations that a window shows beside its own. Use it from the runtime's thread.
#pragma once

#include "camera/contract/station.h"

namespace watchpost {

class Site : public QObject {
    Q_OBJECT

public:
    struct Member {
        QString url;  ///< As in the settings.
        QString name; ///< The station's own, once it has told it. No two are the same.
        std::shared_ptr<Station> station;
    };

    /// In the order of the settings.
    [[nodiscard]] virtual std::vector<Member> members() const = 0;
    /// Returns what it sees of that station's settings, or throws why it is not let in.
    virtual Async<Settings> test(RemoteSettings remote) = 0;

signals:
    /// One has come, gone or been renamed.
    void changed();
};

} // namespace watchpost
