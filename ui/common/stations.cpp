#include "ui/common/stations.h"

namespace watchpost {

Stations::Stations(const Desktop::Setup& setup, Preferences& preferences) : site(setup.site), attached(setup.attached) {
    current_ = contexts_.emplace_back(new Context{setup.station, preferences, *this, speaker, setup.demo}).get();
    wire(home());
    connect(&setup.station, &Station::settingsChanged, this, &Stations::changed);
    if (site) {
        connect(site, &Site::changed, this, &Stations::updateFromSite);
        updateFromSite();
    }
}

void Stations::wire(Context& context) {
    connect(&context.selection, &Selection::changed, this, [this, &context] {
        if (!context.selection.camera().isEmpty())
            setCurrent(context);
        emit selectionChanged();
    });
}

void Stations::updateFromSite() {
    std::vector<std::unique_ptr<Context>> earlier = std::exchange(contexts_, {});
    std::vector<Context*> fresh;
    contexts_.push_back(std::move(earlier.front()));
    for (const Site::Member& member : site->members()) {
        const auto kept =
            std::ranges::find_if(earlier, [&](const auto& one) { return one && one->remote == member.station; });
        if (kept != earlier.end())
            contexts_.push_back(std::move(*kept));
        else
            fresh.push_back(
                contexts_
                    .emplace_back(new Context{
                        *member.station, home().preferences, *this, speaker, nullptr, member.url, {}, member.station})
                    .get());
        contexts_.back()->name = member.name;
    }
    for (Context* context : fresh) {
        wire(*context);
        emit joined(context);
    }
    if (std::ranges::count(earlier, current_, &std::unique_ptr<Context>::get) > 0)
        setCurrent(home());
    emit changed();
}

void Stations::setCurrent(Context& context) {
    if (current_ == &context)
        return;
    std::exchange(current_, &context)->selection.select({});
    emit selectionChanged();
}

void Stations::forEach(const QObject* owner, const std::function<void(Context&)>& call) {
    for (const auto& context : contexts_)
        call(*context);
    connect(this, &Stations::joined, owner, [call](Context* context) { call(*context); });
}

Context* Stations::withUrl(const QString& url) const {
    const auto found = std::ranges::find(contexts_, url, &Context::url);
    return found != contexts_.end() ? found->get() : nullptr;
}

void Stations::select(const CameraKey& camera) const {
    if (Context* context = withUrl(camera.station))
        context->selection.select(context->station.settings().nameOf(camera.id));
}

} // namespace watchpost
