#include "tests/simulation/audit/ledger.h"

namespace watchpost::audit {
namespace {

/// A camera is live again this long after its trouble: a stalled connection's wait, the back-off and the start-up.
constexpr Time timeToReconnect = 45s;
/// The ledger may forget what is this old.
constexpr Time ledgerTerm = 60 * 24h;

/// One second of one camera, and what the ledger says of it.
class Second {
public:
    struct Files {
        Frames onDisk;
        Frames onServers;
        const Archive& archive;
    };

    Second(const Truth& truth, const Files& files, const LedgerLine& line, int camera, Time time, Time now)
        : truth_(truth), files_(files), line_(line), camera_(camera), time_(time), now_(now),
          near_(around(time, truth.longestPause(camera) + 1s)) {
        // A first frame that comes alone is dated by its arrival, however long the camera has held it.
        if (of(Fact::OpensWithBurst).at(time) != 0 && of(Fact::SlowsWhenIdle).at(time) != 0)
            near_.from -= truth.longestPause(camera);
    }

    /// Returns the promise that the line breaks, or else nothing.
    [[nodiscard]] const char* brokenPromise() const {
        if (line_.to - line_.from < 800) // The ledger is one of seconds.
            return nullptr;
        if (line_.state == "recorded")
            return isRecordedTruly() ? nullptr : "a second is recorded only if a file has its frames";
        if (line_.state != "idle" && line_.to - line_.from < 15'000 && isLearningRhythm())
            return nullptr;
        if (isInFile())
            return "a second that is in a file is recorded";
        if (line_.state == "idle")
            return whyNotIdle();
        if (line_.state == "deleted")
            return isDeletedTruly() ? nullptr : "deleted names the true cause";
        // A new index knows only what the files and the backup say, and has no better word for the rest.
        if ((line_.state == "not_running" || line_.state == "fault") && wasIndexLostSince())
            return nullptr;
        if (line_.state == "not_running")
            return whyNotAbsent();
        // A computer that stands still as it wakes notices its sleep that much later.
        const Time noticedLate =
            truth_(Fact::Asleep).at(time_) != 0 ? truth_(Fact::StoodStill).total({time_, now_}) : 0s;
        if (!truth_(Fact::Watching).ever(around(time_, 6s + noticedLate)))
            return "a second in which the station did not run is not_running";
        if (line_.state == "blind")
            return of(Fact::Covered).ever(around(time_, 10s + truth_.longestPause(camera_), 2s))
                       ? nullptr
                       : "a second is blind only if the camera was";
        if (line_.state == "off")
            return truth_.isOnDuty(camera_, around(time_, editLag(), 3s))
                       ? "a second is off only if the settings said so"
                       : nullptr;
        if (line_.state == "lost")
            return whyNotLost();
        return isFaultTruly() ? nullptr : "a second is a fault only if the computer had one";
    }

private:
    [[nodiscard]] const Timeline& of(Fact fact) const { return truth_(fact, camera_); }
    [[nodiscard]] bool says(std::string_view words) const { return line_.reason.find(words) != std::string::npos; }
    [[nodiscard]] bool diskWasUnwell(Time before, Time after) const {
        return truth_.anyOf(diskTroubles, around(time_, before, after));
    }
    [[nodiscard]] bool isLeftToCamera() const { return of(Fact::UsesOwnEvents).ever(around(time_, 15s)); }
    /// Until a camera has shown its idle rate, the station takes each pause for a hole.
    [[nodiscard]] bool isLearningRhythm() const {
        const Period before = around(time_, 5s + (5 * truth_.longestPause(camera_)), 1s);
        return of(Fact::SlowsWhenIdle).at(time_) != 0 &&
               (!truth_.wasDelivered(camera_, before, 400ms) || of(Fact::Visitor).ever(before) ||
                of(Fact::MainStreamDown).ever({before.from - timeToReconnect, before.to}) ||
                !truth_.isConnected(camera_, before) || !truth_(Fact::Watching).always(before));
    }
    [[nodiscard]] Time editLag() const {
        return diskWasUnwell(30s, 0s) || truth_(Fact::StoodStill).ever(around(time_, 30s, 0s)) ? 30s : 3s;
    }

    [[nodiscard]] bool wasIndexLostSince() const {
        const Timeline& watching = truth_(Fact::Watching);
        const Time earlier = (watching.at(time_) != 0 ? time_ : watching.steadyAround(time_).from) - 30s;
        const Time since = watching.at(earlier) != 0 ? earlier : watching.steadyAround(earlier).from;
        return truth_.anyOf(indexLosses, {since, now_});
    }

    [[nodiscard]] bool hasArrived(Period captured) const {
        return std::ranges::any_of(std::array{Stream::Main, Stream::Sub}, [&](Stream stream) {
            const auto next = truth_.delivered.lower_bound({camera_, stream, captured.from});
            return next != truth_.delivered.end() && next->first <= Frame{camera_, stream, captured.to};
        });
    }

    [[nodiscard]] bool isRecordedTruly() const {
        if (hasFrame(line_.where.empty() ? files_.onDisk : files_.onServers, camera_, near_))
            return true;
        const bool mayBePictured = hasFrame(files_.archive.unmarkedLivePictures, camera_, around(time_, 1s, 2min));
        if (!line_.where.empty() && mayBePictured && hasArrived(near_))
            return true;
        // The station finds out only by and by that a server has lost a file, or notes its own deletion there late.
        const bool mayBeUnnoted =
            truth_.anyOf(diskTroubles, {now_ - 3min, now_}) || truth_.anyOf(indexLosses, {time_, now_});
        for (int server = 0; server < uplinkCount && !line_.where.empty(); ++server) {
            const bool mayBeLost =
                truth_.anyOf(std::array{Fact::LostFiles, Fact::Swallowing, Fact::Tearing}, {time_, now_}, server);
            if ((mayBeLost || mayBeUnnoted) && hasFrame(files_.archive.everSent.at(server), camera_, near_))
                return true;
        }
        return false;
    }

    [[nodiscard]] bool isInFile() const {
        // JPEG has no timestamps, so a short stall leaves its pictures dated late.
        if (of(Fact::SendsJpeg).at(time_) != 0 && !truth_.wasDelivered(camera_, around(time_, 2s), 400ms))
            return false;
        if (truth_.anyOf(crashes, around(time_, 1500ms)))
            return false;
        const Time pause = of(Fact::FramePause).spanAt(time_);
        for (Time from = time_ - 1500ms; from < time_ + 1500ms; from += pause) {
            if (!hasFrame(files_.onDisk, camera_, {from, from + pause - 1ms}))
                return false;
        }
        return true;
    }

    [[nodiscard]] const char* whyNotIdle() const {
        // A camera's own silence vouches for the frames before a connection's first keyframe too.
        const Time longestGroup =
            isLeftToCamera() ? of(Fact::FramePause).spanAt(time_) * of(Fact::FramesInGroup).at(time_) : 0s;
        // Only the pre-roll makes up for a camera that has wrongly said nothing.
        const bool lacksPreRoll = isLeftToCamera() && of(Fact::EventsDeaf).at(time_) != 0 && diskWasUnwell(0s, 20s);
        const bool mayBeUnsaved = truth_.anyOf(crashes, around(time_, 0s, 6s)) || lacksPreRoll;
        if (!hasArrived({near_.from, near_.to + longestGroup}))
            return "a second is idle only if its video arrived";
        // The detector may miss a moment of a visit, which a clip's post-roll covers.
        const bool isLong = truth_.clockAt(time_ - 1500ms) >= line_.from && truth_.clockAt(time_ + 1500ms) < line_.to;
        if (isLong && truth_.isPlainVisit(camera_, time_ - 1s) && truth_.isPlainVisit(camera_, time_ + 1s) &&
            !mayBeUnsaved && truth_.isOnDuty(camera_, around(time_, editLag(), 3s)))
            return "a second with a visitor is not idle";
        const Period confirmed = around(time_, 25s);
        if (of(Fact::Covered).always(around(time_, 7s, 20s)) && truth_.wasDelivered(camera_, confirmed, 1s) &&
            truth_.isOnDuty(camera_, confirmed) && truth_(Fact::Watching).always(around(time_, 30s)) &&
            !diskWasUnwell(0s, 30s))
            return "a second in which the camera was blind is not idle";
        const Period set = around(time_, editLag(), 3s);
        if (truth_.isOffDuty(camera_, set) || of(Fact::RecordsAlways).always(set))
            return "a second is idle only if the camera records on motion";
        return nullptr;
    }

    [[nodiscard]] bool isDeletedTruly() const {
        using enum Archive::Cause;
        const auto wentBy = [&](Archive::Cause cause) {
            const auto frames = files_.archive.gone.find(cause);
            return frames != files_.archive.gone.end() && hasFrame(frames->second, camera_, near_);
        };
        if (says("nothing happened") && truth_.isPlainVisit(camera_, time_ - 1s) &&
            truth_.isPlainVisit(camera_, time_ + 1s))
            return false;
        if (says("keep_days") || says("nothing happened"))
            return wentBy(Age);
        if (says("max_gb"))
            return wentBy(Size);
        if (says("min_free_gb"))
            return wentBy(Room);
        if (says("had not left the computer"))
            return truth_(Fact::Replaced).ever({time_, now_});
        if (says("index has lost"))
            return truth_.anyOf(indexLosses, upTo(now_)) || truth_(Fact::PowerCut).ever({time_, time_ + 15s});
        // A reason that a disk in trouble could not take is lost when the station stops.
        const Time lastStart = truth_(Fact::Watching).periods().back().from;
        const bool mayBeUnnoted = files_.archive.firstDeletionForRoom < lastStart;
        return wentBy(Taken) || (mayBeUnnoted && wentBy(Room));
    }

    [[nodiscard]] const char* whyNotAbsent() const {
        const Timeline& watching = truth_(Fact::Watching);
        // The last seconds before a stop, which the camera had not yet vouched for, count with the stop.
        const Time toNoticeStall = watching.always(around(time_, 15s, 0s)) ? 2s : 12s; // A new connection gets longer.
        const Time stalling = truth_.anyOf(cameraTroubles, near_, camera_) ? toNoticeStall : 0s;
        const Time unheard = isLeftToCamera() || isLearningRhythm() ? 15s : stalling;
        if (says("connecting")) {
            const Period before = around(time_, editLag() + 15s + (2 * truth_.longestPause(camera_)),
                                         2s + unheard + truth_.longestPause(camera_));
            return watching.always(before) && truth_.isOnDuty(camera_, before) && !truth_(Fact::StoodStill).ever(before)
                       ? "the station is connecting only after a start or an edit"
                       : nullptr;
        }
        if (says("next keyframe")) {
            const Time group = of(Fact::FramePause).spanAt(time_) * of(Fact::FramesInGroup).at(time_);
            return truth_.isOnDuty(camera_, around(time_, editLag() + group, 0s))
                       ? "a keyframe is awaited only after recording is switched on"
                       : nullptr;
        }
        // A power cut takes more of a clip that holds no event, and a disk in trouble takes the ledger's last rows.
        const Period run = watching.steadyAround(time_);
        const Period end = around(watching.at(time_) != 0 ? run.to : run.from, 1s, 5s);
        const bool wasUnsaved = truth_.anyOf(diskTroubles, {std::min(time_, end.from) - 30s, end.to});
        // What a kill has left unsynced is still at the mercy of a power cut soon afterwards.
        // So is what a sleep has left unsynced, until the first save after it.
        const Time awake = truth_(Fact::Asleep).ever(end) ? watching.steadyAround(run.to + 1ms).to + 2s : end.to;
        const Period exposed{end.from, std::max(awake, end.to + (truth_(Fact::Killed).ever(end) ? 30s : 0s))};
        const Time slack = truth_(Fact::PowerCut).ever(exposed) ? 15s : truth_(Fact::Killed).ever(end) ? 5s : 1s;
        if (watching.always(around(time_, truth_(Fact::Asleep).ever({time_ - 3s, time_}) ? 3s : 1s,
                                   slack + unheard + truth_.longestPause(camera_))) &&
            !wasUnsaved && !truth_(Fact::StoodStill).ever(around(time_, 1s, 15s)))
            return "a second in which the station ran is not not_running";
        if (!watching.ever(upTo(time_)) || wasUnsaved || truth_(Fact::StoodStill).ever(around(time_, 20s)) ||
            !watching.isSteady(around(time_, 2s)) || watching.steadyAround(end.from).length() < 15s ||
            truth_(Fact::ClockOffset).ever(upTo(now_)))
            return nullptr;
        const Time absent = watching.at(time_) != 0 ? run.to + 1ms : time_;
        return namesCauseOfAbsence(absent, end) ? nullptr : "not_running names the true cause";
    }

    [[nodiscard]] bool namesCauseOfAbsence(Time absent, Period endOfRun) const {
        if (says("shut down"))
            return truth_(Fact::ShutDown).ever(endOfRun);
        if (!says("a crash"))
            return says("asleep") && truth_(Fact::Asleep).ever(endOfRun);
        // A crash just after waking comes before the sleep has been noted.
        const Time woken = truth_(Fact::Asleep).steadyAround(absent).to;
        return truth_.anyOf(crashes, endOfRun) ||
               (truth_(Fact::Asleep).at(absent) != 0 && truth_.anyOf(crashes, around(woken, 5s)));
    }

    [[nodiscard]] const char* whyNotLost() const {
        const Period before = around(time_, timeToReconnect, 3s);
        const bool wasRefused = of(Fact::Rebooting).ever(before) || of(Fact::MainStreamDown).ever(before) ||
                                of(Fact::ServesOneClient).ever(before);
        const bool isOfMainStream = says("main stream");
        if (isOfMainStream && of(Fact::RecordsNothing).always(around(time_, editLag(), 3s)))
            return "a main stream that is not needed is not lost";
        // After an edit, a camera waits for its first keyframe again.
        if (!truth_.isConnected(camera_, around(time_, 10s, isLeftToCamera() ? 15s : 3s)))
            return nullptr;
        if (!truth_.anyOf(cameraTroubles, before, camera_) && !of(Fact::MainStreamDown).ever(before) &&
            !of(Fact::SlowsWhenIdle).ever(before) && !truth_(Fact::Asleep).ever(before) &&
            !truth_(Fact::StoodStill).ever(before))
            return "a second is lost only if the camera had trouble";
        if (!isOfMainStream && truth_.wasDelivered(camera_, around(time_, 4s + truth_.longestPause(camera_)), 400ms) &&
            !of(Fact::SlowsWhenIdle).ever(before) && !diskWasUnwell(30s, 0s))
            return "a second whose video arrived in time is not lost";
        if (((says("refused") || says("closed")) && !wasRefused) ||
            (isOfMainStream && !of(Fact::UsesSubStream).ever(before)))
            return "lost names the true cause";
        return nullptr;
    }

    [[nodiscard]] bool isFaultTruly() const {
        if (truth_(Fact::StoodStill).ever(around(time_, 3s)))
            return true;
        if (says("switched off") && !truth_.isOnDuty(camera_, around(time_, editLag(), 17s)))
            return true;
        // A stop or an edit may come before the wait for a camera's own verdict has turned into a doubt.
        const Period awaited = around(time_, 0s, 20s);
        if (isLeftToCamera() &&
            (!truth_(Fact::Watching).always(awaited) || !truth_.isOnDuty(camera_, around(time_, 3s, 20s))))
            return true;
        // A slow camera's clip that is found after a crash does not say for how long its last frame stood.
        if (Time(line_.to - line_.from) < truth_.longestPause(camera_) && truth_.anyOf(crashes, {time_, now_}))
            return true;
        if (says("stood still"))
            return false;
        // The frames that a failed clip or a crash has taken may be a pre-roll, and so lie before the trouble.
        const Time held = 25s + truth_(Fact::PreRoll).spanAt(time_);
        return diskWasUnwell(45s, held) || truth_(Fact::FileTaken).ever(around(time_, 45s, 5min)) ||
               truth_(Fact::StateDamaged).ever(around(time_, 45s, 0s)) ||
               truth_.anyOf(crashes, around(time_, 0s, held));
    }

    const Truth& truth_;
    const Files& files_;
    const LedgerLine& line_;
    int camera_;
    Time time_;
    Time now_;
    Period near_; ///< A frame within this period is evidence for the second.
};

/// Returns every second in which the station ran, and some of each absence.
std::vector<Time> timesToCheck(const Truth& truth, Time until) {
    constexpr Time margin = 10s;
    std::vector<Time> times;
    Time reached = 0ms;
    for (const Period& run : truth(Fact::Watching).periods()) {
        times.push_back((reached + run.from) / 2);
        for (reached = std::max(reached, run.from - margin); reached < std::min(run.to + margin, until); reached += 1s)
            times.push_back(reached);
    }
    const Time forgotten =
        until - ledgerTerm +
        Time(truth(Fact::ClockOffset).most(upTo(until)) - truth(Fact::ClockOffset).least(upTo(until)));
    std::erase_if(times, [&](Time time) { return time >= until || time < forgotten || !truth.hasOneReading(time); });
    return times;
}

} // namespace

const LedgerLine& Ledger::at(int camera, ClockTime time) const {
    const std::vector<LedgerLine>& lines = cameras.at(camera);
    return lines.at(std::ranges::upper_bound(lines, time, {}, &LedgerLine::to) - lines.begin());
}

void checkLedger(const Ledger& ledger, const Truth& truth, Archive& archive, Time until, Verdict& verdict) {
    Second::Files files{archive.disk.frames(), archive.livePictures, archive};
    for (const auto& server : archive.servers) {
        for (const auto& [path, copy] : server)
            files.onServers.insert(copy.frames.begin(), copy.frames.end());
    }
    for (const Time time : timesToCheck(truth, until)) {
        for (int camera = 0; camera < cameraCount; ++camera) {
            const LedgerLine& line = ledger.at(camera, truth.clockAt(time));
            if (const char* promise = Second(truth, files, line, camera, time, until + 1min).brokenPromise()) {
                verdict.fail(promise, std::string(cameraNames.at(camera)) + " at " + inSeconds(time) + " reads " +
                                          line.state + ' ' + line.reason + line.where);
                return;
            }
            if (line.state == "blind" || line.state == "deleted" || line.state == "fault" || line.state == "lost")
                verdict.reach("the ledger says " + line.state);
            if (!line.where.empty())
                verdict.reach("the ledger says that only an uplink has it");
        }
    }
}

} // namespace watchpost::audit
