#include "tests/simulation/audit/archive.h"

namespace watchpost::audit {
namespace {

/// An edit of the file is in use after this time, and a round of deleting has begun since.
constexpr Time timeToAdopt = 10s;
constexpr Time timeToReload = 2s;
constexpr Time noticePeriod = 24h;

} // namespace

std::string describe(const Frame& frame) {
    return std::string(cameraNames.at(frame.camera)) + "'s frame of " + inSeconds(frame.captured);
}

bool Archive::stands(const Protection& protection, Time time) const {
    const Period since{protection.during.from, time};
    const bool lostBothRecords = truth_(Fact::IndexLost).ever(since) && truth_(Fact::ProtectionFileLost).ever(since);
    return time > protection.during.from && time < protection.during.to && !lostBothRecords;
}

bool Archive::isProtected(const Frame& frame, Time now) const {
    return std::ranges::any_of(protections, [&](const Protection& one) {
        return one.camera == frame.camera && frame.captured >= one.footage.from &&
               frame.captured <= one.footage.to - 50ms && stands(one, now) && truth_.hasOneReading(frame.captured);
    });
}

Time Archive::agreedTerm(const std::function<Time(Time)>& termAt, Time since, Time now) const {
    const Timeline& watching = truth_(Fact::Watching);
    Time term = std::min(termAt(now), termAt(now - timeToReload));
    if (truth_.anyOf(diskTroubles, {now - 30s, now})) // An edit may still be waiting for the disk.
        term = std::min(term, termAt(now - 30s));
    for (const Period& run : watching.periods()) {
        std::vector<Time> moments{std::max(run.from, since)};
        for (const Period& edit : truth_(Fact::Edited).periods())
            moments.push_back(std::max(edit.from, moments.front()));
        for (const Time moment : moments) {
            const Period held{moment, moment + timeToAdopt};
            const bool wasAdopted =
                held.to <= std::min(run.to, now) && !truth_(Fact::Edited).ever({moment + 1ms, held.to}) &&
                !truth_.anyOf(diskTroubles, {held.from - 30s, held.to}) && !truth_(Fact::StateDamaged).ever(held);
            const bool wasGivenUp =
                truth_.anyOf(std::array{Fact::Agreed, Fact::RulesLost, Fact::Replaced}, {moment, now}) ||
                watching.total({moment, now}) > noticePeriod - 1min;
            if (wasAdopted && !wasGivenUp)
                term = std::max(term, termAt(moment));
        }
    }
    return term;
}

Time Archive::termOf(const Frame& frame, Time since, Time now) const {
    const int camera = frame.camera;
    const bool wasBlind = truth_(Fact::Covered, camera).always(around(frame.captured, 15s)) &&
                          truth_.wasDelivered(camera, around(frame.captured, 20s)) &&
                          truth_(Fact::Watching).always(around(frame.captured, 20s));
    const bool matters = truth_.isPlainVisit(camera, frame.captured) || wasBlind;
    const auto termAt = [&](Time time) {
        const Time term = truth_(Fact::Term).spanAt(time);
        const Time quiet = truth_(Fact::QuietTerm).spanAt(time);
        return quiet == 0ms || (matters && quiet < term) ? term : quiet;
    };
    if (truth_(Fact::Added, camera).always({since, now}))
        return agreedTerm(termAt, since, now);
    // A camera that has been removed keeps the term that it had.
    Time term = termAt(frame.captured - timeToAdopt);
    for (const Period& edit : truth_(Fact::Edited).periods())
        term = std::min(term, termAt(edit.from));
    return term;
}

Time Archive::believableAge(const Frame& frame, Time now) const {
    Time age = now - frame.captured;
    const bool isDatedByName = truth_.anyOf(indexLosses, {frame.captured, now}) ||
                               truth_.anyOf(crashes, {frame.captured, now}) ||
                               truth_.anyOf(diskTroubles, {frame.captured, now});
    const std::vector<Timeline::Stretch>& offsets = truth_(Fact::ClockOffset).stretches();
    for (std::size_t index = 1; index < offsets.size(); ++index) {
        const Time stepped = offsets[index].during.from;
        const Time step(offsets[index].value - offsets[index - 1].value);
        const bool wasSeen = truth_(Fact::Watching).always(around(stepped, 1s, timeToAdopt)) && !isDatedByName;
        if (stepped >= frame.captured && step > 0ms && !wasSeen)
            age += step;
    }
    return age;
}

std::vector<Archive::Cause> Archive::lacksOfRoom(Time now, std::int64_t freeBytes) const {
    constexpr std::int64_t block = 4096;
    // The station counts a file that somebody else has deleted until it has looked.
    std::int64_t used = truth_(Fact::FileTaken).ever({now - 6s, now}) ? bytesTaken_ : 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(clipFolder_))
        used += entry.is_regular_file() ? static_cast<std::int64_t>(entry.file_size()) + block : 0;
    const auto isOver = [&](Time time) {
        const std::int64_t most = truth_(Fact::MostKilobytes).at(time) * 1000;
        return most > 0 && used > most;
    };
    std::vector<Cause> lacks;
    if (isOver(now) || isOver(now - timeToAdopt))
        lacks.push_back(Cause::Size);
    const bool hasJustBeenFreed = truth_.anyOf(std::array{Fact::DiskSlow, Fact::DiskHung}, {now - 1min, now}) &&
                                  truth_(Fact::DiskCrowded).ever({now - 5min, now});
    if (freeBytes < bytesKeptFree * 11 / 10 || hasJustBeenFreed)
        lacks.push_back(Cause::Room);
    return lacks;
}

