#include "camera/model/activities.h"

namespace watchpost {

Activities::Ongoing& Activities::Ongoing::operator=(Ongoing&& other) noexcept {
    if (this != &other) {
        end();
        owner_ = std::exchange(other.owner_, nullptr);
        id_ = other.id_;
    }
    return *this;
}

void Activities::Ongoing::end(TimePoint time) {
    Activities* owner = std::exchange(owner_, nullptr);
    if (!owner)
        return;
    Activity activity = std::move(owner->goingOn_.extract(id_).mapped());
    activity.to = std::max(time, activity.from);
    owner->onEnd_(activity);
}

void Activities::Ongoing::setColours(const Colours& colours) {
    if (owner_)
        owner_->goingOn_.at(id_).colours = colours;
}

Activities::Ongoing Activities::begin(Activity activity) {
    activity.id = ++lastId_;
    goingOn_.emplace(activity.id, activity);
    onBegin_(activity);
    return {*this, activity.id};
}

std::vector<Activity> Activities::goingOn() const {
    std::vector<Activity> all;
    all.reserve(goingOn_.size());
    for (const auto& [id, activity] : goingOn_)
        all.push_back(activity);
    return all;
}

std::vector<Activity> Activities::goingOnAt(const QString& cameraId) const {
    std::vector<Activity> found;
    for (const auto& [id, activity] : goingOn_) {
        if (activity.camera.id == cameraId)
            found.push_back(activity);
    }
    return found;
}

} // namespace watchpost
