#include "camera/settings/merge.h"

#include <algorithm>

namespace watchpost {
namespace {

// Each binds every field, so one that is added cannot be forgotten here.
template <class T, class Plain>
concept Is = std::same_as<std::remove_const_t<T>, Plain>;

auto fieldsOf(Is<CameraSettings> auto& camera) {
    auto& [name, url, subUrl, access, transport, record, snapshotEvery, poll, paused, motion, limits, origin, id,
           objects, keepDays, schedule, orientation, onvifUrl, onvifProfile, mayBeDark] = camera;
    auto& [sensitivity, zones, masks] = motion;
    return std::tie(name, url, subUrl, access, transport, record, snapshotEvery, poll, paused, sensitivity, zones,
                    masks, limits, origin, id, objects, keepDays, schedule, orientation.aspect, orientation.rotation,
                    onvifUrl, onvifProfile, mayBeDark);
}

auto fieldsOf(Is<UplinkSettings> auto& uplink) {
    auto& [name, url, access, bearer, region, tls, origin] = uplink;
    return std::tie(name, url, access, bearer, region, tls, origin);
}

auto fieldsOf(Is<AlertSettings> auto& alert) {
    auto& [name, url, access, bearer, format, on, after, cameras, from, to] = alert;
    return std::tie(name, url, access, bearer, format, on, after, cameras, from, to);
}

auto fieldsOf(Is<RemoteSettings> auto& remote) {
    auto& [url, access] = remote;
    return std::tie(url, access);
}

template <class Entry>
const QString& labelOf(const Entry& entry) {
    if constexpr (std::same_as<Entry, RemoteSettings>)
        return entry.url;
    else
        return entry.name;
}

auto fieldsOf(Is<Settings> auto& settings) {
    auto& [station, limits, storage, cameras, uplinks, alerts, heartbeat, model, api, remotes] = settings;
    auto& [preRoll, postRoll, clipLength, keepDays, mostGigabytes, freeGigabytes, folder] = storage;
    return std::tie(station, limits, preRoll, postRoll, clipLength, keepDays, mostGigabytes, freeGigabytes, folder,
                    cameras, uplinks, alerts, heartbeat.url, heartbeat.every, model, api, remotes);
}

template <class T>
void mergeField(const T& before, const T& after, T& target) {
    if (before != after)
        target = after;
}

void mergeField(const Access& before, const Access& after, Access& target) {
    mergeField(before.username, after.username, target.username);
    mergeField(before.certificatePin, after.certificatePin, target.certificatePin);
    const auto secretOf = [](auto& login) { return std::tie(login.password, login.passwordEnv, login.keyringId); };
    if (secretOf(before) != secretOf(after))
        secretOf(target) = secretOf(after);
}

void mergeField(const Limits& before, const Limits& after, Limits& target) {
    std::erase_if(target.set, [&](const auto& entry) {
        return before.set.contains(entry.first) && !after.set.contains(entry.first);
    });
    for (const auto& [limit, value] : after.set) {
        if (!before.set.contains(limit) || before[limit] != value)
            target.set[limit] = value;
    }
}

/// Entries are known by their id, and take the order of `after`. Those that it does not know go last.
template <class Entry>
    requires requires(Entry entry) { entry.id(); }
void mergeField(const std::vector<Entry>& before, const std::vector<Entry>& after, std::vector<Entry>& target) {
    const auto find = [](auto& list, const Entry& entry) { return std::ranges::find(list, entry.id(), &Entry::id); };
    std::vector<Entry> merged;
    for (const Entry& entry : after) {
        const auto old = find(before, entry);
        const auto current = find(target, entry);
        if (old == before.end())
            merged.push_back(entry);
        else if (current != target.end())
            mergeChanges(*old, entry, merged.emplace_back(*current));
    }
    for (const Entry& entry : target) {
        if (find(before, entry) == before.end() && find(merged, entry) == merged.end() &&
            std::ranges::count(merged, labelOf(entry), labelOf<Entry>) == 0)
            merged.push_back(entry);
    }
    target = std::move(merged);
}

template <class T>
void mergeFields(const T& before, const T& after, T& target) {
    [&]<std::size_t... field>(std::index_sequence<field...>) {
        (mergeField(std::get<field>(fieldsOf(before)), std::get<field>(fieldsOf(after)),
                    std::get<field>(fieldsOf(target))),
         ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(fieldsOf(target))>>());
}

} // namespace

void mergeChanges(const Settings& before, const Settings& after, Settings& target) {
    mergeFields(before, after, target);
}

void mergeChanges(const CameraSettings& before, const CameraSettings& after, CameraSettings& target) {
    mergeFields(before, after, target);
}

void mergeChanges(const UplinkSettings& before, const UplinkSettings& after, UplinkSettings& target) {
    mergeFields(before, after, target);
}

void mergeChanges(const AlertSettings& before, const AlertSettings& after, AlertSettings& target) {
    mergeFields(before, after, target);
}

void mergeChanges(const RemoteSettings& before, const RemoteSettings& after, RemoteSettings& target) {
    mergeFields(before, after, target);
}

} // namespace watchpost
