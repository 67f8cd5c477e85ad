// What is going on at a station now. Each source of activity reports here, and each reader asks here, so no reader has
// to piece the present together from beginnings and ends. Use it from the runtime's thread.
//
//     const auto ringing = events.activities.begin({.camera = camera, .source = Command, .text = "doorbell"});
//     co_await sleep(10s, "the visitor"); // The activity ends with `ringing`, even if the task is cancelled.
#pragma once

#include "camera/model/activity.h"

#include <functional>
#include <map>
#include <utility>
#include <vector>

namespace watchpost {

class Activities {
public:
    /// A handle that keeps one activity going on for as long as the handle lives. It must not outlive the `Activities`.
    class Ongoing {
    public:
        Ongoing() = default;
        Ongoing(Ongoing&& other) noexcept : owner_(std::exchange(other.owner_, nullptr)), id_(other.id_) {}
        Ongoing& operator=(Ongoing&& other) noexcept;
        ~Ongoing() { end(); }

        explicit operator bool() const { return owner_ != nullptr; }
        /// `time` is when the activity really ended, which may be well before we have learnt of it.
        void end(TimePoint time = now());
        void setColours(const Colours& colours);

    private:
        friend Activities;
        Ongoing(Activities& owner, qint64 id) : owner_(&owner), id_(id) {}

        Activities* owner_ = nullptr;
        qint64 id_ = 0;
    };

    using Listener = std::function<void(const Activity&)>;

    /// The listeners are called when `goingOn` already shows the change.
    Activities(Listener onBegin, Listener onEnd) : onBegin_(std::move(onBegin)), onEnd_(std::move(onEnd)) {}

    [[nodiscard]] Ongoing begin(Activity activity);
    /// Reports an activity that has no length.
    void noteMoment(Activity activity) { begin(activity).end(activity.from); }

    /// The oldest activity comes first.
    [[nodiscard]] std::vector<Activity> goingOn() const;
    [[nodiscard]] std::vector<Activity> goingOnAt(const QString& cameraId) const;

private:
    Listener onBegin_;
    Listener onEnd_;
    std::map<qint64, Activity> goingOn_; ///< The key is the activity's id.
    qint64 lastId_ = 0;
};

} // namespace watchpost
