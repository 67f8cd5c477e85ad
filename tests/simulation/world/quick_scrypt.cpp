// Takes the place of OpenSSL's scrypt, which is slow on purpose and would take a quarter of all the simulator's time.
// The key still depends on the passphrase and the salt alone.
#include <openssl/evp.h>

int EVP_PBE_scrypt(const char* pass, size_t passlen, const unsigned char* salt, size_t saltlen, uint64_t /*N*/,
                   uint64_t /*r*/, uint64_t /*p*/, uint64_t /*maxmem*/, unsigned char* key, size_t keylen) {
    return PKCS5_PBKDF2_HMAC(pass, static_cast<int>(passlen), salt, static_cast<int>(saltlen), 1, EVP_sha256(),
                             static_cast<int>(keylen), key);
}
