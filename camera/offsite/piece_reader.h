// Reads the pieces of one station's backups from a server. A piece that cannot be had is an answer, and only a server
// that cannot be used at all is an error. Calls block; use each object on one thread.
#pragma once

#include "camera/offsite/backup_names.h"
#include "camera/offsite/backup_seal.h"
#include "camera/offsite/remote_folder.h"

namespace watchpost {

struct ReadPiece {
    enum class State : std::uint8_t {
        Whole,
        Absent,
        Damaged,
        Locked,      ///< The piece needs another passphrase.
        Unavailable, ///< The server may have the piece whole, but does not give it out now.
    };

    [[nodiscard]] bool isWhole() const { return state == State::Whole; }

    State state = State::Absent;
    QString why = "it is missing"; ///< Why the piece cannot be used, unless it is whole.
    QJsonObject content;
    bool isEncrypted = false;
    bool isDenied =
        false; ///< The server said "denied", which may mean "missing", so an `Absent` piece may be there yet.
};

class PieceReader {
public:
    /// The server must outlive the reader. `folder` is the station's folder on the server.
    PieceReader(RemoteFolder& server, QString folder, std::shared_ptr<BackupKeys> keys)
        : server_(server), folder_(std::move(folder)), keys_(std::move(keys)) {}

    /// Reads one piece. The reader's names are relative to the station's folder.
    [[nodiscard]] ReadPiece read(const QString& name);
    [[nodiscard]] backupNames::NewestSettings readDays();
    [[nodiscard]] std::optional<QStringList> list(const QString& name);

    [[nodiscard]] RemoteFolder& server() const { return server_; }
    [[nodiscard]] const QString& folder() const { return folder_; }
    [[nodiscard]] bool hasPassphrase() const { return keys_->hasPassphrase(); }
    /// Whether the server has given out anything of a backup, and whether it has declined to say what it has.
    [[nodiscard]] bool hasServed() const { return hasServed_; }
    [[nodiscard]] bool hasDeclined() const { return hasDeclined_; }
    /// The last refusal that a piece has met; null if there was none.
    [[nodiscard]] const std::exception_ptr& lastRefusal() const { return lastRefusal_; }

    /// Whether a damaged piece is looked for among a bucket's older versions.
    bool readsOlderVersions = true;

private:
    /// Returns no value if the file is not there. The download of a file that is no piece is cut short.
    std::optional<QByteArray> download(const QString& name, const QString& version = {});
    /// Throws unless "denied" can be this server's word for "missing" at the moment.
    void checkDenial();
    /// The newest whole version of a piece that has been overwritten, if a bucket has kept one.
    [[nodiscard]] std::optional<ReadPiece> readBuried(const QString& name);
    std::optional<QByteArray> downloadPatiently(const QString& name);
    [[nodiscard]] ReadPiece open(const QString& name, const QByteArray& bytes);
    [[nodiscard]] ReadPiece giveUpOnPiece(const std::exception_ptr& error);

    RemoteFolder& server_;
    QString folder_;
    std::shared_ptr<BackupKeys> keys_;
    bool hasServed_ = false;
    bool hasDeclined_ = false;
    bool wasDenied_ = false; ///< The server denied the last download.
    bool saysNotFound_ =
        false; ///< The server has listed, or has called a file missing, so "denied" does not mean "missing".
    QString lastServed_;
    int failuresInARow_ = 0;
    int strangeReplies_ = 0;
    std::exception_ptr lastRefusal_;
};

} // namespace watchpost