void Archive::checkSentBeforeDeletion(const Frames& clip, Time now) {
    const Period since{clip.begin()->captured - timeToAdopt, now};
    for (int server = 0; server < uplinkCount; ++server) {
        const bool wasQueued = truth_(Fact::UplinkAdded, server).always(since) && !truth_.anyOf(indexLosses, since);
        if (wasQueued && !everSent.at(server).contains(*clip.begin()))
            verdict_.fail("a clip that waits for an uplink is not deleted for its age",
                          describe(*clip.begin()) + " never reached " + serverNames.at(server));
    }
}

void Archive::checkDeletion(const std::string& path, Time now, std::int64_t freeBytes) {
    const std::map<std::string, Frames>& clips = disk.clips();
    if (!clips.contains(path) || clips.at(path).empty())
        return;
    const Frames& clip = clips.at(path);
    Frames lost = clip;
    for (const auto& other : clips) {
        if (other.first != path)
            std::erase_if(lost, [&](const Frame& frame) { return other.second.contains(frame); });
    }
    if (lost.empty())
        return;
    if (lost.size() < clip.size() && truth_(Fact::QuietTerm).ever(upTo(now)))
        verdict_.reach("a clip is cut down to its events");

    std::vector<Cause> causes = lacksOfRoom(now, freeBytes);
    const Time closed = clip.rbegin()->captured + 1min;
    const auto tooYoung = std::ranges::find_if(lost, [&](const Frame& frame) {
        return believableAge(frame, now) + 1s < termOf(frame, std::min(closed, now), now);
    });
    if (tooYoung != lost.end() && causes.empty())
        verdict_.fail("nothing is deleted before its term", describe(*tooYoung) + " was deleted at " + inSeconds(now));
    if (causes.empty())
        checkSentBeforeDeletion(clip, now);
    verdict_.reach(causes.empty() ? "a clip is deleted for its age" : "a clip is deleted for lack of room");
    if (tooYoung == lost.end())
        causes.push_back(Cause::Age);
    for (const Frame& frame : lost) {
        if (isProtected(frame, now))
            verdict_.fail("nothing protected is deleted", describe(frame) + " was deleted at " + inSeconds(now));
    }
    if (std::ranges::count(causes, Cause::Room) > 0)
        firstDeletionForRoom = std::min(firstDeletionForRoom, now);
    for (const Cause cause : causes)
        gone[cause].insert(lost.begin(), lost.end());
}

void Archive::checkDeletionOnServer(int server, const std::string& path, Time now) {
    std::map<std::string, Copy>& copies = servers.at(server);
    const auto deleted = copies.extract(path);
    if (!deleted || deleted.mapped().frames.empty())
        return;
    verdict_.reach(isLivePart(path) ? "a live part is deleted" : "an uplink's clip is deleted for its age");
    const auto termAt = [&](Time time) {
        const Time term = truth_(Fact::UplinkTerm, server).spanAt(time);
        return truth_(Fact::UplinkAdded, server).at(time) == 0 ? 0ms : term == 0ms ? endOfTime : term;
    };
    // The server may have lost the whole clip since it confirmed it.
    const bool mayHaveLostClip = truth_.anyOf(std::array{Fact::LostFiles, Fact::Tearing},
                                              {deleted.mapped().frames.begin()->captured, now}, server);
    const Time term = agreedTerm(termAt, std::min(deleted.mapped().stored + timeToAdopt, now), now);
    const std::string when = " was deleted on " + std::string(serverNames.at(server)) + " at " + inSeconds(now);
    for (const Frame& frame : deleted.mapped().frames) {
        const Period near = around(frame.captured, isLivePart(path) ? 1500ms + truth_.longestPause(frame.camera) : 0ms);
        const auto holdsIt = [&](const auto& copy) { return hasFrame(copy.second.frames, frame.camera, near); };
        // A live copy may have a longer pre-roll than its clip.
        const bool isSpare =
            isLivePart(path) && (mayHaveLostClip || !truth_.isPlainVisit(frame.camera, frame.captured));
        if (isSpare || std::ranges::any_of(copies, holdsIt))
            continue;
        if (isProtected(frame, now - 1min) && isProtected(frame, now))
            verdict_.fail("nothing protected is deleted on an uplink", describe(frame) + when);
        if (believableAge(frame, now) + 1s < term)
            verdict_.fail("nothing is deleted on an uplink before its term", describe(frame) + when);
    }
}

