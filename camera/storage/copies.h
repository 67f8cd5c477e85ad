// Which uplink has which file. Any thread; calls block.
#pragma once

#include "camera/storage/store.h"

namespace watchpost {

struct Copy {
    /// The values are stored. In all but the last, the server is taken to have it.
    enum class State : std::uint8_t { Unchecked, SentAgain, Checked, Expired, Undeletable, Missing };

    /// Below the uplink's address.
    [[nodiscard]] QString remotePath() const { return folder + '/' + file.path.section('/', 1); }

    StoredFile file; ///< Its id is that of the copy.
    QString uplink;
    QString folder; ///< The station's, at the time of the upload.
    State state = State::Unchecked;
};

namespace copies {

/// `condition` is all that follows FROM copies.
[[nodiscard]] std::vector<Copy> select(Database& index, const QByteArray& condition, const QVariantList& values);
/// A file with no time of making gets the present one.
void add(Store& store, const std::vector<Copy>& copies);
void setState(Store& store, const Copy& copy, Copy::State state);
void forget(Store& store, const Copy& copy);
/// Takes the size that the server has told, or none if it lacks the file. One that is cut short is sent once more.
void noteSize(Store& store, const Copy& copy, std::optional<qint64> bytes);
/// One that has never been checked, once the server has had some time with it.
[[nodiscard]] std::optional<Copy> nextUnchecked(Store& store, const QString& uplink);
/// The oldest, which a server's own rules would take first, and one at random.
[[nodiscard]] std::vector<Copy> sample(Store& store, const QString& uplink);
/// The oldest that retention has given up, unless it has been protected since.
[[nodiscard]] std::optional<Copy> nextExpired(Store& store, const QString& uplink);
/// The live parts of times for which the uplink has every clip.
[[nodiscard]] std::vector<Copy> needlessParts(Store& store, const QString& uplink);

} // namespace copies

} // namespace watchpost
