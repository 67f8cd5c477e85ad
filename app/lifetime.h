// The one way out. Every reason to quit ends here: cancel all workers, gather them under the shutdown deadline, and
// leave the event loop. The first reason is the one that counts.
#pragma once

#include "app/options.h"
#include "camera/contract/station.h"
#include "core/shutdown.h"
#include "core/task.h"

namespace watchpost {

class Lifetime final : public QObject {
    Q_OBJECT
public:
    /// Saves what is left once the workers have stopped.
    using LastWords = std::function<Async<>(ShutdownReport)>;

    explicit Lifetime(Station& station, LastWords lastWords = {})
        : station_(station), lastWords_(std::move(lastWords)) {}

    /// Spawns a worker whose error is fatal.
    void keepRunning(Name name, Async<> worker);
    /// Begins the shutdown. `failure` is empty for a quit that was asked for.
    void quit(const QString& failure = {});
    /// Ends the shutdown without waiting any longer for the workers.
    void quitNow();

    [[nodiscard]] ExitStatus status() const { return status_; }
    /// Returns the messages to print on stderr at exit.
    [[nodiscard]] const QStringList& complaints() const { return complaints_; }

signals:
    void quitting();

private:
    Async<> guard(Async<> worker);
    Async<> shutDown();

    Station& station_;
    LastWords lastWords_;
    bool quitting_ = false;
    Task<> shutdown_;
    ExitStatus status_ = ExitStatus::Clean;
    QStringList complaints_;
};

} // namespace watchpost
