// The folder on a web server, a WebDAV share or an S3 bucket that an uplink names. Paths lie below its address. Calls
// block, and throw a `Refusal` if the server says no, or another `Fault`. Use each object on one thread.
#pragma once

#include "camera/settings/settings.h"

#include <QIODevice>
#include <memory>
#include <stop_token>

namespace watchpost {

class HttpConnection;
class HttpRequest;

/// What a server says of one name.
enum class Presence : std::uint8_t {
    There,
    Absent,

    /// S3 says this of a missing file to a key that may not list, and of every file to a key that may not read.
    Denied,
    Untold, ///< The server takes files, and answers no questions about them.
};

/// Whoever takes a download throws this to end it early.
struct EnoughCame {};

class RemoteFolder {
public:
    struct Answer {
        Presence presence = Presence::Untold;
        qint64 bytes = -1; ///< The file's size; below zero if the server does not tell.
    };
    struct Version {
        QString id;
        qint64 bytes = 0;
    };
    /// What to do where a bucket will not give up a version of a file.
    enum class IfLocked : std::uint8_t { Refuse, Hide };
    static constexpr qint64 stillReading = -1;
    using Take = std::function<void(QByteArrayView)>;

    /// If no connection is given, the folder makes its own.
    RemoteFolder(UplinkSettings uplink, std::stop_token stop, std::shared_ptr<HttpConnection> connection = {});

    /// Both forms of `put` return the version that a bucket has made, if it keeps versions.
    QString put(const QString& path, QIODevice& content);
    QString put(const QString& path, QByteArray content);

    /// `get`, `readStart` and `ask` follow a redirect without the login, and look behind a delete marker, which a thief
    /// can put on a locked bucket.
    Presence get(const QString& path, const Take& take, const QString& version = {});
    /// Returns the first bytes of a file, or no value if the file is not there.
    [[nodiscard]] std::optional<QByteArray> readStart(const QString& path, qsizetype bytes);
    [[nodiscard]] Answer ask(const QString& path);
    /// The versions that a bucket has of a file, the oldest first. A thief can bury a locked file under newer
    /// ones. There are none if the server keeps or lists no versions.
    [[nodiscard]] std::vector<Version> versionsOf(const QString& path) const;
    /// Returns the id of the file's oldest version that has this size, or an empty text.
    [[nodiscard]] QString versionOfSize(const QString& path, qint64 bytes) const;
    /// Returns the names directly in a folder. A folder's name ends with a slash where the server tells. Returns no
    /// value if the server does not list, or has too many names.
    [[nodiscard]] std::optional<QStringList> list(const QString& folder);
    /// Whether the server is a WebDAV share that lists the uplink's own folder.
    [[nodiscard]] bool isListingShare() const { return !isS3() && readFolder({}, "0").has_value(); }

    /// Deletes these versions of a file, or all its versions if none is given. Returns false if the server
    /// said that it has no such file.
    bool remove(const QString& path, const QStringList& versions = {}, IfLocked ifLocked = IfLocked::Refuse);

    [[nodiscard]] bool isS3() const { return base_.scheme == "s3"; }
    [[nodiscard]] const UplinkSettings& uplink() const { return uplink_; }
    [[nodiscard]] const std::stop_token& stop() const { return stop_; }

    /// This callback gets the bytes of a `put` that have left so far, or `stillReading` while the file is read for its
    /// checksum.
    std::function<void(qint64)> onProgress;
    /// While this callback returns true, a `put` only trickles, and leaves the link to others.
    std::function<bool()> givesWay = [] { return false; };
    /// For a caller with no runtime around it: each read ends with a `TimeoutError` of this name after this long.
    struct ReadLimit {
        std::string name;
        Milliseconds length{};
    };
    std::optional<ReadLimit> readLimit;

private:
    using Request = std::unique_ptr<HttpRequest>;
    using Prepare = std::function<void(HttpRequest&)>;

    [[nodiscard]] Address addressOf(const QString& path) const;
    [[nodiscard]] Request requestTo(Address address) const;
    [[nodiscard]] Request requestFor(const QString& path, const QString& version = {}) const;
    /// The query's parameters must be in order, since old versions of libcurl sign them as they stand.
    [[nodiscard]] Request requestOfBucket(const QString& query) const;
    [[nodiscard]] QString keyOf(const QString& path) const;

    Request putOnce(const QString& path, QIODevice& content, const QByteArray& checksum);
    [[nodiscard]] QByteArray checksumOf(QIODevice& content) const;
    bool makeFolders(const QString& path);

    void performRead(HttpRequest& request) const;
    [[nodiscard]] Request read(const QString& path, const Prepare& prepare);
    [[nodiscard]] Request followRedirects(Request request, const Prepare& prepare) const;
    /// Returns the body of a listing, or no value if the server refuses, hangs up, sends a web page, or sends too much.
    [[nodiscard]] std::optional<QByteArray> readListing(HttpRequest& request) const;
    [[nodiscard]] std::optional<QStringList> listBucket(const QString& folder) const;
    /// Returns the links in WebDAV's description of a folder.
    [[nodiscard]] std::optional<QStringList> readFolder(const QString& path, const QByteArray& depth) const;
    [[nodiscard]] std::optional<QStringList> listShare(const QString& folder) const;

    Request removeOnce(const QString& path, const QString& version);
    bool removeEveryVersion(const QString& path);

    UplinkSettings uplink_;
    Address base_;
    std::stop_token stop_;
    std::shared_ptr<HttpConnection> connection_;
};

} // namespace watchpost
