// One piece of a backup as it lies on the server. This format is stored:
//
//     "WPBACKUP", version (1 byte), 0, the packed JSON, SHA-256 of all before it
//     "WPBACKUP", version (1 byte), 1, salt (16), nonce (12), the packed JSON under AES-256-GCM, tag (16), SHA-256
//
// The JSON is packed with zlib, behind its length in four bytes. The key comes from scrypt, and the tag also covers the
// piece's name. The checksum tells a damaged piece from a wrong passphrase. Calls block and throw a `Fault`.
#pragma once

#include "camera/base/fault.h"

#include <QJsonObject>

namespace watchpost {

class WrongPassphrase final : public Fault {
public:
    explicit WrongPassphrase(const QString& why) : Fault(Step::Login, why) {}
};

class BackupSeal {
public:
    static constexpr char version = 1;
    static constexpr qsizetype largestPiece = 64'000'000;

    /// Encrypts nothing.
    BackupSeal() = default;
    /// Takes a good fraction of a second. With no salt, it makes one.
    explicit BackupSeal(const QString& passphrase, QByteArray salt = {});
    /// The one that opens this piece, if the passphrase is right.
    [[nodiscard]] static BackupSeal of(const QByteArray& piece, const QString& passphrase);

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

} // namespace watchpost
