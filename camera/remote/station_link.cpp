#include "camera/remote/station_link.h"

namespace watchpost {

void keepOutOfKeyring(Access& access) {
    if (!access.password.isEmpty())
        access.keyringId.clear();
}

void putRange(QJsonObject& arguments, TimeRange range, wire::Shift shift) {
    constexpr WallTime year3000 = 32'503'680'000'000;
    arguments["from"] = isoTime(std::clamp<WallTime>(range.from - shift.wall, 0, year3000));
    arguments["to"] = isoTime(std::clamp<WallTime>(range.to - shift.wall, 0, year3000));
}

CommandResult StationLink::enqueue(ApiRequest command) {
    refusal.clear();
    if (!commands.trySend(std::move(command)))
        return {CommandResult::Kind::Busy, "the station has not yet taken the earlier changes"};
    return {};
}

void StationLink::require() const {
    if (!up_)
        throw Unreachable(Fault::Step::Connection, "the station cannot be reached: " +
                                                       (problem_.isEmpty() ? "it has not answered yet" : problem_));
}

void StationLink::noteUp() {
    up_ = true;
    problem_.clear();
}

void StationLink::noteLost(const QString& reason) {
    up_ = false;
    problem_ = reason;
    for (Timeout* call : running_)
        call->expireNow(Cause::Failure);
}

void StationLink::noteChangeAnswered(bool taken) {
    --changesOnTheirWay;
    changesRefused_ += taken ? 0 : 1;
    changeAnswered_.notifyAll();
}

/// A call such as `deleteNow` means the settings that this window shows, so it must not overtake them.
Async<> StationLink::awaitChanges() {
    const int refusedBefore = changesRefused_;
    while (changesOnTheirWay > 0)
        co_await changeAnswered_.wait("the change of settings");
    if (changesRefused_ != refusedBefore)
        throw BadRequest("the station has not taken the new settings, so nothing more is done");
}

} // namespace watchpost
