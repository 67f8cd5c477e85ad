// All that lies outside a station, simulated: time, chance, threads, cameras, servers and the disk. Each part behaves
// as `truth` says, and tells the audits what it sees. Make the world before the station.
#pragma once

#include "core/thread_simulation.h"
#include "tests/simulation/audit/alerts.h"
#include "tests/simulation/audit/archive.h"
#include "tests/simulation/world/cameras.h"
#include "tests/simulation/world/disk.h"
#include "tests/simulation/world/servers.h"

#include <QCryptographicHash>
#include <QRandomGenerator>

namespace watchpost::simulated {

class World {
public:
    /// The files are real, and lie in `folder`, which should be on a file system in memory.
    World(quint32 seed, const QString& folder);

    /// The station's computer has its configuration, its data folder and its state here.
    [[nodiscard]] QString home() const { return folder_ + "/home"; }
    [[nodiscard]] QString dataFolder() const { return home() + "/data"; }
    [[nodiscard]] QString spareFolder() const { return folder_ + "/spare"; }

    [[nodiscard]] Time time() const;
    [[nodiscard]] bool holds(Fact fact, int subject = 0) const { return truth(fact, subject).at(time()) != 0; }
    void set(Fact fact, int subject, std::int64_t value) { truth(fact, subject).set(time(), value); }
    /// Notes something that takes no time.
    void note(Fact fact, int subject = 0) { truth(fact, subject).hold(time(), 1ms); }
    void stepClock(Time by);

    /// These waits are for a simulated thread. Each returns false if it was stopped.
    bool pause(Time span, const std::stop_token& stop) const;
    bool pauseWhile(const std::function<bool()>& goesOn, const std::stop_token& stop) const;

    /// Adds to the trace, which is a hash of all that has happened.
    void trace(const QByteArray& line);
    [[nodiscard]] QByteArray traceHash() const { return trace_.result().toHex().left(16); }

    audit::Truth truth;
    audit::Verdict verdict;
    audit::Archive archive;
    audit::Alerts alerts{truth, verdict};
    QRandomGenerator dice;
    /// The station's process has ended. Its objects are still being taken apart, and nothing that they do counts.
    bool hasProcessEnded = false;
    bool printsTrace = false;

    Cameras cameras{*this};
    Servers servers{*this};
    Disk disk{*this};

private:
    QString folder_;
    QCryptographicHash trace_{QCryptographicHash::Md5};
    std::vector<std::shared_ptr<void>> filledSeams_;

public:
    /// It comes last, so that its threads end while the rest of the world is still there.
    ThreadSimulation simulation;

private:
    TimePoint beganAt_ = now();
};

} // namespace watchpost::simulated
