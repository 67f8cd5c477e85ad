// libFuzzer's way into the parsers that we wrote. The first byte picks one. Run it with ./dev fuzz.
#include "camera/base/address.h"
#include "camera/base/fault.h"
#include "camera/base/secrets.h"
#include "camera/onvif/discovery.h"
#include "camera/settings/config_file.h"
#include "camera/source/jpeg_splitter.h"

namespace watchpost {
namespace {

void require(bool holds) {
    if (!holds)
        std::abort();
}

/// However the bytes are cut into reads, what is found must be whole.
void splitJpegs(const QByteArray& bytes, qsizetype piece) {
    JpegSplitter splitter(
        [](QByteArrayView picture) { require(picture.startsWith("\xFF\xD8") && picture.endsWith("\xFF\xD9")); });
    for (qsizetype at = 0; at < bytes.size(); at += piece)
        splitter.feed(bytes.mid(at, piece));
}

void parseAddress(const QString& text) {
    const Address address = Address::parse(text);
    require(address.host.isEmpty() ||
            Address::parse(address.scheme + "://" + address.authority()).host == address.host);
}

void rewriteConfig(const QByteArray& bytes) {
    Settings settings;
    try {
        settings = parseConfig(bytes, "/fuzz.toml");
    } catch (const ConfigError&) {
        return;
    }
    const QByteArray saved = formatConfig(settings);
    require(formatConfig(parseConfig(saved, "/fuzz.toml")) == saved);
}

} // namespace
} // namespace watchpost

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace watchpost;
    if (size == 0)
        return 0;
    const int choice = static_cast<uchar>(data[0]);
    const QByteArray bytes(data + 1, static_cast<qsizetype>(size) - 1);
    try {
        if (choice == 'a')
            parseAddress(QString::fromUtf8(bytes));
        else if (choice == 'c')
            rewriteConfig(bytes);
        else if (choice == 'x')
            static_cast<void>(devicesIn(bytes, "1", "127.0.0.1"));
        else
            splitJpegs(bytes, choice + 1);
    } catch (const Fault&) {
        return 0; // A refusal is a right answer.
    }
    return 0;
}
