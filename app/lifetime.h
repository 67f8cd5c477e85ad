// The one way out. Every reason to quit ends here: cancel all workers, gather them under the shutdown deadline, and
// leave the event loop. The first reason is the one that counts.
#pragma once

#include "app/options.h"
#include "camera/station/local_station.h"

namespace watchpost {

class Lifetime final : public QObject {
    Q_OBJECT
public:
    explicit Lifetime(LocalStation& station) : station_(station) {}

    /// Spawns a worker whose error is fatal.
    void keepRunning(Name name, Async<> worker);
    /// `failure` is empty for a quit that was asked for.
    void quit(const QString& failure = {});
    /// Leaves without waiting any longer.
    void quitNow();

    [[nodiscard]] ExitStatus status() const { return status_; }
    /// For stderr.
    [[nodiscard]] const QStringList& complaints() const { return complaints_; }

signals:
    void quitting();

private:
    Async<> guard(Async<> worker);
    Async<> shutDown();

    LocalStation& station_;
    bool quitting_ = false;
    Task<> shutdown_;
    ExitStatus status_ = ExitStatus::Clean;
    QStringList complaints_;
};

} // namespace watchpost
