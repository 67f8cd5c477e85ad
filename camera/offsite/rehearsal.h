// Reads a station's own backup back as a restore would, with a bounded sample of the older pieces and of the clips, and
// notes what must be sent again. Calls block and throw a `Fault`.
#pragma once

#include "camera/offsite/backup_writer.h"

namespace watchpost {

/// The worst that a rehearsal has found.
enum class RehearsalVerdict : std::uint8_t {
    Worked,
    Unreadable, ///< The server takes files, and lets none be read.
    LostOld,    ///< Older pieces are gone, as a rule of the server's may have it. They are sent again.
    LostNew,    ///< One of the newest pieces is gone, which is the server's trouble if it happens again.
    MendedIndex,
};

struct Rehearsed {
    RehearsalVerdict verdict = RehearsalVerdict::Worked;
    QString loss;        ///< One of the lost pieces, and why it is lost, in words.
    QStringList remarks; ///< Sentences for Health.
};

/// If the server has a backup from an earlier index of this data folder, that backup is first merged into the index. If
/// all is well and `isComplete`, the backups that this one replaces become obsolete.
[[nodiscard]] Rehearsed rehearse(const BackupWriter& writer, RemoteFolder& server, std::shared_ptr<BackupKeys> keys,
                                 bool isComplete);

} // namespace watchpost
