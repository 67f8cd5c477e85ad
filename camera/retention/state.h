// What retention remembers from one round to the next, and from one run to the next.
#pragma once

#include "camera/settings/retention_rules.h"

namespace watchpost {

/// The rules that the owner last agreed to. They are kept in retention.json, so they outlive a damaged index.
struct AgreedRules {
    struct Space {
        double mostGigabytes = 0;
        double freeGigabytes = 0;
        bool operator==(const Space&) const = default;
    };

    std::map<QString, Term> terms; ///< Each camera, tier and uplink has a key; see age_rule.cpp.
    std::optional<Space> space;
    bool operator==(const AgreedRules&) const = default;
};

/// What a held deletion asks the owner to agree to. Each member is one cause, and is empty if that cause plays no part.
/// Times are the archive's.
struct Notice {
    std::map<QString, Term> terms;    ///< The shorter terms, under the keys of `AgreedRules::terms`.
    std::optional<qint64> absences;   ///< The computer really was off for each absence that was noted up to this time.
    std::optional<qint64> foundFiles; ///< Files that were found up to this time may go, overdue as they are.
    std::optional<AgreedRules::Space> space; ///< The limits that the notice is about.
    qint64 spaceBytes = 0;                   ///< How much more the limits may take than new footage needs.

    bool operator==(const Notice&) const = default;
};

/// This state is kept in the index, because its times mean nothing without the index's clock.
struct RetentionState {
    /// The last file that a space rule took well before the term that the owner had asked for.
    struct CutShort {
        qint64 age = 0;
        Term term = 0;
        bool operator==(const CutShort&) const = default;
    };

    std::optional<Notice> notice;
    Milliseconds noticeLeft{};
    qint64 absencesBelievedTo = 0;
    qint64 foundFilesAgreedTo = 0;
    /// The bytes that the space rules have deleted, less what has been recorded since. If the value is below zero, the
    /// rules may delete that much.
    qint64 shrinkage = 0;
    /// When the archive last lost a noticeable part, for room that something else had taken.
    std::optional<qint64> shrankAt;
    std::optional<CutShort> cutShort;

    bool operator==(const RetentionState&) const = default;
};

} // namespace watchpost
