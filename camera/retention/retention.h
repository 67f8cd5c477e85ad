// Decides what is deleted, and when. Time and new footage delete at once. Any other large deletion is held: it is
// announced, and goes after a day of running, or when the owner agrees. docs/recording.md has the rules in full.
#pragma once

#include "camera/retention/round.h"
#include "camera/storage/clip_cut.h"

namespace watchpost {

/// What the owner says to a held deletion.
enum class Answer : std::uint8_t { None, DeleteNow, Keep };

struct Swept {
    /// Says how much will go, when, and why. The text is empty if nothing is held.
    [[nodiscard]] QString noticeInWords() const;

    Deletion held;
    std::optional<Notice> notice;
    Milliseconds noticeLeft{};
    bool noticeEnded = false;       ///< The files that the notice announced have begun to go, or have been protected.
    Deletion answered;              ///< What the owner's answer applied to.
    std::vector<StoredFile> unsent; ///< These files were deleted though an uplink still wanted them.
    QString alarm;
    QString warning;
    bool isDiskWritable = true; ///< No disk is too full for a new clip, and no write or deletion has failed.
    bool more = false;          ///< There is more to delete than one round does.
};

/// Make one `Retention` for each run of the station.
class Retention {
public:
    static constexpr Milliseconds noticePeriod = 24h;

    struct Input {
        RetentionRules rules;
        Milliseconds ran{};       ///< The time since the last round, without any time that the computer slept.
        qint64 recordedBytes = 0; ///< The bytes that were recorded since the last round.
        /// While the index may not know every file, only what recording cannot do without is deleted.
        bool indexIsComplete = true;
        /// Deleting for age is off while it is not known which files wait for an uplink, or which terms were agreed.
        bool deletesForAge = true;
        Answer answer = Answer::None;
        Rolls rolls;
    };

    Swept sweep(Inventory& inventory, const ArchiveClock& clock, const Input& input);
    /// Returns what would go at once if the owner agreed to these rules. A preview changes nothing.
    [[nodiscard]] Deletion preview(Inventory& inventory, const ArchiveClock& clock, const RetentionRules& rules) const;

    AgreedRules agreed;
    RetentionState state;

private:
    /// The last round that looked at every rule.
    struct FullRound {
        RetentionRules rules;
        std::vector<ProtectedRange> protectedRanges;
        qint64 repeatAt = 0;
        Swept outcome;
    };

    [[nodiscard]] bool mayRest(const Round& round, const Input& input) const;
    /// Lets the round start past the protected copies, which are looked through only now and then.
    void skipProtectedUnlessDue(Round& round);
    void takeAnswer(Round& round, const Input& input, Swept& swept);
    void withdrawWhatIsNoLongerWanted(Round& round);
    void agreeTo(const Notice& notice);
    void announce(const Notice& wanted);
    void reviewCutShort(Round& round);

    std::optional<FullRound> lastFullRound_;
    std::map<QString, StoredFile> protectedUpTo_; ///< See `Round::protectedUpTo`.
    qint64 protectedLookedAt_ = 0;
    /// How long the notice has stood, if this run of the station gave the notice.
    std::optional<Milliseconds> noticeAge_;
};

} // namespace watchpost
