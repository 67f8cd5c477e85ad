#include "camera/settings/masking.h"

#include "camera/base/address.h"
#include "camera/base/fault.h"
#include "camera/base/secrets.h"

#include <algorithm>

namespace watchpost {
namespace {

constexpr const char* hiddenMark = "(hidden)";

[[noreturn]] void refuseEdit(const QString& why) { throw Fault(Fault::Step::Address, why); }

template <class Entry>
auto urlsOf(Entry& entry) {
    if constexpr (requires { entry.subUrl; })
        return std::array{&entry.url, &entry.subUrl, &entry.onvifUrl};
    else
        return std::array{&entry.url};
}

bool holdsLogin(const QString& url) {
    const Address address = Address::parse(url);
    return !address.username.isEmpty() || !address.password.isEmpty();
}

/// A camera's two streams get different marks, so that a test can tell which is meant.
QString maskedUrl(const QString& url, std::size_t index = 0) {
    if (url.isEmpty())
        return url;
    const Address address = Address::parse(url);
    QString mark = index == 1 ? "/(hidden)-sub" : "/(hidden)";
    if (address.host.isEmpty())
        return mark;
    return address.path.size() <= 1 && !holdsLogin(url) ? url : address.scheme + "://" + address.authority() + mark;
}

void requireTypedInFull(const QString& url, Rights rights) {
    if (url.contains(hiddenMark))
        refuseEdit("a part of this address is hidden; to change it, enter the whole address");
    if (const QString scheme = Address::parse(url).scheme;
        (scheme == "file" || scheme == "usb") && rights != Rights::Own)
        refuseEdit("a file or device can be chosen only on the station's own machine");
}

template <class Entry>
void maskEntries(std::vector<Entry>& entries) {
    for (Entry& entry : entries) {
        for (std::size_t index = 0; QString * url : urlsOf(entry))
            *url = maskedUrl(*url, index++);
        const Access& stored = entry.access;
        const bool hasPassword = !(stored.password + stored.passwordEnv + stored.keyringId).isEmpty();
        entry.access = {.username = stored.username.isEmpty() ? "" : hiddenMark,
                        .password = hasPassword ? hiddenMark : "",
                        .certificatePin = stored.certificatePin};
    }
}

/// One that has been renamed is known by its address, among those whose names are gone.
template <class Entry>
Entry storedFormOf(const Entry& edited, const std::vector<Entry>& stored, const std::vector<Entry>& allEdited) {
    auto found = std::ranges::find(stored, edited.id(), &Entry::id);
    if (found == stored.end())
        found = std::ranges::find_if(stored, [&](const Entry& one) {
            return maskedUrl(one.url) == edited.url && std::ranges::count(allEdited, one.id(), &Entry::id) == 0;
        });
    return found != stored.end() ? *found : Entry();
}

void unmaskAccess(Access& access, const Access& stored, bool newAddress) {
    if (!access.passwordEnv.isEmpty() || !access.keyringId.isEmpty())
        refuseEdit("a variable or a keyring entry can be named only in the station's own file");
    if (newAddress && (access.username == hiddenMark || access.password == hiddenMark))
        refuseEdit("the stored login is not sent to a new address or certificate; enter it again");
    if (access.username == hiddenMark)
        access.username = stored.username;
    if (access.password != hiddenMark) {
        rememberSecret(access.password);
        return;
    }
    access.password = stored.password;
    access.passwordEnv = stored.passwordEnv;
    access.keyringId = stored.keyringId;
}

template <class Entry>
void unmaskEntry(Entry& entry, const Entry& stored, Rights rights) {
    bool newTrust = entry.access.certificatePin != stored.access.certificatePin;
    if constexpr (requires { entry.tls; })
        newTrust |= entry.tls != stored.tls;
    bool newAddress = false;
    bool keepsLogin = false;
    bool keepsHidden = false;
    for (std::size_t index = 0; index < urlsOf(entry).size(); ++index) {
        QString& url = *urlsOf(entry)[index];
        const QString& storedUrl = *urlsOf(stored)[index];
        if (url.isEmpty())
            continue;
        if (url == maskedUrl(storedUrl, index)) {
            keepsHidden |= url.contains(hiddenMark);
            keepsLogin |= holdsLogin(storedUrl);
            url = storedUrl;
        } else {
            requireTypedInFull(url, rights);
            newAddress = true;
        }
    }
    // The sub-stream and ONVIF borrow the login in the main stream's address.
    if ((newAddress && keepsLogin) || (newTrust && keepsHidden))
        refuseEdit(
            "the stored address may hold a password, which is not sent anywhere new; enter the whole address again");
    unmaskAccess(entry.access, stored.access, newAddress || newTrust);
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
    maskEntries(settings.cameras);
    maskEntries(settings.uplinks);
    maskEntries(settings.alerts);
    settings.heartbeat.url = maskedUrl(settings.heartbeat.url);
    settings.api.reset();
    if (rights != Rights::Own) // The owner's window dials them itself.
        settings.remotes.clear();
    return settings;
}

Settings unmasked(Settings edited, const Settings& stored, Rights rights, const QString& allowedModel) {
    if (edited.station == stored.stationName())
        edited.station = stored.station;
    unmaskEntries(edited.cameras, stored.cameras, rights);
    unmaskEntries(edited.uplinks, stored.uplinks, rights);
    unmaskEntries(edited.alerts, stored.alerts, rights);
    edited.heartbeat.url = unmaskedHeartbeat(edited.heartbeat.url, stored);
    requireAllowedModel(edited.model, stored, rights, allowedModel);
    edited.api = stored.api;
    if (rights != Rights::Own) {
        if (edited.storage.folder != stored.storage.folder || !edited.remotes.empty())
            refuseEdit("the data folder and the list of stations can be changed only on the station's own machine");
        edited.remotes = stored.remotes;
    }
    return edited;
}

CameraSettings unmasked(CameraSettings edited, const Settings& stored, Rights rights) {
    unmaskEntry(edited, storedFormOf(edited, stored.cameras, {}), rights);
    return edited;
}

UplinkSettings unmasked(UplinkSettings edited, const Settings& stored, Rights rights) {
    unmaskEntry(edited, storedFormOf(edited, stored.uplinks, {}), rights);
    return edited;
}

AlertSettings unmasked(AlertSettings edited, const Settings& stored, Rights rights) {
    unmaskEntry(edited, storedFormOf(edited, stored.alerts, {}), rights);
    return edited;
}

QString unmaskedHeartbeat(const QString& url, const Settings& stored) {
    if (url == maskedUrl(stored.heartbeat.url))
        return stored.heartbeat.url;
    if (!url.isEmpty())
        requireTypedInFull(url, Rights::Change);
    return url;
}

void requireAllowedModel(const QString& path, const Settings& stored, Rights rights, const QString& allowedModel) {
    if (rights != Rights::Own && !path.isEmpty() && path != stored.model && path != allowedModel)
        refuseEdit("a model's file can be chosen only on the station's own machine; it can be downloaded from here");
}

} // namespace watchpost
