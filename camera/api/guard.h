// Enforces a route's `AccessRule` for one user: refuses what they may not ask, and takes out of each reply what they
// may not know. A camera that they were not given gets the answer of one that does not exist. Use it from the runtime's
// thread.
#pragma once

#include "camera/contract/access_rule.h"
#include "camera/contract/wire_forms.h"

namespace watchpost {

class Guard {
public:
    /// Both must outlive the guard.
    Guard(const Permissions& permissions, const Station& station) : user_(permissions), station_(station) {}

    /// Throws unless the user may use the route. A camera's name in the path is replaced by its id.
    void admit(const AccessRule& rule, QString& cameraInPath) const;

    // Each `check` throws unless the argument refers only to the user's cameras.
    void check(Refers refers, const QString& text) const;
    void check(Refers refers, std::uint64_t span) const;
    /// An empty list, which means all cameras, is replaced by the user's.
    void check(Refers refers, QStringList& names) const;
    void check(Refers refers, const CameraSettings& camera) const;
    void check(Refers refers, const EventFilter& filter) const;
    void check(Refers refers, const VisitExample& example) const { check(refers, EventFilter{example.camera}); }
    void check(Refers refers, const ProtectedRange& range) const { check(refers, range.camera); }
    void check(Refers refers, const Playback::Request& request) const { check(refers, request.camera); }

    // The `filter` overloads are in guard_filters.cpp.
    void filter(AuditEntries& entries) const;
    void filter(std::vector<Card>& cards) const;
    void filter(Catalogue& catalogue) const;
    void filter(std::optional<Catalogue::Event>& event) const;
    void filter(Checks& checks) const;
    void filter(Health& health) const;
    void filter(LogEntries& entries) const;
    void filter(std::optional<LogPicture>& picture) const;
    void filter(RecentLanes& recent) const;
    void filter(StationStatus& status) const;
    void filter(wire::StationState& state) const;
    void filter(StorageRates& rates) const;
    void filter(std::vector<Visit>& visits) const;
    [[nodiscard]] bool reveals(const Event& event) const;
    /// `cameraId` is that of the camera whose task was cancelled, if it was a camera's.
    [[nodiscard]] bool reveals(const Cancellation& request, const QString& cameraId) const;

    [[nodiscard]] const Permissions& permissions() const { return user_; }
    [[nodiscard]] bool hasCameraNamed(const QString& name) const;
    [[nodiscard]] QStringList cameraNames() const;

private:
    [[nodiscard]] bool reveals(const Lane& lane) const;
    [[nodiscard]] bool reveals(const LogEntry& entry) const;

    const Permissions& user_;
    const Station& station_;
};

template <class T>
concept Filtered = requires(const Guard guard, T reply) { guard.filter(reply); };

} // namespace watchpost
