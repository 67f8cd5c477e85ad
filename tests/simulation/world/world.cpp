#include "tests/simulation/world/world.h"

#include "camera/base/randomness.h"
#include "core/thread_condition.h"

#include <QDir>

#include <iostream>

namespace watchpost::simulated {

World::World(quint32 seed, const QString& folder)
    : archive(truth, verdict, (folder + "/home/data/cameras").toStdString()), dice(seed), folder_(folder) {
    QDir().mkpath(home());
    disk.mount(home());
    simulation.clock().setDate(VirtualClock::Date(Time(audit::Truth::beginning)));
    filledSeams_ = {randomSeam.fill([this]() -> QRandomGenerator& { return dice; }),
                    cameraSeam.fill(std::bind_front(&Cameras::film, &cameras)),
                    serverSeam.fill(std::bind_front(&Servers::answer, &servers)),
                    roomSeam.fill(std::bind_front(&Disk::room, &disk)),
                    mountSeam.fill([](const QString&) { return QString("/"); })};
}

Time World::time() const { return std::chrono::floor<Time>(now() - beganAt_ + simulation.clock().suspendedFor()); }

void World::stepClock(Time by) {
    set(Fact::ClockOffset, 0, truth(Fact::ClockOffset).at(time()) + by.count());
    simulation.clock().setDate(simulation.clock().date() + by);
}

bool World::pause(Time span, const std::stop_token& stop) const { return pauseUntil(now() + span, stop); }

bool World::pauseWhile(const std::function<bool()>& goesOn, const std::stop_token& stop) const {
    while (goesOn() && !hasProcessEnded && pause(200ms, stop)) {
    }
    return !stop.stop_requested();
}

void World::trace(const QByteArray& line) {
    if (hasProcessEnded)
        return;
    trace_.addData(QByteArray::number(qint64{time().count()}) + line);
    if (printsTrace)
        std::cerr << audit::inSeconds(time()) << '\t' << line.constData() << '\n';
}

} // namespace watchpost::simulated
