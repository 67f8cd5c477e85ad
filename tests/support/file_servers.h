// Real servers that take uploads, on loopback.
#pragma once

#include "camera/base/files.h"
#include "camera/settings/settings.h"
#include "tests/support/cameras.h"
#include "tests/support/waiting.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace watchpost::test {

class Nginx {
public:
    explicit Nginx(const QString& methods = "PUT DELETE", const QString& more = {}) {
        QDir().mkpath(root());
        writeAtomically(folder_.filePath("nginx.conf"),
                        QString(R"(daemon off; master_process off; pid pid; error_log log; events {}
            http { access_log off; client_body_temp_path tmp; proxy_temp_path tmp; fastcgi_temp_path tmp;
                uwsgi_temp_path tmp; scgi_temp_path tmp;
                server { listen 127.0.0.1:%1; root www; dav_methods %2; create_full_put_path on; client_max_body_size 0; %3 } })")
                            .arg(port_)
                            .arg(methods, more)
                            .toUtf8());
        server_.emplace(installed("nginx"),
                        QStringList{"-p", folder_.path(), "-c", folder_.filePath("nginx.conf"), "-e", "stderr"});
        if (!listensSoon(port_))
            throw std::runtime_error("nginx did not start");
    }

    [[nodiscard]] int port() const { return port_; }
    [[nodiscard]] QString url() const { return QString("http://127.0.0.1:%1/").arg(port_); }
    [[nodiscard]] QString root() const { return folder_.filePath("www"); }
    /// Sorted.
    [[nodiscard]] QStringList files(const QString& pattern) const {
        QStringList paths;
        for (QDirIterator entries(root(), {pattern}, QDir::Files, QDirIterator::Subdirectories); entries.hasNext();)
            paths << entries.next();
        paths.sort();
        return paths;
    }

private:
    QTemporaryDir folder_;
    int port_ = freePort();
    std::optional<Child> server_;
};

/// A WebDAV share that lists, and that empties a file as soon as a PUT to it begins.
class Rclone {
public:
    Rclone()
        : server_(installed("rclone"), {"--config", "/dev/null", "serve", "webdav", "--addr",
                                        "127.0.0.1:" + QString::number(port_), folder_.path()}) {
        if (!listensSoon(port_))
            throw std::runtime_error("rclone did not start");
    }

    [[nodiscard]] QString url() const { return QString("http://127.0.0.1:%1/").arg(port_); }

private:
    QTemporaryDir folder_;
    int port_ = freePort();
    Child server_;
};

class Minio {
public:
    Minio() {
        qputenv("MINIO_ROOT_USER", uplink().access.username.toUtf8());
        qputenv("MINIO_ROOT_PASSWORD", uplink().access.password.toUtf8());
        qputenv("MINIO_UPDATE", "off");
        qputenv("MINIO_BROWSER", "off");
        QDir().mkpath(root());
        server_.emplace(installed("minio"), QStringList{"server", "--quiet", "--address", host_, "--certs-dir",
                                                        folder_.filePath("certs"), folder_.filePath("minio")});
    }

    [[nodiscard]] UplinkSettings uplink() const {
        return {.name = "S3",
                .url = "s3://" + host_ + "/bucket/a prefix+(1)",
                .access = {"station", "s3/cr+t:key"},
                .tls = false};
    }
    [[nodiscard]] QString root() const { return folder_.filePath("minio/bucket/"); }

    /// Another bucket, which keeps every version. If it is locked, none can be deleted for a day.
    [[nodiscard]] UplinkSettings versionedUplink(bool isLocked) const {
        if (!eventually([&] { return call("PUT", "/versions", "x-amz-bucket-object-lock-enabled: true").isEmpty(); }))
            throw std::runtime_error("MinIO made no bucket");
        const QByteArray rule = "<ObjectLockConfiguration><ObjectLockEnabled>Enabled</ObjectLockEnabled><Rule>"
                                "<DefaultRetention><Mode>COMPLIANCE</Mode><Days>1</Days></DefaultRetention></Rule>"
                                "</ObjectLockConfiguration>";
        if (isLocked && !call("PUT", "/versions?object-lock=", "Content-Type: text/xml", rule).isEmpty())
            throw std::runtime_error("MinIO did not lock the bucket");
        UplinkSettings versioned = uplink();
        versioned.url.replace("/bucket/", "/versions/");
        return versioned;
    }
    /// How many versions and delete markers that bucket has of the names that hold this text.
    [[nodiscard]] qsizetype versionsOf(const QString& text) const {
        return QString(call("GET", "/versions?versions="))
            .split("<Key>")
            .mid(1)
            .replaceInStrings(QRegularExpression("</Key>.*"), "")
            .filter(text)
            .size();
    }
    /// Returns the reply's body, by another client than the product's.
    [[nodiscard]] QByteArray call(const QString& method, const QString& path, const QString& header = "Accept: */*",
                                  const QByteArray& body = {}) const {
        QProcess curl;
        const Access login = uplink().access;
        curl.start(installed("curl"),
                   QStringList{"-sS", "--stderr", "-", "--noproxy", "*", "--aws-sigv4", "aws:amz:us-east-1:s3", "-u",
                               login.username + ':' + login.password, "-H", "x-amz-content-sha256: UNSIGNED-PAYLOAD",
                               "-H", header, "-X", method, "http://" + host_ + path} +
                       (body.isEmpty() ? QStringList() : QStringList{"--data-binary", body}));
        curl.waitForFinished();
        return curl.readAll();
    }

private:
    QTemporaryDir folder_;
    QString host_ = "127.0.0.1:" + QString::number(freePort());
    std::optional<Child> server_;
};

} // namespace watchpost::test
