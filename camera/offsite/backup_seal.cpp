#include "camera/offsite/backup_seal.h"

#include <QCryptographicHash>
#include <QJsonDocument>
#include <QtEndian>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <zlib.h>

namespace watchpost {

namespace {

const QByteArray backupMagic = "WPBACKUP";
constexpr qsizetype headerBytes = 10;
constexpr qsizetype saltBytes = 16;
constexpr qsizetype nonceBytes = 12;
constexpr qsizetype tagBytes = 16;
constexpr qsizetype checksumBytes = 32;

uchar* bytesToWrite(QByteArray& bytes) { return reinterpret_cast<uchar*>(bytes.data()); }
const uchar* bytesToRead(const QByteArray& bytes) { return reinterpret_cast<const uchar*>(bytes.constData()); }
QByteArray checksumOf(const QByteArray& bytes) { return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256); }

bool isIntact(const QByteArray& piece) {
    return piece.startsWith(backupMagic) && piece.size() >= headerBytes + checksumBytes &&
           piece.endsWith(checksumOf(piece.chopped(checksumBytes)));
}

void requireOpenSsl(int code) {
    if (code != 1)
        throw Fault(Fault::Step::Stream, "OpenSSL could not work on the backup");
}

QByteArray randomBytes(qsizetype count) {
    QByteArray bytes(count, 0);
    requireOpenSsl(RAND_bytes(bytesToWrite(bytes), static_cast<int>(count)));
    return bytes;
}

enum class CipherWay : std::uint8_t { Decrypt, Encrypt };

/// Encrypts or decrypts `text` in place. Encrypting writes the tag, and decrypting returns whether the tag fits.
bool runCipher(CipherWay way, const QByteArray& key, const QByteArray& nonce, const QByteArray& name, QByteArray& text,
               QByteArray& tag) {
    const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher(EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free);
    int count = 0;
    requireOpenSsl(EVP_CipherInit_ex(cipher.get(), EVP_aes_256_gcm(), nullptr, bytesToRead(key), bytesToRead(nonce),
                                     static_cast<int>(way)));
    requireOpenSsl(EVP_CipherUpdate(cipher.get(), nullptr, &count, bytesToRead(name), static_cast<int>(name.size())));
    uchar* const data = bytesToWrite(text);
    requireOpenSsl(EVP_CipherUpdate(cipher.get(), data, &count, data, static_cast<int>(text.size())));
    if (way == CipherWay::Decrypt)
        requireOpenSsl(EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_GCM_SET_TAG, tagBytes, tag.data()));
    const bool fits = EVP_CipherFinal_ex(cipher.get(), data, &count) == 1;
    if (way == CipherWay::Encrypt)
        requireOpenSsl(EVP_CIPHER_CTX_ctrl(cipher.get(), EVP_CTRL_GCM_GET_TAG, tagBytes, tag.data()));
    return fits;
}

/// Returns no bytes if the data is damaged, or its stated length is too small or implausible. qUncompress would go on
/// growing past the stated length.
QByteArray unpacked(const QByteArray& packed) {
    constexpr qsizetype mostBytes = 64'000'000;
    constexpr qsizetype bestRatio = 200; // No rows of ours pack better, but a small piece of settings may.
    uLongf length = packed.size() < 4 ? 0 : qFromBigEndian<quint32>(packed.constData());
    if (length == 0 || static_cast<qsizetype>(length) > std::min(mostBytes, 2'000'000 + (bestRatio * packed.size())))
        return {};
    QByteArray bytes(static_cast<qsizetype>(length), 0);
    return uncompress(bytesToWrite(bytes), &length, bytesToRead(packed) + 4, packed.size() - 4) == Z_OK ? bytes
                                                                                                        : QByteArray();
}

} // namespace

