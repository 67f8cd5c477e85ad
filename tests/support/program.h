// The built program, run headless as a script would run it.
#pragma once

#include "camera/base/files.h"
#include "tests/support/cameras.h"
#include "tests/support/event_record.h"
#include "tests/support/waiting.h"

#include <QJsonDocument>
#include <QTemporaryDir>

#include <csignal>

namespace watchpost::test {

inline constexpr const char* hangsLibrary = WATCHPOST_BINARY_DIR "/libtest-hangs.so";

/// The arguments for a run with this configuration, whose files all lie in the folder.
inline QStringList headlessIn(const QTemporaryDir& folder, const QString& config) {
    writeAtomically(folder.filePath("config.toml"), config.toUtf8());
    return {"--headless",           "--events", "-", "--config", folder.filePath("config.toml"), "--data-dir",
            folder.filePath("data")};
}

inline QString cameraTable(const QString& url, const QString& more = {}) {
    return "[[camera]]\nname = 'Porch'\nurl = '" + url + "'\n" + more + '\n';
}

class Program : public Child {
public:
    static constexpr const char* binary = WATCHPOST_BINARY_DIR "/watchpost";

    explicit Program(const QStringList& arguments, const QString& launcher = binary) : Child(launcher, arguments) {}

    EventRecord events() {
        EventRecord record;
        for (const QByteArray& line : output().split('\n'))
            record.add(QJsonDocument::fromJson(line).object());
        return record;
    }
    /// From the newest statistics.
    int total(const QString& counter) { return events().last("camera.stats", counter).toInt(); }
    QStringList clips() {
        QStringList paths;
        for (const QJsonObject& saved : events().all("clip.saved"))
            paths << saved["path"].toString();
        return paths;
    }
    void signal(int number) const {
        if (processId() > 0) // Once it has ended the id is 0, which would mean every process of the test run.
            ::kill(static_cast<pid_t>(processId()), number);
    }
    /// Waits for its end. -1 if it crashed, or did not end.
    int status() {
        return eventually([this] { return state() == NotRunning; }) && exitStatus() == NormalExit ? exitCode() : -1;
    }
    /// Asks it to shut down, and returns its status.
    int stop() {
        signal(SIGTERM);
        return status();
    }
    QString complaints() { return complaints_ += readAllStandardError(); }

private:
    QString complaints_;
};

} // namespace watchpost::test
