// A real mosquitto on loopback, and a subscriber that hears all of it.
#pragma once

#include "camera/base/files.h"
#include "tests/support/cameras.h"
#include "tests/support/waiting.h"

#include <QTemporaryDir>

namespace watchpost::test {

class Broker {
public:
    /// Without an access list, everybody may do everything.
    explicit Broker(int port = freePort(), const QByteArray& accessList = {}) : port_(port) {
        QByteArray config = "user root\nallow_anonymous true\nlistener " + QByteArray::number(port) + " 127.0.0.1\n";
        writeAtomically(folder_.filePath("acl"), accessList);
        if (!accessList.isEmpty())
            config += "acl_file " + folder_.filePath("acl").toUtf8() + '\n';
        writeAtomically(folder_.filePath("conf"), config);
        server_.emplace(installed("mosquitto"), QStringList{"-c", folder_.filePath("conf")});
        if (!listensSoon(port))
            throw std::runtime_error("mosquitto did not start");
        listener_.emplace("mosquitto_sub",
                          QStringList{"-h", "127.0.0.1", "-p", QString::number(port), "-v", "-t", "#"});
    }

    [[nodiscard]] int port() const { return port_; }
    [[nodiscard]] QString url() const { return "mqtt://127.0.0.1:" + QString::number(port_); }
    /// How often "topic payload" has been heard.
    [[nodiscard]] qsizetype count(const QByteArray& text) { return listener_->output().count(text); }
    [[nodiscard]] bool hears(const QByteArray& text) {
        return eventually([&] { return count(text) > 0; });
    }
    /// What a new subscriber would be told, sorted.
    [[nodiscard]] QStringList retainedTopics() const {
        Child subscriber("mosquitto_sub",
                         {"-h", "127.0.0.1", "-p", QString::number(port_), "-t", "#", "-F", "%r%t", "-W", "1"});
        static_cast<void>(eventually([&] { return subscriber.state() == QProcess::NotRunning; }));
        QStringList topics;
        for (const QByteArray& line : subscriber.output().split('\n')) {
            if (line.startsWith('1'))
                topics << line.mid(1);
        }
        topics.sort();
        return topics;
    }

private:
    int port_;
    QTemporaryDir folder_;
    std::optional<Child> server_;
    std::optional<Child> listener_;
};

} // namespace watchpost::test
