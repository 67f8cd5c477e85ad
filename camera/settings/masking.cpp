#include "camera/settings/masking.h"

#include "camera/base/address.h"
#include "camera/base/fault.h"
#include "camera/base/secrets.h"
#include "camera/settings/validation.h"

#include <algorithm>

namespace watchpost {
namespace {

[[noreturn]] void refuseEdit(const QString& why) { throw BadRequest(why); }

template <class T>
concept ListOfTables = HasKeys<typename T::value_type> && std::ranges::range<T>;

/// Returns the entry of `others` that has the same id, or an empty entry.
template <class Entry>
Entry counterpartOf(const Entry& entry, const std::vector<Entry>& others) {
    const auto found = std::ranges::find(others, entry.id(), &Entry::id);
    return found != others.end() ? *found : Entry();
}

/// Calls `visit` for each text whose key is secret, at any depth, with its value in `record` and in `others`.
template <class Record, class... Others>
void forEachSecret(auto&& visit, Record& record, const Others&... others) {
    const auto visitMember = [&]<class Member>(const Key& key, Member& member, const auto&... inOthers) {
        if constexpr (HasKeys<Member>) {
            forEachSecret(visit, member, inOthers...);
        } else if constexpr (ListOfTables<Member>) {
            for (auto& entry : member)
                forEachSecret(visit, entry, counterpartOf(entry, inOthers)...);
        } else if constexpr (std::same_as<Member, QString>) {
            if (key.secret)
                visit(key, member, inOthers...);
        }
    };
    forEachField(visitMember, record, others...);
}

QString maskedPath(const QString& path) { return path.isEmpty() ? path : hiddenMark + ('/' + path.section('/', -1)); }

void requireValid(const Settings& settings) {
    if (const std::optional<Mistake> mistake = findMistake(settings))
        refuseEdit(mistake->cause);
}

bool holdsLogin(const QString& url) {
    const Address address = Address::parse(url);
    return !address.username.isEmpty() || !address.password.isEmpty();
}

QString maskedUrl(const QString& url) {
    if (url.isEmpty())
        return url;
    const Address address = Address::parse(url);
    QString mark = "/(hidden)";
    if (address.host.isEmpty())
        return mark;
    return address.path.size() <= 1 && !holdsLogin(url) ? url : address.scheme + "://" + address.authority() + mark;
}

QString withoutPath(const QString& url) {
    const Address address = Address::parse(url);
    return address.host.isEmpty() || address.path.size() > 1 ? maskedUrl(url) : address.url();
}

void requireTypedInFull(const QString& url, Rights rights) {
    if (url.contains(hiddenMark))
        refuseEdit("a part of this address is hidden; to change it, enter the whole address");
    if (const QString scheme = Address::parse(url).scheme;
        (scheme == "file" || scheme == "usb") && rights != Rights::Own)
        refuseEdit("a file or device can be chosen only on the station's own machine");
}

QString maskOf(const Key& key, const QString& secret) {
    if (secret.isEmpty())
        return secret;
    return key.address ? maskedUrl(secret) : hiddenMark;
}

/// Gives back the secrets of all tables but the lists, whose entries have rules of their own.
void unmaskTables(Settings& edited, const Settings& stored) {
    const auto restore = [](const Key& key, QString& secret, const QString& storedSecret) {
        if (secret == maskOf(key, storedSecret))
            secret = storedSecret;
        else if (key.address && !secret.isEmpty())
            requireTypedInFull(secret, Rights::Change);
    };
    forEachField(
        [&]<class Member>(const Key& key, Member& member, const Member& storedMember) {
            if constexpr (HasKeys<Member>) {
                forEachSecret(restore, member, storedMember);
            } else if constexpr (std::same_as<Member, QString>) {
                if (key.secret)
                    restore(key, member, storedMember);
            }
        },
        edited, stored);
}

/// A renamed entry is recognised by its address, among the stored entries whose names are gone.
template <class Entry>
Entry storedFormOf(const Entry& edited, const std::vector<Entry>& stored, const std::vector<Entry>& allEdited) {
    auto found = std::ranges::find(stored, edited.id(), &Entry::id);
    if (found == stored.end())
        found = std::ranges::find_if(stored, [&](const Entry& one) {
            return maskedUrl(one.url) == edited.url && std::ranges::count(allEdited, one.id(), &Entry::id) == 0;
        });
    return found != stored.end() ? *found : Entry();
}

/// Puts back the secrets that are not addresses.
template <class Entry>
void unmaskLogin(Entry& entry, const Entry& stored, bool goesElsewhere) {
    if (!entry.access.passwordEnv.isEmpty() || !entry.access.keyringId.isEmpty())
        refuseEdit("a variable or a keyring entry can be named only in the station's own file");
    if (entry.access.password == hiddenMark) {
        entry.access.passwordEnv = stored.access.passwordEnv;
        entry.access.keyringId = stored.access.keyringId;
    } else {
        rememberSecret(entry.access.password);
    }
    const auto restore = [&](const Key& key, QString& secret, const QString& storedSecret) {
        if (key.address || secret != hiddenMark)
            return;
        if (goesElsewhere)
            refuseEdit("the stored login is not sent to a new address or certificate; enter it again");
        secret = storedSecret;
    };
    forEachSecret(restore, entry, stored);
}

template <class Entry>
void unmaskEntry(Entry& entry, const Entry& stored, Rights rights) {
    bool newTrust = entry.access.certificatePin != stored.access.certificatePin;
    if constexpr (requires { entry.tls; })
        newTrust |= entry.tls != stored.tls;
    bool newAddress = false;
    bool keepsLogin = false;
    bool keepsHidden = false;
    const auto restoreUrl = [&](const Key& key, QString& url, const QString& storedUrl) {
        if (!key.address || url.isEmpty())
            return;
        if (url == maskedUrl(storedUrl)) {
            keepsHidden |= url.contains(hiddenMark);
            keepsLogin |= holdsLogin(storedUrl);
            url = storedUrl;
        } else {
            requireTypedInFull(url, rights);
            newAddress = true;
        }
    };
    forEachSecret(restoreUrl, entry, stored);
    // The sub-stream and ONVIF borrow the login in the main stream's address.
    if ((newAddress && keepsLogin) || (newTrust && keepsHidden))
        refuseEdit(
            "the stored address may hold a password, which is not sent anywhere new; enter the whole address again");
    unmaskLogin(entry, stored, newAddress || newTrust);
    if constexpr (requires { entry.origin; })
        entry.origin = entry.origin == stored.origin && !newAddress ? stored.origin : Origin::File;
}

template <class Entry>
void unmaskEntries(std::vector<Entry>& entries, const std::vector<Entry>& stored, Rights rights) {
    const std::vector<Entry> edited = entries;
    for (Entry& entry : entries) {
        if (entry.name.trimmed().isEmpty() || entry.name != entry.name.trimmed())
            refuseEdit("a name must not be empty, or begin or end with a space");
        unmaskEntry(entry, storedFormOf(entry, stored, edited), rights);
    }
}

} // namespace

Settings masked(Settings settings, Rights rights) {
    settings.station = settings.stationName();
    std::vector<RemoteSettings> remotes = std::exchange(settings.remotes, {});
    for (Access* access : settings.logins()) {
        access->password += access->passwordEnv + access->keyringId; // The mark must show that there is a password.
        access->passwordEnv.clear();
        access->keyringId.clear();
    }
    forEachSecret([](const Key& key, QString& secret) { secret = maskOf(key, secret); }, settings);
    settings.api.reset();
    settings.backup = {settings.backup == BackupSettings() ? QString() : hiddenMark};
    if (rights == Rights::Own) {
        settings.remotes = std::move(remotes); // Only the owner's window connects to the remote stations.
    } else {
        settings.model = maskedPath(settings.model);
        settings.storage.folder = maskedPath(settings.storage.folder);
    }
    return settings;
}

Settings withoutLogins(Settings settings) {
    const auto leaveOut = [](const Key& key, QString& secret) {
        secret = key.address && !secret.isEmpty() ? withoutPath(secret) : QString();
    };
    forEachSecret(leaveOut, settings);
    for (RemoteSettings& remote : settings.remotes)
        remote.url = Address::ofWeb(remote.url).url();
    settings.api.reset();
    settings.backup = {};
    return settings;
}

Settings unmasked(Settings edited, const Caller& caller) {
    const Settings& stored = caller.stored;
    if (edited.station == stored.stationName())
        edited.station = stored.station;
    unmaskEntries(edited.cameras, stored.cameras, caller.rights);
    unmaskEntries(edited.uplinks, stored.uplinks, caller.rights);
    unmaskEntries(edited.alerts, stored.alerts, caller.rights);
    unmaskTables(edited, stored);
    edited.model = unmaskedModel(edited.model, caller);
    edited.api = stored.api;
    if (edited.backup == masked(stored, caller.rights).backup)
        edited.backup = stored.backup;
    else if (caller.rights != Rights::Own) // Whoever knows the passphrase can read every login from the backup.
        refuseEdit("the backup's passphrase can be changed only on the station's own machine");
    if (caller.rights != Rights::Own) {
        if (edited.storage.folder != maskedPath(stored.storage.folder) || !edited.remotes.empty())
            refuseEdit("the data folder and the list of stations can be changed only on the station's own machine");
        edited.storage.folder = stored.storage.folder;
        edited.remotes = stored.remotes;
    }
    requireValid(edited);
    return edited;
}

CameraSettings unmasked(CameraSettings edited, const Caller& caller) {
    unmaskEntry(edited, storedFormOf(edited, caller.stored.cameras, {}), caller.rights);
    requireValid({.cameras = {edited}});
    return edited;
}

UplinkSettings unmasked(UplinkSettings edited, const Caller& caller) {
    unmaskEntry(edited, storedFormOf(edited, caller.stored.uplinks, {}), caller.rights);
    requireValid({.uplinks = {edited}});
    return edited;
}

AlertSettings unmasked(AlertSettings edited, const Caller& caller) {
    unmaskEntry(edited, storedFormOf(edited, caller.stored.alerts, {}), caller.rights);
    requireValid({.alerts = {edited}});
    return edited;
}

QString unmaskedHeartbeat(QString url, const Caller& caller) {
    if (url == maskedUrl(caller.stored.heartbeat.url))
        return caller.stored.heartbeat.url;
    if (!url.isEmpty())
        requireTypedInFull(url, Rights::Change);
    return url;
}

QString unmaskedModel(QString path, const Caller& caller) {
    if (caller.rights == Rights::Own || path.isEmpty() || path == caller.downloadedModel)
        return path;
    if (path == maskedPath(caller.stored.model))
        return caller.stored.model;
    if (!path.startsWith(hiddenMark) || maskedPath(path) != maskedPath(caller.downloadedModel))
        refuseEdit("a model's file can be chosen only on the station's own machine; it can be downloaded from here");
    return caller.downloadedModel;
}

QString authorOf(QString claimed, const Caller& caller) {
    claimed = std::move(claimed).simplified().left(longestName);
    if (caller.rights == Rights::Own)
        return claimed.isEmpty() ? "the local socket" : claimed;
    return "the API, from " + caller.peer + (claimed.isEmpty() ? QString() : " (" + claimed + ')');
}

} // namespace watchpost