BackupSeal::BackupSeal(const QString& passphrase, QByteArray salt) {
    if (passphrase.isEmpty())
        return;
    constexpr std::uint64_t cost = 1 << 16;
    constexpr std::uint64_t blockSize = 8;
    constexpr std::uint64_t passes = 2;
    constexpr std::uint64_t mostMemory = 128 << 20;
    // Another keyboard may compose the same letters in another way.
    const QByteArray text = passphrase.normalized(QString::NormalizationForm_C).toUtf8();
    salt_ = salt.isEmpty() ? randomBytes(saltBytes) : std::move(salt);
    key_.resize(32);
    requireOpenSsl(EVP_PBE_scrypt(text.constData(), text.size(), bytesToRead(salt_), salt_.size(), cost, blockSize,
                                  passes, mostMemory, bytesToWrite(key_), key_.size()));
}

bool BackupSeal::mayBeginWith(QByteArrayView bytes) {
    return backupMagic.startsWith(bytes.first(std::min(bytes.size(), backupMagic.size())));
}

QByteArray BackupSeal::saltIn(const QByteArray& piece) {
    const bool isEncrypted = isIntact(piece) && piece[headerBytes - 1] == 1;
    return isEncrypted ? piece.mid(headerBytes, saltBytes) : QByteArray();
}

QString BackupSeal::keyCheck() const { return encrypts() ? QString((salt_ + checksumOf(key_)).toHex()) : QString(""); }

QByteArray BackupSeal::saltOf(const QString& keyCheck) {
    return QByteArray::fromHex(keyCheck.toLatin1()).left(saltBytes);
}

QByteArray BackupSeal::seal(const QString& name, const QJsonObject& content) const {
    QByteArray text = qCompress(QJsonDocument(content).toJson(QJsonDocument::Compact));
    if (encrypts()) {
        const QByteArray nonce = randomBytes(nonceBytes);
        QByteArray tag(tagBytes, 0);
        runCipher(CipherWay::Encrypt, key_, nonce, name.toUtf8(), text, tag);
        text = salt_ + nonce + text + tag;
    }
    const QByteArray piece = backupMagic + version + static_cast<char>(encrypts()) + text;
    return piece + checksumOf(piece);
}

QJsonObject BackupSeal::open(const QString& name, const QByteArray& piece) const {
    const auto damaged = [&] { return Fault(Fault::Step::Stream, "it is damaged"); };
    if (!isIntact(piece))
        throw damaged();
    if (piece[backupMagic.size()] > version)
        throw Fault(Fault::Step::Stream, "it was written by a newer Watchpost");
    QByteArray text = piece.chopped(checksumBytes).mid(headerBytes);
    const bool isEncrypted = piece[headerBytes - 1] != 0;
    if (isEncrypted && !encrypts())
        throw WrongPassphrase("the backup is encrypted, so it needs its passphrase");
    if (encrypts()) {
        if (!isEncrypted || text.size() <= saltBytes + nonceBytes + tagBytes)
            throw damaged();
        const QByteArray nonce = text.mid(saltBytes, nonceBytes);
        QByteArray tag = text.last(tagBytes);
        text = text.chopped(tagBytes).mid(saltBytes + nonceBytes);
        if (!runCipher(CipherWay::Decrypt, key_, nonce, name.toUtf8(), text, tag))
            throw WrongPassphrase("the passphrase is wrong");
    }
    const QJsonDocument json = QJsonDocument::fromJson(unpacked(text));
    if (!json.isObject())
        throw damaged();
    return json.object();
}

BackupSeal BackupKeys::withSalt(const QByteArray& salt) {
    // Each salt costs a good fraction of a second, and a server could send any number.
    constexpr std::size_t mostSalts = 32;
    const std::scoped_lock lock(mutex_);
    if (const auto known = seals_.find(salt); known != seals_.end())
        return known->second;
    if (seals_.size() >= mostSalts && !salt.isEmpty())
        throw Fault(Fault::Step::Stream, "it is one of too many with different keys");
    const BackupSeal seal(passphrase_, salt);
    return seals_[BackupSeal::saltOf(seal.keyCheck())] = seal;
}

BackupSeal BackupKeys::of(const QByteArray& piece) {
    const QByteArray salt = BackupSeal::saltIn(piece);
    return salt.isEmpty() ? BackupSeal() : withSalt(salt);
}

} // namespace watchpost
