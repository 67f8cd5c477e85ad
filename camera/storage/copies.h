// Which uplink has which file, and what its server last said of it. Any thread; calls block.
#pragma once

#include "camera/storage/store.h"

namespace watchpost {

struct Copy {
    /// The values are stored. In all but the last, the server is taken to have the file.
    enum class State : std::uint8_t {
        Unchecked,   ///< The server is to be asked about it.
        Unconfirmed, ///< The server has taken it, and does not tell whether it has it.
        Checked,
        Expired, ///< Retention has given it up.
        Undeletable,
        Missing,
    };

    /// Below the uplink's address.
    [[nodiscard]] QString remotePath() const { return folder + '/' + file.path.section('/', 1); }

    /// Its id is that of the copy, and grows with each upload. It was `found` when it was last sent.
    StoredFile file;
    QString uplink; ///< Its id.
    QString folder; ///< The station's, at the time of the upload.
    State state = State::Unchecked;
    QString version; ///< What a bucket that keeps versions has called this upload. Only `add` reads it.
};

namespace copies {

/// What the index knows about one copy, beyond its row.
struct Details {
    bool isHere = false; ///< The data folder has the file too.
    QStringList versions;
    int timesAbsent = 0;
    Milliseconds absentFor{};
    Milliseconds sentAgo{};
    /// How much earlier the first was sent of those that the server is known to have. Empty if there is none.
    std::optional<Milliseconds> sentAfterOldest;
};

/// What is wrong with one uplink's copies.
struct Shortfall {
    qint64 newlyMissing = 0; ///< Within the last day, and not by a rule of the server's own.
    qint64 undeletable = 0;
};

/// `condition` is all that follows FROM copies.
[[nodiscard]] std::vector<Copy> select(Database& index, const QByteArray& condition, const QVariantList& values);

/// A file with no time of making gets the present one.
void add(Store& store, const std::vector<Copy>& copies);
void setState(Store& store, const Copy& copy, Copy::State state);
void forget(Store& store, const Copy& copy);
/// Whether that uplink has sent the file, or has it in its outbox.
[[nodiscard]] bool isSent(Store& store, const QString& uplink, const QString& path);
/// The versions of another bucket mean nothing here, and a deletion that named one would free nothing.
void forgetVersions(Store& store, const QString& uplink);
[[nodiscard]] Details detailsOf(Store& store, const Copy& copy);
[[nodiscard]] Shortfall shortfallOf(Store& store, const QString& uplink);

/// The server has the file. If it had seemed to lack it, the others that it lacked are asked for again at once.
void notePresent(Store& store, const Copy& copy);
void noteAbsent(Store& store, const Copy& copy, Milliseconds askAgainIn, bool isExpected);
/// Has the server asked about the copies next to this one, and about the newest, since files rarely go alone.
void doubtNeighbours(Store& store, const Copy& copy);
void doubtNewest(Store& store, const QString& uplink);
/// Has the server asked about a bounded sample of the protected copies.
void doubtProtected(Store& store, const QString& uplink);
/// Takes back what retention has given up, which it gives up again if it is still overdue.
void reconsiderExpired(Store& store, const QString& uplink);

/// The copy that the server should be asked about next: an unchecked one that it has had for `settling`, or an absent
/// one whose time has come.
[[nodiscard]] std::optional<Copy> nextToAskAbout(Store& store, const QString& uplink, Milliseconds settling);
/// The oldest that the server is taken to have, which its own rules would take first.
[[nodiscard]] std::optional<Copy> oldest(Store& store, const QString& uplink);
/// The last that were sent, of those that are not known to be missing.
[[nodiscard]] std::vector<Copy> newest(Store& store, const QString& uplink, int most);
/// Some of those in a state, by their ids from that one on.
[[nodiscard]] std::vector<Copy> inState(Store& store, const QString& uplink, Copy::State state, qint64 afterId,
                                        int most);
/// Some of those that are not known to be missing, from a random place.
[[nodiscard]] std::vector<Copy> sample(Store& store, const QString& uplink, int most);
/// The live parts of times for which the server has confirmed every clip, if those were sent by that archive time.
[[nodiscard]] std::vector<Copy> needlessParts(Store& store, const QString& uplink, qint64 sentBy);

} // namespace copies
} // namespace watchpost
