#include "camera/configuration/certificate.h"

#include "camera/base/fault.h"
#include "camera/base/files.h"

#include <QCryptographicHash>
#include <QFile>
#include <QRandomGenerator>
#include <mutex>
#include <openssl/pem.h>

namespace watchpost {

namespace {

QByteArray readPem(const QString& path) {
    constexpr qint64 largest = 1024 * 1024;
    if (path.isEmpty())
        return {};
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw Fault(Fault::Step::Certificate, "cannot read " + path + ": " + file.errorString());
    QByteArray text = file.read(largest);
    if (text.isEmpty()) // An empty certificate would switch TLS off.
        throw Fault(Fault::Step::Certificate, path + " is empty");
    return text;
}

using Bio = std::unique_ptr<BIO, int (*)(BIO*)>;
using Certificate = std::unique_ptr<X509, void (*)(X509*)>;
using PrivateKey = std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)>;

Bio readerOfPem(const QByteArray& text) {
    return {BIO_new_mem_buf(text.constData(), static_cast<int>(text.size())), BIO_free};
}

Certificate certificateIn(const QByteArray& text) {
    return {PEM_read_bio_X509(readerOfPem(text).get(), nullptr, nullptr, nullptr), X509_free};
}

/// Returns the certificate, and then its key. Clients trust the certificate by its pin, so it need not
/// name a host or expire.
QByteArray makeSelfSigned() {
    constexpr int daysValid = 100 * 365;
    const PrivateKey key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
    const Certificate certificate(X509_new(), X509_free);
    X509_NAME* name = X509_get_subject_name(certificate.get());
    X509_NAME_add_entry_by_txt(name, "CN", MBSTRING_ASC, reinterpret_cast<const uchar*>("Watchpost"), -1, -1, 0);
    X509_set_issuer_name(certificate.get(), name);
    X509_set_version(certificate.get(), X509_VERSION_3);
    ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate.get()), QRandomGenerator::system()->generate64());
    X509_time_adj_ex(X509_getm_notBefore(certificate.get()), -1, 0, nullptr);
    X509_time_adj_ex(X509_getm_notAfter(certificate.get()), daysValid, 0, nullptr);

    const Bio text(BIO_new(BIO_s_mem()), BIO_free);
    if (!key || X509_set_pubkey(certificate.get(), key.get()) != 1 ||
        X509_sign(certificate.get(), key.get(), EVP_sha256()) <= 0 ||
        PEM_write_bio_X509(text.get(), certificate.get()) != 1 ||
        PEM_write_bio_PrivateKey(text.get(), key.get(), nullptr, nullptr, 0, nullptr, nullptr) != 1)
        throw Fault(Fault::Step::Certificate, "OpenSSL could not make a certificate");
    char* bytes = nullptr;
    const long size = BIO_get_mem_data(text.get(), &bytes);
    return {bytes, size};
}

} // namespace

ServerCertificate ServerCertificate::of(const ApiSettings& api, const QString& dataFolder) {
    if (api.certificate != ApiSettings::ownCertificate)
        return {readPem(api.certificate), readPem(api.key)};

    static std::mutex making; // Two callers must not each make their own certificate.
    const std::scoped_lock lock(making);
    const QString path = dataFolder + "/certificate.pem";
    if (isGone(path))
        writeAtomically(path, makeSelfSigned(), Readers::Owner);
    const QByteArray both = readPem(path);
    return {both, both};
}

QString ServerCertificate::pin() const {
    const Certificate parsed = certificateIn(certificate);
    uchar* bytes = nullptr;
    const int size = parsed ? i2d_X509_PUBKEY(X509_get_X509_PUBKEY(parsed.get()), &bytes) : 0;
    const QByteArray hash =
        QCryptographicHash::hash(QByteArrayView(bytes, std::max(size, 0)), QCryptographicHash::Sha256);
    OPENSSL_free(bytes);
    return size > 0 ? "sha256//" + hash.toBase64() : QString();
}

bool ServerCertificate::fitsItsKey() const {
    const auto noPassphrase = [](char*, int, int, void*) { return 0; };
    const PrivateKey secret(PEM_read_bio_PrivateKey(readerOfPem(key).get(), nullptr, noPassphrase, nullptr),
                            EVP_PKEY_free);
    const Certificate parsed = certificateIn(certificate);
    return secret && parsed && X509_check_private_key(parsed.get(), secret.get()) == 1;
}

} // namespace watchpost
