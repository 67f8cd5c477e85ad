// The terms in days, here and on uplinks. A file goes at once only if the passing of time has made it overdue: under
// the term that was agreed, and by time that is known to have passed. Any other overdue file is held. A file that waits
// for an uplink is never overdue. If a later tier has a longer term, an overdue file is only cut down.
#pragma once

#include "camera/retention/round.h"

namespace watchpost {

class AgeRule {
public:
    explicit AgeRule(Round& round) : round_(round) {}

    /// Takes as agreed the terms that need no notice: a longer term, and a first term that deletes nothing at once.
    void adoptHarmlessTerms();
    void eraseOverdue();
    /// Adds the overdue files that are held, and their causes.
    void findHeld(HeldFiles& held) const;
    /// Every term of the settings that is shorter than the agreed one, by its key.
    [[nodiscard]] std::map<QString, Term> shorterTerms() const;

private:
    /// Files that have one term.
    struct Group {
        FileList files;
        QString key; ///< The group's key among the agreed terms.
        Term agreed = unlimited;
        Term wanted = unlimited;
        bool demo = false;
        const CameraFiles* camera = nullptr; ///< The camera is null for an uplink's copies.

        /// Files that are older than this term may be deleted without notice.
        [[nodiscard]] Term safeTerm() const { return std::max(agreed, wanted); }
    };

    [[nodiscard]] Term agreedTerm(const QString& key) const;
    [[nodiscard]] Group groupOf(const CameraFiles& camera, Tier tier) const;
    [[nodiscard]] std::vector<Group> groups() const;
    void adoptTermsOf(const QString& cameraId);
    [[nodiscard]] bool keptItsTermUntilNow(OldestFiles files, Term term) const;
    /// Files that were made before the returned time may go at once.
    [[nodiscard]] qint64 agreedCutoff(const Group& group) const;
    [[nodiscard]] bool wasOverdueWhenFound(const StoredFile& file, Term term) const;
    [[nodiscard]] OldestFiles filesOf(const Group& group) const;
    void giveUp(const Group& group, const StoredFile& file);
    void findHeldIn(const Group& group, HeldFiles& held) const;

    Round& round_;
};

} // namespace watchpost
