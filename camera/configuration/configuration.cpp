#include "camera/configuration/configuration.h"

#include "camera/settings/config_file.h"
#include "camera/settings/merge.h"
#include "camera/settings/references.h"
#include "core/finally.h"
#include "core/shield.h"
#include "core/sleep.h"
#include "core/thread_pool.h"

#include <QFileInfo>

namespace watchpost {
namespace {

/// The file is polled, since reading, unlike inotify, also sees through links, renames and network shares.
constexpr Duration lookEvery = 500ms;
/// An editor may write in several steps, and half a file can be a valid one.
constexpr Duration timeToSettle = 250ms;

void eraseEntries(Settings& settings, const std::function<bool(Origin)>& matches) {
    std::erase_if(settings.cameras, [&](const auto& entry) { return matches(entry.origin); });
    std::erase_if(settings.uplinks, [&](const auto& entry) { return matches(entry.origin); });
}

} // namespace

Configuration::Configuration(Setup setup, const Settings& settings, Passwords::Apply apply, EventBus& events,
                             Budgets& budgets)
    : setup_(std::move(setup)), settings_(settings), apply_(apply), events_(events), budgets_(budgets),
      passwords_(settings, std::move(apply), setup_.keyring, budgets), inFile_(settings) {
    eraseEntries(inFile_, [](Origin origin) { return origin != Origin::File; });
    passwords_.noteStored(inFile_);
}

void Configuration::start() {
    maskRotations_.read(setup_.path);
    Settings settings = settings_;
    unsaved_ = maskRotations_.turnWithCameras(settings);
    apply_(std::move(settings));
}

void Configuration::putToWork(Settings settings, Editor editor) {
    const bool hasCamera = std::ranges::count(settings.cameras, Origin::File, &CameraSettings::origin) > 0;
    if (!setup_.keepsDemo && (hasCamera || settings.remotes.size() > settings_.remotes.size()))
        eraseEntries(settings, [](Origin origin) { return origin == Origin::Demo; });
    takeRemovedCamerasFromUsers(settings);
    unsaved_ |= maskRotations_.turnWithCameras(settings);
    passwords_.fillIn(settings);
    const Settings before = settings_;
    apply_(std::move(settings));
    onEdited(before, editor);
}

QString Configuration::change(const std::function<void(Settings&)>& edit) {
    Settings settings = settings_;
    edit(settings);
    if (QString mistake = mistakeIn(settings); !mistake.isEmpty())
        return mistake;
    unsaved_ |= formatConfig(settings) != formatConfig(settings_) || !saveProblem_.isEmpty();
    putToWork(std::move(settings), Editor::Caller);
    saveSoon();
    return {};
}

Async<> Configuration::watchFile() {
    saveSoon();
    while (!setup_.path.isEmpty()) {
        // A disk that hangs shows in the log.
        static_cast<void>(co_await attempt(maskRotations_.save(settings_, budgets_[Limit::Disk])));
        co_await sleep(lookEvery, "an edit of the file");
        const Semaphore::Permit permit = co_await file_.acquire();
        static_cast<void>(co_await attempt(takeInEdits()));
    }
}

Async<Configuration::Reading> Configuration::read() {
    co_return co_await timeout(budgets_[Limit::Disk], onPool("the configuration", [path = setup_.path] {
                                   try {
                                       return QFileInfo(path).isFile() ? Reading{readConfigText(path)} : Reading();
                                   } catch (const ConfigError& error) {
                                       return Reading{.error = error.what()};
                                   }
                               }));
}

Async<> Configuration::takeInEdits() {
    Reading reading = co_await read();
    if (reading == lastReading_)
        co_return;
    for (Reading before; before != reading; reading = co_await read()) {
        before = reading;
        co_await sleep(timeToSettle, "the editor");
    }
    const std::optional<Reading> last = std::exchange(lastReading_, reading);
    if (reading == Reading()) // A file that is gone or empty takes no camera away.
        mistake_.clear();
    else if (reading != last)
        reload(reading, !last);
}

void Configuration::reload(const Reading& reading, bool first) {
    Settings edited;
    try {
        if (!reading.error.isEmpty())
            throw ConfigError(reading.error);
        edited = parseConfig(reading.text, setup_.path);
    } catch (const ConfigError&) {
        mistake_ = explain(std::current_exception());
        events_.publish(event::ConfigRejected{mistake_});
        return;
    }
    if (first && edited == inFile_)
        return;
    if (reading.text == written_) // This text is from our own save, which had overrun its deadline.
        inFile_ = edited;
    written_.clear();
    Settings settings = settings_;
    mergeChanges(inFile_, edited, settings);
    inFile_ = edited;
    passwords_.noteStored(edited);
    mistake_.clear();
    putToWork(std::move(settings), Editor::File);
    events_.publish(event::ConfigReloaded{});
    if (setup_.keyring)
        spawn("passwords", passwords_.fetch());
    unsaved_ |= !saveProblem_.isEmpty();
    saveSoon();
}

void Configuration::saveSoon() {
    if (saver_.done() && unsaved_ && !setup_.path.isEmpty())
        saver_ = spawnShielded("saving the settings", save());
}

Async<> Configuration::save() {
    while (unsaved_) {
        unsaved_ = false;
        const Result<> saved = co_await attempt(saveOnce());
        saveProblem_ = saved.ok() ? QString() : explain(saved.error());
    }
}

Async<> Configuration::saveOnce() {
    co_await passwords_.store();
    Semaphore::Permit permit = co_await file_.acquire();
    do
        co_await takeInEdits();
    while (co_await passwords_.store()); // A password may have come meanwhile, and the keyring can be slow.
    if (!mistake_.isEmpty())
        throw ConfigError("the file has a mistake, and is left as it is");
    const Settings saving = settings_;
    written_ = formatConfig(saving);
    co_await timeout(budgets_[Limit::Disk],
                     onPool("the configuration", std::bind_front(&saveConfig, saving, setup_.path)));
    lastReading_ = {std::exchange(written_, {})};
    inFile_ = parseConfig(lastReading_->text, setup_.path);
    permit.reset();
    co_await passwords_.eraseUnused(saving);
}

} // namespace watchpost
