// Made-up lives of an archive, on a virtual clock. The judge knows the true time, and sees only what is deleted and
// whether a notice is on show.
#include "camera/retention/retention.h"
#include "tests/support/seeds.h"

namespace watchpost::test {
namespace {

constexpr qint64 anHour = 3'600'000;
constexpr qint64 aDay = 24 * anHour;
constexpr qint64 beginning = 1'800'000'000'000;
constexpr qint64 clipBytes = 10'000'000;
const std::array<QString, 2> cameraNames{"Porch", "Yard"};

struct TrueFile {
    StoredFile stored;
    std::size_t camera = 0;
    qint64 finished = 0;     ///< By the true time.
    qint64 knownSince = 0;   ///< By the running time.
    qint64 excusedError = 0; ///< How much older a wrong clock may have made it seem.
    std::optional<qint64> ageWhenRestored;
    bool isProtected = false;
};

/// What the judge remembers of one round.
struct Seen {
    qint64 running = 0;
    bool notice = false;
    std::array<Term, 2> wanted{};
};

struct Lie {
    qint64 running = 0;
    qint64 size = 0;
};

class ArchiveLife final : public Inventory {
public:
    explicit ArchiveLife(int seed) : dice_(seed), capacity_(dice_.oneOf<qint64>({30, 60, 400}) * clipBytes) {
        chooseRules(true);
        start();
    }

    void live() {
        for (int step = 0; step < 30 && !testing::Test::HasFailure(); ++step) {
            happen();
            run(dice_.oneOf({anHour / 6, 2 * anHour, 8 * anHour, 20 * anHour}));
        }
    }

    /// Every file that is overdue now must go, on a machine that runs all the time or only now and then.
    void expectOverdueFilesToGo() {
        chooseRules(true);
        std::set<qint64> overdue;
        for (const TrueFile& file : files_) {
            const qint64 age = lies_.empty() && !clockWasWrong_ ? time_ - file.finished : running_ - file.knownSince;
            if (age > rules_.termOf(cameraNames.at(file.camera)))
                overdue.insert(file.stored.id);
        }
        const bool partTime = dice_.oneIn(2);
        for (int shift = 0; shift < 8; ++shift) {
            run(8 * anHour);
            if (partTime)
                restart(48 * anHour, 0);
        }
        for (const TrueFile& file : files_)
            EXPECT_TRUE(!overdue.contains(file.stored.id) || isProtected(file))
                << "file " << file.stored.id << " stays";
    }

    int deletedForAge = 0;
    int deletedForSpace = 0;
    int roundsWithNotice = 0;

private:
    void happen() {
        const auto wrongBy = [this] {
            return dice_.oneOf({-400 * aDay, -5 * anHour, 5 * anHour, 3 * aDay, 400 * aDay});
        };
        switch (dice_.between(0, 17)) {
        case 0:
            return chooseRules(true);
        case 1: // Another configuration, which may name no camera at all.
            chooseRules(false);
            return restart(1000, 0);
        case 2:
        case 3:
            return restart(dice_.oneOf({anHour / 60, 12 * anHour, 3 * aDay, 40 * aDay}), 0);
        case 4:
            return restart(dice_.oneOf({anHour, 3 * aDay}), dice_.oneIn(2) ? wrongBy() : -clockError_);
        case 5:
            return stepClock(dice_.oneIn(2) ? wrongBy() : -clockError_);
        case 6:
            return restore();
        case 7:
            othersBytes_ = std::min(dice_.between(0, capacity_), capacity_ - ourBytes());
            return;
        case 8:
            return protectOne();
        case 9:
            return dice_.oneIn(3) ? sweep(0, dice_.oneOf({Answer::DeleteNow, Answer::Keep})) : void();
        default:
            return;
        }
    }

    void chooseRules(bool namesAll) {
        const auto days = [this] { return dice_.oneOf({0.0, 1.0, 3.0, 7.0, 30.0}); };
        rules_ = {.keepDays = days(),
                  .mostGigabytes = dice_.oneOf({0.0, 0.0, 0.0, 0.1, 0.3}),
                  .freeGigabytes = dice_.oneOf({0.0, 0.05, 0.05, 0.2, 50.0})};
        for (const QString& name : cameraNames) {
            if (namesAll || dice_.oneIn(3))
                rules_.cameras[name] = dice_.oneIn(3) ? std::optional(days()) : std::nullopt;
        }
    }

    [[nodiscard]] ClockReading reading() const { return {time_ + clockError_, Milliseconds(running_)}; }

    void start() {
        clock_ = ArchiveClock(savedClock_, reading());
        clock_.startFrom(std::nullopt);
        Retention next;
        next.agreed = retention_.agreed;
        next.state = retention_.state;
        retention_ = next;
        sweep(0);
    }

    void restart(qint64 absence, qint64 clockMovesBy) {
        time_ += absence;
        noteLie(clockMovesBy);
        // Nothing can tell a clock that is up to a day ahead at a start from a longer night.
        for (TrueFile& file : files_)
            file.excusedError += std::clamp<qint64>(clockMovesBy, 0, aDay);
        start();
    }

