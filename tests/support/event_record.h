// The events of a run, to ask questions of.
#pragma once

#include <QJsonObject>

#include <vector>

namespace watchpost::test {

class EventRecord {
public:
    void add(const QJsonObject& event) { events_.push_back(event); }

    /// Those of this name that have all of these fields.
    [[nodiscard]] std::vector<QJsonObject> all(const QString& name, const QJsonObject& having = {}) const {
        std::vector<QJsonObject> found;
        const QStringList keys = having.keys();
        for (const QJsonObject& event : events_) {
            if (event["event"] == name &&
                std::ranges::all_of(keys, [&](const QString& key) { return event[key] == having[key]; }))
                found.push_back(event);
        }
        return found;
    }
    [[nodiscard]] int count(const QString& name, const QJsonObject& having = {}) const {
        return static_cast<int>(all(name, having).size());
    }
    /// A field of the newest such event, as text.
    [[nodiscard]] QString last(const QString& name, const QString& field, const QJsonObject& having = {}) const {
        const auto found = all(name, having);
        return found.empty() ? QString() : found.back()[field].toVariant().toString();
    }

private:
    std::vector<QJsonObject> events_;
};

} // namespace watchpost::test
