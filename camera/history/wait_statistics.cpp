#include "camera/history/wait_statistics.h"

#include "camera/model/roles.h"
#include "camera/storage/records.h"
#include "core/timeout.h"

#include <QJsonDocument>

namespace watchpost {
namespace {

/// More days are stored than counted, so that a clock that is wrong for a while deletes no day that matters.
constexpr int daysStored = 2 * WaitStatistics::daysCounted;

qint64 today() { return wallTimeNow() / toMilliseconds(24h); }

QString cameraKey(const QString& id) { return "camera/" + id; }
QString uplinkKey(const QString& name) { return "uplink/" + name; }

QString ownerKeyOf(const TaskNode& task) {
    if (const QString id = ownerOf(task, WorkerKind::Camera); !id.isEmpty())
        return cameraKey(id);
    const QString name = ownerOf(task, WorkerKind::Uplink);
    return name.isEmpty() ? "station" : uplinkKey(name);
}

} // namespace

WaitStatistics::WaitStatistics(Archive& archive, const EventBus& events) : archive_(archive) {
    events.on<event::StallEnded>(this, std::bind_front(&WaitStatistics::learnLength, this));
}

void WaitStatistics::follow(const Settings& settings) {
    std::map<QString, bool> ofDemo{{"station", settings.hasDemo()}};
    for (const CameraSettings& camera : settings.cameras)
        ofDemo[cameraKey(camera.id())] = camera.origin == Origin::Demo;
    for (const UplinkSettings& uplink : settings.uplinks)
        ofDemo[uplinkKey(uplink.id())] = uplink.origin == Origin::Demo;
    std::erase_if(owners_, [&](const auto& owner) {
        return owner.second.ofDemo && !(ofDemo.contains(owner.first) && ofDemo[owner.first]);
    });
    for (auto& [key, owner] : owners_)
        owner.present = false;
    for (const auto& [key, demo] : ofDemo) {
        owners_[key].present = true;
        owners_[key].ofDemo = demo;
    }
}

WaitRecord WaitStatistics::of(Limit limit, const QString& cameraId) const {
    WaitRecord total;
    const qint64 last = today();
    for (const auto& [key, owner] : owners_) {
        if (!owner.present || (!cameraId.isEmpty() && key != cameraKey(cameraId)))
            continue;
        const auto end = owner.days.upper_bound({limit, last});
        for (auto day = owner.days.upper_bound({limit, last - daysCounted}); day != end; ++day)
            total.merge(day->second.record);
    }
    return total;
}

void WaitStatistics::scopeLeft(const Timeout& scope) {
    const auto limit = limitOfScope(scope.name());
    const bool fired = scope.expired() && scope.cancellation()->reason.cause == Cause::Deadline;
    if (!limit || (!fired && !scope.succeeded()))
        return;
    const auto owner = owners_.find(ownerKeyOf(*scope.task()));
    if (owner == owners_.end())
        return;
    Day& day = owner->second.days[{*limit, today()}];
    day.unsaved = true;
    if (fired) {
        day.record.addFiring(scope.budget().value_or(now() - scope.enteredAt()));
        saveDue_ = {};
    } else {
        day.record.add(now() - scope.enteredAt());
    }
}

void WaitStatistics::learnLength(const event::StallEnded& stall) {
    const qint64 firedOn = (wallTimeNow() - toMilliseconds(stall.length) / 2) / toMilliseconds(24h);
    Day& day = owners_[cameraKey(stall.camera.id)].days[{Limit::Grab, firedOn}];
    day.record.learnLength(stall.length);
    day.unsaved = true;
    saveDue_ = {};
}

Async<> WaitStatistics::load() {
    const auto stored = co_await archive_.use([](Store& store) {
        std::vector<std::pair<StoredWaits, WaitRecord>> all;
        for (const StoredWaits& one : records::waits(store.index))
            all.emplace_back(one, WaitRecord::fromJson(QJsonDocument::fromJson(one.record.toUtf8()).object()));
        return all;
    });
    for (const auto& [row, record] : stored) {
        const auto limits = allLimits();
        const auto info = std::ranges::find_if(limits, [&](const LimitInfo& one) { return row.deadline == one.key; });
        if (info != limits.end())
            owners_[row.owner].days[{info->limit, row.day}].record.merge(record);
    }
    loaded_ = true;
}

Async<> WaitStatistics::save(bool all) {
    const Semaphore::Permit permit = co_await saving_.acquire();
    if (!loaded_)
        co_await load();
    if (!all && now() < saveDue_)
        co_return;
    saveDue_ = now() + 1min;
    std::vector<std::pair<StoredWaits, WaitRecord>> changed;
    for (auto& [key, owner] : owners_) {
        for (auto& [when, day] : owner.days) {
            if (day.unsaved && !owner.ofDemo)
                changed.push_back({{when.second, key, infoOf(when.first).key}, day.record});
            day.unsaved = false;
        }
        std::erase_if(owner.days,
                      [oldest = today() - daysStored](const auto& day) { return day.first.second < oldest; });
    }
    // After a failed save, each day's record is written again when it gets its next wait.
    co_await archive_.use([changed](Store& store) {
        std::vector<StoredWaits> rows;
        rows.reserve(changed.size());
        for (const auto& [row, record] : changed)
            rows.emplace_back(row).record = QJsonDocument(record.toJson()).toJson(QJsonDocument::Compact);
        records::saveWaits(store.index, rows, daysStored);
    });
}

} // namespace watchpost