    void stepClock(qint64 by) {
        noteLie(by);
        sweep(0);
    }

    void noteLie(qint64 by) {
        clockError_ += by;
        clockWasWrong_ |= by != 0;
        if (by > 0)
            lies_.push_back({running_, by});
    }

    void run(qint64 span) {
        time_ += span;
        running_ += span;
        clock_.tick(reading());
        for (std::size_t camera = 0; camera < cameraNames.size(); ++camera) {
            if (rules_.cameras.contains(cameraNames.at(camera)) && freeBytes() >= clipBytes) {
                add(camera, time_, clock_.now());
                recordedBytes_ += clipBytes;
            }
        }
        sweep(span);
    }

    TrueFile& add(std::size_t camera, qint64 finished, qint64 made) {
        const WallTime end = finished + (finished == time_ ? clockError_ : 0);
        const StoredFile stored{++lastId_, {},  cameraNames.at(camera), FileKind::Clip, end - 1000, end,
                                clipBytes, made};
        const auto place = std::ranges::upper_bound(files_, made, {}, [](const auto& one) { return one.stored.made; });
        return *files_.insert(place, {stored, camera, finished, running_});
    }

    void restore() {
        for (qint64 count = dice_.between(1, 5); count > 0 && freeBytes() >= clipBytes; --count) {
            // It is one that was deleted, or one from before this archive began.
            const bool wasHere = !deleted_.empty() && dice_.oneIn(2);
            const qint64 age = time_ - (wasHere ? deleted_.at(dice_.between(0, std::ssize(deleted_) - 1))
                                                : beginning - dice_.between(anHour, 60 * aDay));
            TrueFile& file = add(dice_.between(0, 1), time_ - age, clock_.timeOfFound(time_ - age));
            file.stored.found = clock_.now();
            file.ageWhenRestored = age;
            file.excusedError = clockWasWrong_ ? unlimited : anHour; // Only its name tells its age.
        }
        sweep(0);
    }

    void protectOne() {
        if (files_.empty())
            return;
        TrueFile& file = files_.at(dice_.between(0, std::ssize(files_) - 1));
        file.isProtected = true;
        protectedRanges.push_back({file.stored.camera, {file.stored.start, file.stored.end}});
    }

    [[nodiscard]] bool isProtected(const TrueFile& file) const {
        return std::ranges::any_of(protectedRanges, [&](const ProtectedRange& one) {
            return one.camera == file.stored.camera && one.range.from <= file.stored.end &&
                   one.range.to >= file.stored.start;
        });
    }

    [[nodiscard]] qint64 ourBytes() const { return std::ssize(files_) * clipBytes; }
    [[nodiscard]] qint64 freeBytes() const { return capacity_ - othersBytes_ - ourBytes(); }

    void sweep(qint64 ran, Answer answer = Answer::None) {
        clock_.tick(reading());
        savedClock_ = clock_.saved();
        followAgreements(answer);
        cameras = {{cameraNames[0], cameraNames[0]}, {cameraNames[1], cameraNames[1]}};
        for (const TrueFile& file : files_)
            cameras[file.camera].bytes += clipBytes;
        disks = {{.bytes = capacity_, .freeBytes = freeBytes()}};
        spaceAllowance_ = ownerWasAsked_ ? capacity_ : recordedBytes_ + (ourBytes() / 20) + (2 * clipBytes);
        const Swept swept = retention_.sweep(
            *this, clock_,
            {.rules = rules_, .ran = Milliseconds(ran), .recordedBytes = recordedBytes_, .answer = answer});
        recordedBytes_ = 0;
        seen_.back().notice = swept.notice.has_value();
        roundsWithNotice += swept.notice ? 1 : 0;
        expectRoomToRecord();
    }

    /// A shorter term or a doubtful clock is agreed to by an answer, or by a whole day of running under a notice.
    void followAgreements(Answer answer) {
        Seen now{running_};
        for (std::size_t camera = 0; camera < cameraNames.size(); ++camera) {
            const QString& name = cameraNames.at(camera);
            const bool isNamed = rules_.cameras.contains(name);
            const Term wanted = now.wanted.at(camera) = isNamed ? rules_.termOf(name) : agreed_.at(camera);
            if (wanted > agreed_.at(camera) || std::ranges::count(files_, camera, &TrueFile::camera) == 0)
                agreed_.at(camera) = wanted;
        }
        std::optional<Seen> dayOfNotice;
        Seen window = now;
        for (auto round = seen_.rbegin(); round != seen_.rend() && round->notice && !dayOfNotice; ++round) {
            window = {round->running,
                      true,
                      {std::max(window.wanted[0], round->wanted[0]), std::max(window.wanted[1], round->wanted[1])}};
            if (running_ - round->running >= aDay - 1)
                dayOfNotice = window;
        }
        seen_.push_back(now);
        ownerWasAsked_ = answer != Answer::None || dayOfNotice;
        if (ownerWasAsked_)
            agreeTo(answer != Answer::None ? now : *dayOfNotice);
    }

