#include "tests/simulation/audit/truth.h"

#include <algorithm>
#include <charconv>

namespace watchpost::audit {
namespace {

constexpr std::string_view markOpening = "<frame ";

} // namespace

std::string Frame::mark() const {
    return std::string(markOpening) + std::to_string(camera) + (stream == Stream::Main ? 'm' : 's') +
           std::to_string(captured.count()) + '>';
}

std::optional<Frame> Frame::markedIn(std::string_view bytes) {
    const std::size_t opening = bytes.find(markOpening);
    if (opening == std::string_view::npos || bytes.find('>', opening) == std::string_view::npos)
        return std::nullopt;
    bytes.remove_prefix(opening + markOpening.size());
    Time::rep captured = 0;
    std::from_chars(&bytes[2], &bytes.back(), captured);
    return Frame{bytes[0] - '0', bytes[1] == 'm' ? Stream::Main : Stream::Sub, Time(captured)};
}

Truth::Truth() {
    for (int camera = 0; camera < cameraCount; ++camera) {
        (*this)(Fact::FramePause, camera).set(-endOfTime, 500);
        (*this)(Fact::FramesInGroup, camera).set(-endOfTime, 4);
    }
    const std::initializer_list<std::pair<Fact, Time>> defaults{{Fact::PreRoll, 5s},
                                                                {Fact::PostRoll, 5s},
                                                                {Fact::ClipLength, 5min},
                                                                {Fact::Term, 30 * 24h},
                                                                {Fact::AlertAfter, 30s}};
    for (const auto& [fact, value] : defaults)
        (*this)(fact).set(-endOfTime, value.count());
}

bool Truth::anyOf(std::span<const Fact> facts, Period period, int subject) const {
    return std::ranges::any_of(facts, [&](Fact fact) { return (*this)(fact, subject).ever(period); });
}

ClockTime Truth::clockAt(Time time) const { return beginning + time.count() + (*this)(Fact::ClockOffset).at(time); }

std::optional<Time> Truth::timeOf(ClockTime reading) const {
    for (const Timeline::Stretch& offset : (*this)(Fact::ClockOffset).stretches()) {
        const Time time(reading - beginning - offset.value);
        if (time >= offset.during.from && time <= offset.during.to && hasOneReading(time))
            return time;
    }
    return std::nullopt;
}

bool Truth::hasOneReading(Time time) const {
    constexpr Time longestHeld = 70s;
    const Timeline& offsets = (*this)(Fact::ClockOffset);
    const Period own = offsets.steadyAround(time);
    return offsets.isSteady(around(time, 15s, longestHeld)) &&
           std::ranges::none_of(offsets.stretches(), [&](const Timeline::Stretch& other) {
               const Time then = time + offsets.spanAt(time) - Time(other.value);
               return other.during.from != own.from && then >= other.during.from - longestHeld &&
                      then <= other.during.to + 15s;
           });
}

bool Truth::opensAt(Fact hours, int subject, Time time) const {
    const std::int64_t minute = (*this)(hours, subject).at(time);
    return minute == 0 || (Time(clockAt(time)) - ((minute - 1) * 1min)) % 24h < shiftLength;
}

bool Truth::isOpen(Fact hours, int subject, Period period) const {
    const Timeline& schedule = (*this)(hours, subject);
    return !schedule.ever(period) ||
           (schedule.isSteady(period) && (*this)(Fact::ClockOffset).isSteady(period) && period.length() < shiftLength &&
            opensAt(hours, subject, period.from) && opensAt(hours, subject, period.to));
}

bool Truth::isClosed(Fact hours, int subject, Period period) const {
    return (*this)(hours, subject).isSteady(period) && (*this)(Fact::ClockOffset).isSteady(period) &&
           period.length() < shiftLength && !opensAt(hours, subject, period.from) &&
           !opensAt(hours, subject, period.to);
}

bool Truth::isConnected(int camera, Period period) const {
    const auto isSteady = [&](Fact fact) { return (*this)(fact, camera).isSteady(period); };
    return (*this)(Fact::Added, camera).always(period) && !(*this)(Fact::Paused, camera).ever(period) &&
           isSteady(Fact::UsesSubStream) && isSteady(Fact::CameraNumber);
}

bool Truth::isOnDuty(int camera, Period period) const {
    return isConnected(camera, period) && !(*this)(Fact::RecordsNothing, camera).ever(period) &&
           isOpen(Fact::CameraHours, camera, period);
}

bool Truth::isOffDuty(int camera, Period period) const {
    return !(*this)(Fact::Added, camera).ever(period) || (*this)(Fact::Paused, camera).always(period) ||
           (*this)(Fact::RecordsNothing, camera).always(period) || isClosed(Fact::CameraHours, camera, period);
}

Time Truth::longestPause(int camera) const {
    const bool slows = (*this)(Fact::SlowsWhenIdle, camera).at(0ms) != 0;
    return (*this)(Fact::FramePause, camera).spanAt(0ms) * (slows ? (*this)(Fact::FramesInGroup, camera).at(0ms) : 1);
}

Stream Truth::watchedStream(int camera, Time time) const {
    return (*this)(Fact::UsesSubStream, camera).at(time) != 0 ? Stream::Sub : Stream::Main;
}

bool Truth::wasDelivered(int camera, Period period, Time delay) const {
    const Stream stream = watchedStream(camera, period.from);
    const Time pause = longestPause(camera);
    Time reached = period.from;
    for (auto next = delivered.lower_bound({camera, stream, period.from}); reached < period.to; ++next) {
        if (next == delivered.end() || next->first > Frame{camera, stream, reached + pause} ||
            next->second - next->first.captured > delay)
            return false;
        reached = next->first.captured;
    }
    return true;
}

bool Truth::isPlainVisit(int camera, Time time) const {
    const Timeline& visitors = (*this)(Fact::Visitor, camera);
    if (visitors.at(time) == 0)
        return false;
    // The detector needs some frames to learn the scene, and some more for proof.
    const Time pause = (*this)(Fact::FramePause, camera).spanAt(time);
    const bool isUnheard = (*this)(Fact::UsesOwnEvents, camera).ever(around(time, 30s)) &&
                           anyOf(std::array{Fact::EventsDeaf, Fact::EventsDown}, around(time, 30s), camera);
    const Time needed = isUnheard ? 12s + (2 * longestPause(camera)) : 1s + (4 * pause);
    const Period visit = visitors.steadyAround(time);
    const Period seen{std::max(visit.from, time - needed), std::min(visit.to, time + needed)};
    const Period watched{seen.from - (6 * pause), seen.to + pause};
    return seen.length() >= needed && wasDelivered(camera, watched) && isConnected(camera, watched) &&
           (*this)(Fact::Watching).always(watched) && !(*this)(Fact::Covered, camera).ever(watched);
}

} // namespace watchpost::audit
