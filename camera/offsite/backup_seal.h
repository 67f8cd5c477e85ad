// One piece of a backup as it lies on the server. This format is stored:
//
//     "WPBACKUP", version (1 byte), 0, the packed JSON, SHA-256 of all before it
//     "WPBACKUP", version (1 byte), 1, salt (16), nonce (12), the packed JSON under AES-256-GCM, tag (16), SHA-256
//
// The JSON is packed with zlib, behind its length in four bytes. The key comes from scrypt, and the tag also covers the
// piece's name. Versions 1 and 2 differ only in the JSON. The checksum tells a damaged piece from a wrong passphrase.
// Calls block and throw a `Fault`.
#pragma once

#include "camera/base/fault.h"

#include <QJsonObject>

#include <map>
#include <mutex>

namespace watchpost {

class WrongPassphrase final : public Fault {
public:
    explicit WrongPassphrase(const QString& why) : Fault(Step::Login, why) {}
};

class BackupSeal {
public:
    static constexpr char version = 2;
    static constexpr qsizetype largestPiece = 16'000'000;

    /// Encrypts nothing.
    BackupSeal() = default;
    /// Takes a good fraction of a second. With no salt, it makes one.
    explicit BackupSeal(const QString& passphrase, QByteArray salt = {});

    /// Whether these could be the first bytes of a piece.
    [[nodiscard]] static bool mayBeginWith(QByteArrayView bytes);
    /// Empty for a piece that is not encrypted.
    [[nodiscard]] static QByteArray saltIn(const QByteArray& piece);

    [[nodiscard]] bool encrypts() const { return !key_.isEmpty(); }
    /// Its salt, and a proof of its key. Empty if it encrypts nothing.
    [[nodiscard]] QString keyCheck() const;
    [[nodiscard]] static QByteArray saltOf(const QString& keyCheck);

    [[nodiscard]] QByteArray seal(const QString& name, const QJsonObject& content) const;
    [[nodiscard]] QJsonObject open(const QString& name, const QByteArray& piece) const;

private:
    QByteArray salt_;
    QByteArray key_;
};

/// The seals of one passphrase, each derived only once. Any thread.
class BackupKeys {
public:
    explicit BackupKeys(QString passphrase) : passphrase_(std::move(passphrase)) {}

    [[nodiscard]] bool hasPassphrase() const { return !passphrase_.isEmpty(); }
    /// With no salt, it makes one.
    [[nodiscard]] BackupSeal withSalt(const QByteArray& salt);
    /// The one that opens this piece, if the passphrase is right.
    [[nodiscard]] BackupSeal of(const QByteArray& piece);

private:
    QString passphrase_;
    std::mutex mutex_;
    std::map<QByteArray, BackupSeal> seals_; ///< By salt.
};

} // namespace watchpost
