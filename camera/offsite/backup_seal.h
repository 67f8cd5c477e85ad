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

    /// Makes a seal that encrypts nothing.
    BackupSeal() = default;
    /// Derives the key, which takes a good fraction of a second. If no salt is given, a new salt is made.
    explicit BackupSeal(const QString& passphrase, QByteArray salt = {});

    /// Whether these could be the first bytes of a piece.
    [[nodiscard]] static bool mayBeginWith(QByteArrayView bytes);
    /// Returns the piece's salt, which is empty if the piece is not encrypted.
    [[nodiscard]] static QByteArray saltIn(const QByteArray& piece);

    [[nodiscard]] bool encrypts() const { return !key_.isEmpty(); }
    /// Returns the seal's salt and a proof of its key, or an empty text if the seal encrypts nothing.
    [[nodiscard]] QString keyCheck() const;
    [[nodiscard]] static QByteArray saltOf(const QString& keyCheck);

    [[nodiscard]] QByteArray seal(const QString& name, const QJsonObject& content) const;
    [[nodiscard]] QJsonObject open(const QString& name, const QByteArray& piece) const;

private:
    QByteArray salt_;
    QByteArray key_;
};

/// The seals of one passphrase, each derived only once. Any thread may use this class.
class BackupKeys {
public:
    explicit BackupKeys(QString passphrase) : passphrase_(std::move(passphrase)) {}

    [[nodiscard]] bool hasPassphrase() const { return !passphrase_.isEmpty(); }
    /// Returns the seal for this salt. If the salt is empty, a new salt is made.
    [[nodiscard]] BackupSeal withSalt(const QByteArray& salt);
    /// Returns the seal that opens this piece, if the passphrase is right.
    [[nodiscard]] BackupSeal of(const QByteArray& piece);

private:
    QString passphrase_;
    std::mutex mutex_;
    std::map<QByteArray, BackupSeal> seals_; ///< The key is the salt.
};

} // namespace watchpost
