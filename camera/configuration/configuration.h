// Keeps the running settings and their file in agreement. A change from a window is checked, put to work at once and
// saved; an edit of the file is put to work as soon as it is whole. Neither undoes the other, since only what has
// changed is carried over. Use it from the runtime's thread.
#pragma once

#include "camera/configuration/passwords.h"
#include "camera/configuration/stored_mask_rotations.h"
#include "camera/model/events.h"
#include "core/semaphore.h"
#include "core/task.h"

namespace watchpost {

class Configuration {
public:
    struct Setup {
        QString path; ///< With an empty path, nothing is read or saved.
        Keyring* keyring = nullptr;
        bool keepsDemo = false; ///< Unless this flag is set, the demo leaves with the first real camera or station.
    };

    enum class Editor : std::uint8_t { Caller, File };

    /// Reads the running settings through the reference, and changes them through `apply`.
    Configuration(Setup setup, const Settings& settings, Passwords::Apply apply, EventBus& events, Budgets& budgets);

    /// This callback gets each edit that has been put to work.
    std::function<void(const Settings& before, Editor editor)> onEdited = [](const Settings&, Editor) {};

    /// Puts the first settings to work. It reads a small file, so call it before the event loop runs.
    void start();
    /// See Station::change.
    QString change(const std::function<void(Settings&)>& edit);
    /// Runs until cancelled.
    Async<> watchFile();
    Async<> fetchPasswords() { return passwords_.fetch(); }

    [[nodiscard]] const QString& mistake() const { return mistake_; }
    [[nodiscard]] const QString& saveProblem() const { return saveProblem_; }

private:
    /// The file at one moment. If both `text` and `error` are empty, the file is empty, gone or not a regular file.
    struct Reading {
        QByteArray text;
        QString error;
        bool operator==(const Reading&) const = default;
    };

    void putToWork(Settings settings, Editor editor);
    Async<Reading> read();
    Async<> takeInEdits();
    void reload(const Reading& reading, bool first);
    void saveSoon();
    Async<> save();
    Async<> saveOnce();

    Setup setup_;
    const Settings& settings_;
    Passwords::Apply apply_;
    EventBus& events_;
    Budgets& budgets_;
    Passwords passwords_;
    Semaphore file_{"the configuration file", 1};
    std::optional<Reading> lastReading_;
    StoredMaskRotations maskRotations_;
    Settings inFile_;    ///< What the file said when it last made sense.
    QByteArray written_; ///< The text written by a save that is not known to have ended.
    bool unsaved_ = false;
    QString mistake_;
    QString saveProblem_;
    Task<> saver_;
};

} // namespace watchpost
