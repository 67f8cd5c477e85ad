// `keep_days`. A file goes at once only if the passing of time has made it overdue: under the term that was agreed, and
// by time that is known to have passed. Any other overdue file is held. A file that waits for an uplink is never
// overdue.
#pragma once

#include "camera/retention/round.h"

namespace watchpost {

class AgeRule {
public:
    explicit AgeRule(Round& round) : round_(round) {}

    /// Takes the terms that need no notice as agreed: a longer one, and a camera's first if it costs nothing at once.
    void adoptHarmlessTerms();
    void eraseOverdue();
    /// Adds the overdue files that are held, and their causes.
    void findHeld(HeldFiles& held) const;
    /// Every term of the settings that is shorter than the agreed one, by the camera's folder.
    [[nodiscard]] std::map<QString, Term> shorterTerms() const;

private:
    [[nodiscard]] Term agreedTerm(const CameraFiles& camera) const;
    [[nodiscard]] Term wantedTerm(const CameraFiles& camera) const;
    [[nodiscard]] bool keptItsTermUntilNow(const CameraFiles& camera, Term term) const;
    /// Files that were made before this time may go at once.
    [[nodiscard]] qint64 agreedCutoff(const CameraFiles& camera) const;
    [[nodiscard]] bool wasOverdueWhenFound(const StoredFile& file, Term term) const;

    Round& round_;
};

} // namespace watchpost
