// What happens at a station, as named events with JSON fields. See docs/configuration.md for the list.
#pragma once

#include <QJsonObject>
#include <QPointer>

#include <functional>
#include <vector>

namespace watchpost {

/// Callbacks on the runtime's thread, each for as long as its owner lives.
template <class... Arguments>
class Listeners {
public:
    void add(QObject* owner, std::function<void(Arguments...)> call) {
        std::erase_if(entries_, [](const Entry& entry) { return entry.owner.isNull(); });
        entries_.push_back({owner, std::move(call)});
    }

    void operator()(Arguments... arguments) const {
        for (const Entry& entry : std::vector(entries_)) { // A copy, since a listener may add another.
            if (entry.owner)
                entry.call(arguments...);
        }
    }

private:
    struct Entry {
        QPointer<QObject> owner;
        std::function<void(Arguments...)> call;
    };
    std::vector<Entry> entries_;
};

using Events = Listeners<const QString&, const QJsonObject&>;

} // namespace watchpost
