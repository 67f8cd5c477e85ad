// Which uplink has which file, and what its server last said of the file. Any thread may call; calls block.
#pragma once

#include "camera/storage/store.h"

namespace watchpost {

struct Copy {
    /// The values are stored. In every state but `Missing`, the server is taken to have the file.
    enum class State : std::uint8_t {
        Unchecked,   ///< The server is to be asked about the copy.
        Unconfirmed, ///< The server has accepted the copy, but does not tell whether it has the file.
        Checked,
        Expired, ///< Retention has given the copy up.
        Undeletable,
        Missing,
    };

    /// Returns the copy's path below the uplink's address.
    [[nodiscard]] QString remotePath() const { return folder + '/' + file.path.section('/', 1); }

    /// `file.id` is the id of the copy, and grows with each upload. `file.found` is when the copy was last sent.
    StoredFile file;
    QString uplink; ///< The uplink's id.
    QString folder; ///< The station's folder on the server at the time of the upload.
    State state = State::Unchecked;
    QString version; ///< What a bucket that keeps versions has called this upload. Only `add` reads the version.
};

namespace copies {

/// What the index knows about one copy, beyond its row.
struct Details {
    bool isHere = false; ///< The data folder has the file too.
    QStringList versions;
    int timesAbsent = 0;
    Milliseconds absentFor{};
    Milliseconds sentAgo{};
    /// How long after the oldest other checked copy on the server this copy was sent. The value is empty if the server
    /// has no other checked copy.
    std::optional<Milliseconds> sentAfterOldest;
};

/// What is wrong with one uplink's copies.
struct Shortfall {
    /// The copies that went missing within the last day, and not by a rule of the server's own.
    qint64 newlyMissing = 0;
    qint64 undeletable = 0;
};

/// `condition` is all that follows FROM copies.
[[nodiscard]] std::vector<Copy> select(Database& index, const QByteArray& condition, const QVariantList& values);

/// A file whose `made` is 0 gets the archive's present time.
void add(Store& store, const std::vector<Copy>& copies);
void setState(Store& store, const Copy& copy, Copy::State state);
void forget(Store& store, const Copy& copy);
/// Whether the uplink has sent the file, or has it in its outbox.
[[nodiscard]] bool isSent(Store& store, const QString& uplink, const QString& path);
/// The versions of another bucket mean nothing here, and a deletion that named such a version would free nothing.
void forgetVersions(Store& store, const QString& uplink);
[[nodiscard]] Details detailsOf(Store& store, const Copy& copy);
[[nodiscard]] Shortfall shortfallOf(Store& store, const QString& uplink);

/// Notes that the server has the file. If this copy had seemed to be missing, other missing copies are
/// asked for again at once.
void notePresent(Store& store, const Copy& copy);
void noteAbsent(Store& store, const Copy& copy, Milliseconds askAgainIn, bool isExpected);
/// Marks the copy's neighbours and the newest copies to be checked on the server, since files rarely go missing alone.
void doubtNeighbours(Store& store, const Copy& copy);
void doubtNewest(Store& store, const QString& uplink);
/// Marks the newest copies that the server would not confirm to be checked again.
void doubtUnconfirmed(Store& store, const QString& uplink);
/// Marks a bounded sample of the protected copies to be checked on the server.
void doubtProtected(Store& store, const QString& uplink);
/// Takes back the copies that retention has given up. Retention gives a copy up again if it is still overdue.
void reconsiderExpired(Store& store, const QString& uplink);

/// Returns the copy that the server should be asked about next: an unchecked copy that was sent at least `settling`
/// ago, or an absent copy whose time has come.
[[nodiscard]] std::optional<Copy> nextToAskAbout(Store& store, const QString& uplink, Milliseconds settling);
/// Returns the oldest copy that the server is taken to have, which the server's own rules would delete first.
[[nodiscard]] std::optional<Copy> oldest(Store& store, const QString& uplink);
/// Returns the copies of the newest files, leaving out copies that are missing or have been given up.
[[nodiscard]] std::vector<Copy> newest(Store& store, const QString& uplink, int most);
/// Returns up to `most` copies in `state` whose ids are above `afterId`, in order of id.
[[nodiscard]] std::vector<Copy> inState(Store& store, const QString& uplink, Copy::State state, qint64 afterId,
                                        int most);
/// Returns up to `most` checked or unconfirmed copies, starting at a random id.
[[nodiscard]] std::vector<Copy> sample(Store& store, const QString& uplink, int most);
/// Returns the live parts for whose time the server has accepted every clip, if the clips were sent by the
/// archive time `sentBy`.
[[nodiscard]] std::vector<Copy> needlessParts(Store& store, const QString& uplink, qint64 sentBy);

} // namespace copies
} // namespace watchpost
