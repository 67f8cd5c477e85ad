#include "camera/trigger/visit_events.h"

#include "core/finally.h"
#include "core/task_group.h"
#include "core/timeout.h"

namespace watchpost {

Async<> VisitEvents::run() {
    co_await taskGroup("places", [this](TaskGroup& group) -> Async<> {
        while (true) {
            for (const auto& stay : stays_) {
                if (stay->state == Stay::State::New) {
                    stay->state = Stay::State::Timed;
                    group.spawn("stay", timeStay(stay));
                }
            }
            co_await changed_.wait("someone to enter an area");
        }
    });
}

Async<> VisitEvents::timeStay(std::shared_ptr<Stay> stay) {
    const Result<> left = co_await attempt(waitFor(loiteringIn + stay->area, stay->limit, [&]() -> Async<> {
        while (stay->state == Stay::State::Timed)
            co_await changed_.wait("the visitor to leave");
    }));
    if (!left.ok() && stay->state == Stay::State::Timed) {
        stay->state = Stay::State::Overdue;
        wantsLook_ = true;
    }
}

void VisitEvents::take(const Tracker::Changes& changes) {
    for (auto& [track, followed] : followed_)
        followed.inLastLook.reset();
    for (const Detection& parked : changes.parked.stillThere)
        followPlaces(parked, changes.time);
    for (const Detection& gone : changes.parked.gone)
        end(gone.track);
    for (const Detection& started : changes.startedTracks)
        start(started, changes);
    for (const Detection& seen : changes.steps)
        takeStep(seen, changes);
    std::erase_if(justEnded_, [&](const auto& record) {
        return !record || record->builder.unseenAt(changes.time) > VisitBuilder::longestGap;
    });
    for (const Detection& ended : changes.endedTracks) {
        if (std::ranges::count(changes.parkedTracks, ended.track, &Detection::track) > 0)
            park(ended.track);
        else
            end(ended.track);
    }
    wantsLook_ = false;
    std::erase_if(stays_, [](const auto& stay) { return stay->state == Stay::State::Over; });
    if (!changes.steps.empty() || !changes.parked.stillThere.empty() || !changes.endedTracks.empty() ||
        !changes.parked.gone.empty()) {
        tellCounts();
        changed_.notifyAll();
    }
}

/// A vehicle that drives off is still in the areas in which it parked, and leaves them as it goes.
void VisitEvents::start(const Detection& started, const Tracker::Changes& changes) {
    Followed fresh{started.track, started.label, takeRecordContinuedBy(started, changes)};
    Followed& followed = followed_.try_emplace(started.track, std::move(fresh)).first->second;
    followed.inView = events_.activities.begin({.camera = camera(),
                                                .source = Activity::Source::Track,
                                                .label = started.label,
                                                .track = started.track,
                                                .from = changes.time});
    const auto parkedAs = changes.parkedAs.find(started.track);
    if (parkedAs == changes.parkedAs.end())
        return;
    Followed parked = std::move(followed_.extract(parkedAs->second).mapped());
    followed.places = std::move(parked.places);
    followed.inAreas = std::move(parked.inAreas);
    followed.loitering = std::move(parked.loitering);
    for (const auto& stay : stays_)
        stay->track = stay->track == parkedAs->second ? started.track : stay->track;
}

std::optional<VisitEvents::Record> VisitEvents::takeRecordContinuedBy(const Detection& started,
                                                                      const Tracker::Changes& changes) {
    const auto first = std::ranges::find(changes.steps, started.track, &Detection::track);
    const auto appearance = changes.appearances.find(started.track);
    if (first == changes.steps.end() || appearance == changes.appearances.end())
        return std::nullopt;
    std::vector<std::optional<Record>*> fitting;
    const auto consider = [&](std::optional<Record>& record) {
        if (record && record->builder.isContinuedBy(*first, appearance->second, changes.time))
            fitting.push_back(&record);
    };
    std::ranges::for_each(justEnded_, consider);
    for (auto& [track, followed] : followed_) {
        if (!changes.appearances.contains(track))
            consider(followed.record);
    }
    if (fitting.size() != 1)
        return std::nullopt;
    std::optional<Record> record = std::exchange(*fitting.front(), std::nullopt);
    record->builder.beginNextTrack();
    return record;
}

void VisitEvents::publish(const Followed& followed) {
    if (followed.record)
        events_.publish(event::VisitChanged{camera(), followed.record->builder.visit()});
}

/// A track that starts in the same look may have taken the vehicle over already.
void VisitEvents::park(qint64 track) {
    if (const auto parked = followed_.find(track); parked != followed_.end())
        parked->second.inView.end();
}

void VisitEvents::end(qint64 track) {
    Followed& followed = followed_.at(track);
    for (const Visit::Passage& passage : followed.places.leaveAll())
        pass(followed, passage, now());
    publish(followed);
    justEnded_.push_back(std::move(followed.record));
    followed_.erase(track);
}

void VisitEvents::followPlaces(const Detection& seen, TimePoint time) {
    Followed& followed = followed_.at(seen.track);
    for (const Visit::Passage& passage : followed.places.step(seen.box, camera_.places))
        pass(followed, passage, time);
    for (const auto& stay : stays_) {
        if (stay->track == seen.track && stay->state == Stay::State::Overdue) {
            pass(followed, {.place = stay->area, .kind = Visit::Passage::Kind::Loitered}, time);
            loiteredAt_ = now();
            publish(followed);
        }
    }
}

void VisitEvents::takeStep(const Detection& seen, const Tracker::Changes& changes) {
    const TimePoint time = changes.time;
    Followed& followed = followed_.at(seen.track);
    if (!followed.record)
        followed.record = Record{{seen, time}};
    followed.record->builder.addStep(seen, time);
    if (const auto appearance = changes.appearances.find(seen.track); appearance != changes.appearances.end()) {
        followed.record->builder.setAppearance(appearance->second);
        followed.inView.setColours(appearance->second.colours(followed.label));
    }
    followed.inLastLook = seen;
    followPlaces(seen, time);
    publish(followed);
}

void VisitEvents::pass(Followed& followed, const Visit::Passage& passage, TimePoint time) {
    using enum Visit::Passage::Kind;
    if (followed.record)
        followed.record->builder.addPassage(passage, time);
    const auto place = std::ranges::find(camera_.places, passage.place, &PlaceSettings::name);
    if (passage.kind == Entered && place->loiter > 0s)
        stays_.push_back(std::make_shared<Stay>(Stay{followed.track, passage.place, place->loiter}));
    for (const auto& stay : stays_) {
        if (stay->track == followed.track && stay->area == passage.place && passage.kind != Entered)
            stay->state = Stay::State::Over;
    }
    wantsPicture_ |= passage.kind != Left;
    reportPassage(followed, passage, time);
}

void VisitEvents::reportPassage(Followed& followed, const Visit::Passage& passage, TimePoint time) {
    using enum Visit::Passage::Kind;
    const auto activityOf = [&](Activity::Source source) {
        return Activity{.camera = camera(),
                        .source = source,
                        .label = followed.label,
                        .track = followed.track,
                        .place = passage.place,
                        .from = time,
                        .toward = passage.kind == CrossedLeft ? Activity::Side::Left : Activity::Side::Right,
                        .side = camera_.sideOf(passage)};
    };
    switch (passage.kind) {
    case CrossedLeft:
    case CrossedRight:
        events_.activities.noteMoment(activityOf(Activity::Source::Line));
        break;
    case Entered:
        followed.inAreas[passage.place] = events_.activities.begin(activityOf(Activity::Source::Area));
        break;
    case Loitered:
        followed.loitering[passage.place] = events_.activities.begin(activityOf(Activity::Source::Loitering));
        break;
    case Left:
        followed.loitering[passage.place].end(time);
        followed.inAreas[passage.place].end(time);
        break;
    }
}

bool VisitEvents::Followed::gainsByPortrait() const {
    constexpr double leastGain = 2;
    return inLastLook && record && qualityOf(*inLastLook) > leastGain * record->portraitQuality;
}

bool VisitEvents::wantsPortrait() const {
    return std::ranges::any_of(followed_, [](const auto& entry) { return entry.second.gainsByPortrait(); });
}

void VisitEvents::notePortrait(const QString& path) {
    for (auto& [track, followed] : followed_) {
        if (!followed.inLastLook || !followed.record ||
            qualityOf(*followed.inLastLook) <= followed.record->portraitQuality)
            continue;
        followed.record->portraitQuality = qualityOf(*followed.inLastLook);
        followed.record->builder.setPicture(path, followed.inLastLook->box);
        publish(followed);
    }
}

void VisitEvents::tellCounts() {
    event::Counted counts{camera()};
    for (const auto& [track, followed] : followed_) {
        if (followed.inView)
            counts.labels << followed.label;
        counts.areas << followed.places.areas();
    }
    events_.publish(counts);
}

} // namespace watchpost