void Archive::noteTaken(const std::string& path, Cause cause) {
    const Frames& frames = disk.clips().at(path);
    bytesTaken_ += static_cast<std::int64_t>(std::filesystem::file_size(path));
    gone[cause].insert(frames.begin(), frames.end());
}

void Archive::noteSent(int server, const std::string& path, std::string_view bytes) {
    if (isClip(path))
        everSent.at(server).merge(framesIn(bytes));
    else if (const std::optional<Frame> picture = Frame::markedIn(bytes))
        everSent.at(server).insert(*picture);
}

void Archive::noteStored(int server, const std::string& path, std::string_view bytes, Time now) {
    if (!isClip(path)) {
        const std::optional<Frame> picture = Frame::markedIn(bytes);
        if (picture && isLivePart(path))
            livePictures.insert(*picture);
        for (int camera = 0; camera < cameraCount && !picture && isLivePart(path); ++camera) {
            if (path.find(std::string("/") + cameraNames.at(camera) + '/') != std::string::npos)
                unmarkedLivePictures.insert({camera, Stream::Main, now});
        }
        return;
    }
    Copy copy{framesIn(bytes), now};
    const bool wasSent = !copy.frames.empty() && everSent.at(server).contains(*copy.frames.rbegin());
    if (wasSent && !servers.at(server).contains(path) && truth_(Fact::UplinkLive, server).at(now) == 0)
        verdict_.reach("a lost file is sent again");
    servers.at(server)[path] = std::move(copy);
}

std::optional<std::string> Archive::overdue(Time now) {
    if (truth_(Fact::ClockOffset).ever(upTo(now))) // In doubt about the time, the station keeps.
        return std::nullopt;
    const Time term = std::max(truth_(Fact::Term).spanAt(now), truth_(Fact::QuietTerm).spanAt(now));
    for (const auto& [path, frames] : disk.clips()) {
        if (frames.empty() || now - frames.rbegin()->captured < term + 30s)
            continue;
        const Frame& first = *frames.begin();
        if (truth_(Fact::DiskHung).ever(around(frames.rbegin()->captured, 10s))) // Its term begins when it is closed.
            continue;
        const auto touchesClip = [&](const Protection& one) {
            return one.camera == first.camera && one.footage.to > first.captured - 5s &&
                   one.footage.from < frames.rbegin()->captured + 5s;
        };
        if (truth_(Fact::Added, first.camera).at(now) != 0 && std::ranges::none_of(protections, touchesClip))
            return path;
    }
    return std::nullopt;
}

std::optional<std::string> Archive::missingOn(int server, Time madeBefore, Time now) {
    const Time term = truth_(Fact::UplinkTerm, server).spanAt(now);
    // A file that the server has lost twice is asked about ever more rarely.
    const auto timesOf = [&](Fact fact) { return truth_(fact, server).periods().size(); };
    if (timesOf(Fact::LostFiles) + timesOf(Fact::Swallowing) + timesOf(Fact::Denying) > 1)
        return std::nullopt;
    Frames there;
    for (const auto& [path, copy] : servers.at(server))
        there.insert(copy.frames.begin(), copy.frames.end());
    for (const auto& [path, frames] : disk.clips()) {
        if (frames.empty())
            continue;
        const Frame& last = *frames.rbegin();
        const bool isKept = std::ranges::any_of(frames, [&](const Frame& one) { return isProtected(one, now); });
        if (isKept && believableAge(last, now) > truth_(Fact::Term).spanAt(now) + 1min)
            verdict_.reach("a protected clip outlives its term");
        const bool isWithinTerm = truth_(Fact::UplinkTerm, server).isSteady({last.captured, now}) &&
                                  (term == 0ms || believableAge(last, now) < term - 1min);
        if ((isKept || isWithinTerm) && last.captured < madeBefore && !there.contains(last))
            return path;
    }
    return std::nullopt;
}

} // namespace watchpost::audit
