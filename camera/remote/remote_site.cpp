#include "camera/remote/remote_site.h"

#include "camera/remote/remote_station.h"
#include "core/task_group.h"

namespace watchpost {
namespace {

/// Where the password is kept does not matter.
bool sameLink(const RemoteSettings& a, const RemoteSettings& b) {
    return a.url == b.url && a.access.password == b.access.password &&
           a.access.certificatePin == b.access.certificatePin;
}

Async<> follow(std::shared_ptr<RemoteStation> station) { co_await station->run(); }

} // namespace

RemoteSite::RemoteSite(Station& home) : home_(home), decodeSlots_(DecodeSlots::forThisMachine()) {
    connect(&home, &Station::settingsChanged, this, &RemoteSite::updateFromSettings);
    updateFromSettings();
}

void RemoteSite::updateFromSettings() {
    const std::vector<RemoteSettings>& wanted = home_.settings().remotes;
    if (std::ranges::equal(wanted, entries_, sameLink, {}, &Entry::settings))
        return;
    std::vector<Entry> earlier = std::exchange(entries_, {});
    for (const RemoteSettings& remote : wanted) {
        if (const auto kept = std::ranges::find_if(earlier, std::bind_front(sameLink, remote), &Entry::settings);
            kept != earlier.end()) {
            entries_.push_back(*kept);
            earlier.erase(kept);
        } else {
            entries_.push_back({remote, std::make_shared<RemoteStation>(std::make_shared<ApiClient>(remote),
                                                                        decodeSlots_, &home_.budgets)});
            connect(entries_.back().station.get(), &Station::settingsChanged, this, &Site::changed);
        }
    }
    for (const Entry& gone : earlier)
        gone.task.value_or(Task<>()).cancel({Cause::User, "settings"});
    changed_.notifyAll();
    emit changed();
}

Async<> RemoteSite::run() {
    co_await taskGroup("stations", [this](TaskGroup& group) { return supervise(group); });
}

Async<> RemoteSite::supervise(TaskGroup& group) {
    while (true) {
        for (Entry& entry : entries_) {
            const QString address = Address::ofWeb(entry.settings.url).authority();
            if (entry.task)
                continue;
            entry.station->onLinkChanged = [&events = home_.events, address](const QString& problem, auto nextTry) {
                events.publish(event::ProblemChanged{WorkerKind::Remote, address, problem, nextTry});
            };
            entry.task =
                group.spawn(workerName("station " + address, WorkerKind::Remote, address), follow(entry.station));
        }
        co_await changed_.wait("a change of settings");
    }
}

std::vector<Site::Member> RemoteSite::members() const {
    std::vector<Member> all;
    for (const Entry& entry : entries_) {
        const QString own = entry.station->settings().station;
        const QString base = own.isEmpty() ? Address::ofWeb(entry.settings.url).authority() : own;
        QString name = base;
        for (int number = 2; std::ranges::count(all, name, &Member::name) > 0; ++number)
            name = base + ' ' + QString::number(number);
        all.push_back({entry.settings.url, name, entry.station});
    }
    return all;
}

Async<Settings> RemoteSite::test(RemoteSettings remote) {
    return waitFor(home_.budgets[Limit::Link], onThread("the station", [remote](const std::stop_token& stop) {
                       return readSharedSettings(ApiClient(remote).fetch(getting("settings"), stop)).settings;
                   }));
}

} // namespace watchpost
