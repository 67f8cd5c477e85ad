// How long each kind of wait has really taken, by day, for each camera and uplink. The figures are kept in the index.
#pragma once

#include "camera/contract/wait_record.h"
#include "camera/settings/settings.h"
#include "camera/storage/archive.h"
#include "core/runtime.h"

namespace watchpost {

class WaitStatistics final : public QObject, private ScopedObserver {
public:
    static constexpr int daysCounted = 7;

    WaitStatistics(Archive& archive, const EventBus& events);

    /// Cameras and uplinks that are gone no longer count, and a demo's waits are dropped once the demo ends.
    void follow(const Settings& settings);
    /// Returns the waits of the last week. An empty id gives the waits of all owners together.
    [[nodiscard]] WaitRecord of(Limit limit, const QString& cameraId) const;
    /// The first call reads what earlier runs have saved. Unless a deadline has fired or `all` is set, later calls
    /// write only once a minute.
    Async<> save(bool all);

private:
    struct Day {
        WaitRecord record;
        bool unsaved = false;
    };
    using Days = std::map<std::pair<Limit, qint64>, Day>;
    struct Owner {
        Days days;
        bool present = false;
        bool ofDemo = false;
    };

    void scopeLeft(const Timeout& scope) override;
    void learnLength(const event::StallEnded& stall);
    Async<> load();

    Archive& archive_;
    std::map<QString, Owner> owners_; ///< The key is "camera/ID", "uplink/ID" or "station".
    bool loaded_ = false;
    TimePoint saveDue_;
    Semaphore saving_{"an earlier save", 1};
};

} // namespace watchpost