    void agreeTo(const Seen& asked) {
        for (std::size_t camera = 0; camera < cameraNames.size(); ++camera)
            agreed_.at(camera) = std::min(agreed_.at(camera), asked.wanted.at(camera));
        qint64 excused = 0;
        std::erase_if(lies_, [&](const Lie& lie) {
            excused += lie.running <= asked.running ? lie.size : 0;
            return lie.running <= asked.running;
        });
        for (TrueFile& file : files_) {
            file.excusedError += excused;
            if (file.knownSince <= asked.running)
                file.ageWhenRestored.reset();
        }
    }

    void expectRoomToRecord() const {
        const qint64 needed = std::min(rules_.freeBytes() / 2, capacity_ / 16);
        const auto mayGo = [this](const TrueFile& file) {
            return !isProtected(file) && file.stored.made < clock_.now() - anHour;
        };
        EXPECT_TRUE(freeBytes() >= needed || std::ranges::none_of(files_, mayGo)) << "new footage has no room";
    }

    qint64 cutDown(const StoredFile& /*file*/, Tier /*tier*/, ledger::Fate /*why*/) override {
        throw std::logic_error("there are no tiers");
    }
    void expire(const StoredFile& /*copy*/) override { throw std::logic_error("there are no uplinks"); }

    std::vector<StoredFile> filesAfter(const FileList& list, const StoredFile* last, int count) override {
        std::vector<StoredFile> page;
        for (auto file = files_.begin(); file != files_.end() && !list.waiting && std::ssize(page) < count; ++file) {
            const StoredFile& one = file->stored;
            if (one.camera == list.camera && (!last || std::pair(one.made, one.id) > std::pair(last->made, last->id)))
                page.push_back(one);
        }
        return page;
    }

    bool erase(const StoredFile& stored, ledger::Fate why) override {
        const auto file = std::ranges::find(files_, stored.id, [](const TrueFile& one) { return one.stored.id; });
        EXPECT_FALSE(file->isProtected || isProtected(*file));
        if (why == ledger::Fate::TooOld)
            judgeAge(*file);
        else
            judgeSpace(why);
        deleted_.push_back(file->finished);
        files_.erase(file);
        return true;
    }

    void judgeAge(const TrueFile& file) {
        ++deletedForAge;
        const Term term = agreed_.at(file.camera);
        EXPECT_GE(time_ - file.finished + file.excusedError + 1000, term) << "it went before its agreed term";
        EXPECT_FALSE(!clockWasWrong_ && file.ageWhenRestored > term + anHour) << "it was restored, and had no notice";
    }

    void judgeSpace(ledger::Fate why) {
        ++deletedForSpace;
        if (why == ledger::Fate::OverSize)
            EXPECT_TRUE(rules_.mostGigabytes > 0 && ourBytes() > rules_.mostBytes());
        else
            EXPECT_LT(freeBytes(), rules_.freeBytes());
        const bool recordingNeedsIt = freeBytes() < std::max(capacity_ / 16, 6 * recordedBytes_);
        spaceAllowance_ -= why == ledger::Fate::NoRoom && recordingNeedsIt ? 0 : clipBytes;
        EXPECT_GE(spaceAllowance_, 0) << "far more went than was recorded, with no notice";
    }

    void protect(const std::vector<ProtectedRange>& ranges) override {
        protectedRanges.insert(protectedRanges.end(), ranges.begin(), ranges.end());
    }

    Dice dice_;
    // The world.
    qint64 time_ = beginning;
    qint64 running_ = 0;
    qint64 clockError_ = 0;
    qint64 capacity_;
    qint64 othersBytes_ = 0;
    qint64 recordedBytes_ = 0;
    qint64 lastId_ = 0;
    std::vector<TrueFile> files_; ///< In the order of the archive's clock.
    std::vector<qint64> deleted_; ///< When each was finished.
    RetentionRules rules_;
    // What is under test.
    std::optional<ArchiveClock::Saved> savedClock_;
    ArchiveClock clock_;
    Retention retention_;
    // The judge.
    std::array<Term, 2> agreed_{unlimited, unlimited};
    std::vector<Seen> seen_;
    std::vector<Lie> lies_;
    bool clockWasWrong_ = false;
    bool ownerWasAsked_ = false;
    qint64 spaceAllowance_ = 0;
};

class RetentionHistories : public TenThousandSeeds {};

TEST_P(RetentionHistories, DeleteNothingEarlyOrProtectedAndAllThatIsOverdueInTheEnd) {
    std::array<int, 3> exercised{};
    forEachSeed([&](int seed) {
        ArchiveLife life(seed);
        life.live();
        life.expectOverdueFilesToGo();
        exercised = {exercised[0] + life.deletedForAge, exercised[1] + life.deletedForSpace,
                     exercised[2] + life.roundsWithNotice};
    });
    EXPECT_GT(std::ranges::min(exercised), 100);
}

INSTANTIATE_TEST_SUITE_P(Seeded, RetentionHistories, TenThousandSeeds::shares());

} // namespace
} // namespace watchpost::test
