// Real servers that take uploads, on loopback.
#pragma once

#include "camera/base/files.h"
#include "camera/settings/settings.h"
#include "tests/support/cameras.h"

#include <QDirIterator>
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

private:
    QTemporaryDir folder_;
    QString host_ = "127.0.0.1:" + QString::number(freePort());
    std::optional<Child> server_;
};

} // namespace watchpost::test
